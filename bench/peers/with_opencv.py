"""OpenCV, writing into frames that are kept from run to run."""

import math
from collections.abc import Iterator

import cv2
from formulas import gaussian_weights, warp_matrix
from trial import Array, Task, Way


def gaussian(source: Array, sigma: float, result: Array) -> Array:
    taps = len(gaussian_weights(sigma))
    return cv2.GaussianBlur(source, (taps, taps), sigma, dst=result, borderType=cv2.BORDER_REPLICATE)


def blur(task: Task) -> Iterator[Way]:
    cv2.setNumThreads(task.threads)
    plate, result = task.inputs[0], task.ours.copy()
    yield Way("GaussianBlur", lambda: gaussian(plate, task.settings["sigma"], result))


def blur_reduced(task: Task) -> Iterator[Way]:
    """What an expert does from sigma 5 up: shrink, blur and enlarge. It is less exact, above all at the edges."""
    cv2.setNumThreads(task.threads)
    plate, result, sigma = task.inputs[0], task.ours.copy(), task.settings["sigma"]
    height, width, _ = plate.shape
    factor = max((n for n in range(2, 1 + int(sigma / 2.5)) if width % n == height % n == 0), default=1)
    if factor == 1:
        return
    small, blurred = plate[::factor, ::factor].copy(), plate[::factor, ::factor].copy()
    # The box that shrinks and the tent that enlarges have a variance of 1/12 and 1/6 of a small pixel.
    rest = math.sqrt((sigma / factor) ** 2 - 1 / 4)

    def run() -> Array:
        cv2.resize(plate, (width // factor, height // factor), small, interpolation=cv2.INTER_AREA)
        return cv2.resize(gaussian(small, rest, blurred), (width, height), result, interpolation=cv2.INTER_LINEAR)

    yield Way(f"1/{factor}", run)


def warp(task: Task) -> Iterator[Way]:
    """Its cubic is a little sharper than Keys's, which shows in the grain."""
    cv2.setNumThreads(task.threads)
    plate, result = task.inputs[0], task.ours.copy()
    matrix = warp_matrix(plate, **task.settings)
    yield Way("warpAffine", lambda: cv2.warpAffine(plate, matrix, plate.shape[1::-1], result, cv2.INTER_CUBIC))
