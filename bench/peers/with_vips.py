"""libvips, without its cache of results, writing into a frame that is kept from run to run."""

import math
from collections.abc import Iterator
from typing import Any

import numpy
import pyvips
from formulas import GAUSSIAN_REACH
from trial import Array, Task, Way


def image_on(frame: Array) -> Any:
    return pyvips.Image.new_from_memory(frame.data, frame.shape[1], frame.shape[0], 4, "float")


def blur(task: Task) -> Iterator[Way]:
    """Its default reach of 1.8 sigma and its approximate precision are faster, but too far from a Gaussian to agree."""
    pyvips.concurrency_set(task.threads)
    pyvips.cache_set_max(0)
    plate, result = image_on(task.inputs[0]), numpy.zeros_like(task.ours)
    least_weight = math.exp(-0.5 * GAUSSIAN_REACH**2)

    def run() -> Array:
        plate.gaussblur(task.settings["sigma"], min_ampl=least_weight, precision="float").write(image_on(result))
        return result

    yield Way("gaussblur", run)
