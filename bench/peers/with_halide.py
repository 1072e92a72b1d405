"""Halide, compiled for this very processor."""

import os
import warnings
from collections.abc import Iterator

import halide
import numpy
from formulas import Channel, Slap
from trial import Array, Task, Way

warnings.filterwarnings("ignore", "The floating-point value .* will be interpreted as a float32")


def scheduled_slap(task: Task, vectors: int, strip: int) -> Way:
    """Rows run in parallel, `vectors` registers wide. With a strip, so many pixels are first unpacked to planes."""
    c, x, y, block, part = (halide.Var(name) for name in ("c", "x", "y", "block", "part"))
    lanes = vectors * halide.get_host_target().natural_vector_size(halide.Float(32))
    single, half = halide.Float(32), halide.Float(16)

    def clamp(v: Channel, low: float, high: float) -> Channel:
        v = halide.max(v, low)
        return v if high == numpy.inf else halide.min(v, high)

    planes = [halide.Func() for _ in task.inputs]
    for plane, plate in zip(planes, task.inputs):
        pixels = halide.Buffer(plate)
        plane[x, y] = tuple(halide.cast(single, pixels[channel, x, y]) for channel in range(4))
    slap = Slap(task.settings, halide.select, clamp, halide.fast_pow)
    color, output = halide.Func(), halide.Func()
    channels = slap.composite([[plane[x, y][channel] for channel in range(4)] for plane in planes])
    color[x, y] = tuple(halide.cast(half, channel) for channel in channels)
    output[c, x, y] = halide.mux(c, [color[x, y][channel] for channel in range(4)])

    output.output_buffer().dim(0).set_bounds(0, 4).dim(1).set_stride(4)
    output.bound(c, 0, 4).unroll(c).split(x, block, part, strip or lanes).vectorize(part, lanes).parallel(y, 8)
    for stage in [color, *planes] if strip else [color]:
        stage.compute_at(output, block).vectorize(x, lanes)
    output.compile_jit()

    result = numpy.zeros_like(task.ours)
    buffer = halide.Buffer(result)

    def run() -> Array:
        output.realize(buffer)
        return result

    return Way(f"{lanes} lanes, " + (f"strips of {strip}" if strip else "in registers"), run)


def slap(task: Task) -> Iterator[Way]:
    """With fast_pow, which is about as exact as the low precision of Pragmatte's grade."""
    os.environ["HL_NUM_THREADS"] = str(task.threads)
    for vectors, strip in ((1, 0), (2, 0), (1, 256), (2, 256)):
        yield scheduled_slap(task, vectors, strip)
