"""libvips, without its cache of results."""

import math
from collections.abc import Iterator

import numpy
import pyvips
from formulas import GAUSSIAN_REACH
from trial import Task, Way


def blur(task: Task) -> Iterator[Way]:
    """By default it would stop at 1.8 sigma and round its weights, which is visibly no Gaussian."""
    pyvips.concurrency_set(task.threads)
    pyvips.cache_set_max(0)
    plate = task.inputs[0]
    image = pyvips.Image.new_from_memory(plate.data, plate.shape[1], plate.shape[0], 4, "float")
    least_weight = math.exp(-0.5 * GAUSSIAN_REACH**2)
    yield Way(
        "gaussblur",
        lambda: image.gaussblur(task.settings["sigma"], min_ampl=least_weight, precision="float").write_to_memory(),
        lambda pixels: numpy.frombuffer(pixels, numpy.float32).reshape(plate.shape),
    )
