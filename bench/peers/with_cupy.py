"""CuPy's ndimage."""

from collections.abc import Iterator

import cupy
from cupyx.scipy import ndimage
from formulas import gaussian_weights
from trial import Array, Task, Way


def blur(task: Task) -> Iterator[Way]:
    """gaussian_filter's two passes, without its making of weights and frames on every call."""
    weights = cupy.asarray(gaussian_weights(task.settings["sigma"]))

    def separable(label: str, channel_axis: int) -> Way:
        plate = cupy.moveaxis(cupy.asarray(task.inputs[0]), 2, channel_axis).copy()
        rows, result = cupy.empty_like(plate), cupy.empty_like(plate)
        up, across = (axis for axis in range(3) if axis != channel_axis)

        def run() -> Array:
            ndimage.correlate1d(plate, weights, across, rows, "nearest")
            ndimage.correlate1d(rows, weights, up, result, "nearest")
            return cupy.moveaxis(result, channel_axis, 2)

        return Way(label, run, cupy.asnumpy, cupy.cuda.runtime.deviceSynchronize)

    yield separable("planar", 0)
    yield separable("interleaved", 2)
