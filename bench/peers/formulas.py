"""The workloads' mathematics, as far as several peers share it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from trial import Array

# In sigmas. It leaves out 1/2000 of the weight, which is the error that Pragmatte's own blur is held to.
GAUSSIAN_REACH = 3.5

# One channel: a tensor, or an expression.
Channel = Any


def gaussian_weights(sigma: float) -> Array:
    radius = round(GAUSSIAN_REACH * sigma)
    weights = numpy.exp(-0.5 * (numpy.arange(-radius, radius + 1) / sigma) ** 2)
    return (weights / weights.sum()).astype(numpy.float32)


def warp_matrix(plate: Array, rotate: float, scale: float) -> Array:
    """From the plate to the result, around the middle of the frame, with pixel centres on whole numbers."""
    c, s = scale * math.cos(math.radians(rotate)), scale * math.sin(math.radians(rotate))
    x, y = (plate.shape[1] - 1) / 2, (plate.shape[0] - 1) / 2
    return numpy.array([[c, -s, x - c * x + s * y], [s, c, y - s * x - c * y]])


@dataclass
class Slap:
    """graphs/slap.pmat in a library's own functions. Its numbers are constants here, which Pragmatte's never are."""

    settings: dict[str, Any]
    select: Callable[[Channel, Channel, Channel], Channel]
    clamp: Callable[[Channel, float, float], Channel]
    power: Callable[[Channel, float], Channel]

    def grade(self, rgb: Sequence[Channel], node: str) -> list[Channel]:
        multiply, add, gamma = (self.settings[node][name] for name in ("multiply", "add", "gamma"))
        linear = [self.clamp(v * multiply + add, 0, math.inf) for v in rgb]
        return [self.select(v < 1, self.power(v, 1 / gamma), v * (1 / gamma) + (1 - 1 / gamma)) for v in linear]

    def lay_over(self, back: Sequence[Channel], front: Sequence[Channel], layer: str) -> list[Channel]:
        *rgb, alpha = front
        inverse = self.select(alpha == 0, 1, 1 / alpha)
        rgb = self.grade([v * inverse for v in rgb], f"{layer}_grade")
        saturation = self.settings[f"{layer}_saturation"]["saturation"]
        grey = (rgb[0] * 0.2125 + rgb[1] * 0.7154 + rgb[2] * 0.0721) * (1 - saturation)
        front = [*((grey + v * saturation) * alpha for v in rgb), alpha]
        clear = 1 - alpha
        return [a + b * clear for a, b in zip(front, back)]

    def composite(self, plates: Sequence[Sequence[Channel]]) -> list[Channel]:
        a, b, c, d = plates
        background = [*self.grade(a[:3], "background"), a[3]]
        *rgb, alpha = self.lay_over(self.lay_over(background, b, "b"), c, "c")
        rgb = self.grade([v + flare * self.settings["flare"]["mix"] for v, flare in zip(rgb, d)], "look")
        return [self.clamp(v, 0, self.settings["safe"]["maximum"]) for v in (*rgb, alpha)]
