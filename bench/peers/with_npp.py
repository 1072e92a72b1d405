"""NVIDIA Performance Primitives, from the CUDA Toolkit in $CUDA_PATH or /usr/local/cuda, on CuPy's memory."""

import ctypes
import os
from collections.abc import Callable, Iterator
from typing import Any

import cupy
from formulas import gaussian_weights, warp_matrix
from trial import Array, Task, Way

TOOLKIT = os.environ.get("CUDA_PATH", "/usr/local/cuda")
FILTERS, GEOMETRY = (ctypes.CDLL(f"{TOOLKIT}/lib64/libnppi{part}.so") for part in ("f", "g"))
BORDER_REPLICATE = 2
INTER_CUBIC = 4


def structure(*members: Any) -> Any:
    """A C struct of these values; a plain number is an int."""
    values = [ctypes.c_int(member) if isinstance(member, int) else member for member in members]
    fields = [(f"member{index}", type(value)) for index, value in enumerate(values)]
    return type("Structure", (ctypes.Structure,), {"_fields_": fields})(*values)


def stream_context() -> Any:
    """NppStreamContext for the default stream."""
    device = cupy.cuda.Device()
    limits = (
        device.attributes[n] for n in ("MultiProcessorCount", "MaxThreadsPerMultiProcessor", "MaxThreadsPerBlock")
    )
    shared_bytes = ctypes.c_size_t(device.attributes["MaxSharedMemoryPerBlock"])
    major, minor = divmod(int(device.compute_capability), 10)
    return structure(ctypes.c_void_p(), device.id, *limits, shared_bytes, major, minor, 0, 0)


def bind(function: Any, *arguments: Any) -> Callable[[], None]:
    """An array stands for its address."""
    values = [ctypes.c_void_p(a.data.ptr) if isinstance(a, cupy.ndarray) else a for a in (*arguments, stream_context())]

    def call() -> None:
        if status := function(*values):
            raise RuntimeError(f"{function.__name__} returned {status}")

    return call


def way(label: str, calls: list[Callable[[], None]], result: Array) -> Way:
    def run() -> Array:
        for call in calls:
            call()
        return result

    return Way(label, run, cupy.asnumpy, cupy.cuda.runtime.deviceSynchronize)


def blur(task: Task) -> Iterator[Way]:
    """In two passes: its own FilterGaussAdvanced is slower at every size."""
    plate, weights = cupy.asarray(task.inputs[0]), cupy.asarray(gaussian_weights(task.settings["sigma"]))
    rows, result = cupy.zeros_like(plate), cupy.zeros_like(plate)
    size, step, taps = structure(*plate.shape[1::-1]), plate.strides[0], len(weights)

    def filtering(direction: str, source: Array, target: Array) -> Callable[[], None]:
        function = FILTERS[f"nppiFilter{direction}Border_32f_C4R_Ctx"]
        kernel = (weights, taps, taps // 2)
        return bind(function, source, step, size, structure(0, 0), target, step, size, *kernel, BORDER_REPLICATE)

    yield way("rows, then columns", [filtering("Row", plate, rows), filtering("Column", rows, result)], result)


def warp(task: Task) -> Iterator[Way]:
    """Its cubic is not quite Keys's, and it leaves the pixels outside the plate as they were, which saves it work."""
    plate = cupy.asarray(task.inputs[0])
    result = cupy.zeros_like(plate)
    size, frame, step = structure(*plate.shape[1::-1]), structure(0, 0, *plate.shape[1::-1]), plate.strides[0]
    matrix = (ctypes.c_double * 6)(*warp_matrix(plate, **task.settings).flat)
    function = GEOMETRY.nppiWarpAffine_32f_C4R_Ctx
    yield way(
        "WarpAffine", [bind(function, plate, size, step, frame, result, step, frame, matrix, INTER_CUBIC)], result
    )
