"""Times the bicubic warps of OpenCV on the CPU, and of PyTorch and NPP on the GPU, for the `warp` workload.

Usage: warp_peers.py FILE cpu|cuda THREADS. The file holds two 4K frames of floats: the plate, and Pragmatte's warp of
it. Prints a name and the median milliseconds for each library that is installed. NPP comes with the CUDA Toolkit, and
works on PyTorch's memory.
"""

import ctypes
import importlib
import math
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

WIDTH, HEIGHT = 3840, 2160

Warp = Callable[[], Any]


def matrix(degrees: float, scale: float) -> list[list[float]]:
    """Around the middle of the frame, with pixel centres on whole numbers."""
    c, s = scale * math.cos(math.radians(degrees)), scale * math.sin(math.radians(degrees))
    x, y = (WIDTH - 1) / 2, (HEIGHT - 1) / 2
    return [[c, -s, x - c * x + s * y], [s, c, y - s * x - c * y]]


def opencv(plate: Any) -> Warp:
    cv2, numpy = importlib.import_module("cv2"), importlib.import_module("numpy")
    cv2.setNumThreads(int(sys.argv[3]))
    forward, result = numpy.array(matrix(12, 1.08)), plate.copy()
    return lambda: cv2.warpAffine(plate, forward, (WIDTH, HEIGHT), result, cv2.INTER_CUBIC)


def pytorch(plate: Any) -> Warp:
    """With its planar layout and its grid of positions made beforehand."""
    torch = importlib.import_module("torch")
    planes = torch.from_numpy(plate).cuda().permute(2, 0, 1)[None].contiguous()
    (a, b, _), (c, d, _) = matrix(-12, 1 / 1.08)
    backward = torch.tensor([[[a, b * HEIGHT / WIDTH, 0], [c * WIDTH / HEIGHT, d, 0]]]).cuda()
    functional = torch.nn.functional
    grid = functional.affine_grid(backward, planes.shape, align_corners=False)
    return lambda: functional.grid_sample(planes, grid, "bicubic", align_corners=False)[0].permute(1, 2, 0)


def structure(*members: Any) -> Any:
    fields = [(f"member{index}", type(member)) for index, member in enumerate(members)]
    return type("Structure", (ctypes.Structure,), {"_fields_": fields})(*members)


def npp(plate: Any) -> Warp:
    torch = importlib.import_module("torch")
    warp = ctypes.CDLL("/usr/local/cuda/lib64/libnppig.so").nppiWarpAffine_32f_C4R_Ctx
    source = torch.from_numpy(plate).cuda()
    result = torch.zeros_like(source)
    gpu, integer = torch.cuda.get_device_properties(0), ctypes.c_int
    limits = map(integer, (0, gpu.multi_processor_count, gpu.max_threads_per_multi_processor, 1024))
    version = map(integer, (gpu.major, gpu.minor, 0, 0))
    context = structure(ctypes.c_void_p(), *limits, ctypes.c_size_t(48 * 1024), *version)
    size, frame = structure(*map(integer, (WIDTH, HEIGHT))), structure(*map(integer, (0, 0, WIDTH, HEIGHT)))
    forward = (ctypes.c_double * 6)(*(number for row in matrix(12, 1.08) for number in row))
    from_pixels, to_pixels = ctypes.c_void_p(source.data_ptr()), ctypes.c_void_p(result.data_ptr())
    cubic = 4

    def run() -> Any:
        warp(from_pixels, size, 16 * WIDTH, frame, to_pixels, 16 * WIDTH, frame, forward, cubic, context)
        return result

    return run


def cpu_milliseconds(warp: Warp) -> float:
    start = time.perf_counter()
    warp()
    return 1000 * (time.perf_counter() - start)


def gpu_milliseconds(warp: Warp) -> float:
    cuda = importlib.import_module("torch").cuda
    start, end = cuda.Event(enable_timing=True), cuda.Event(enable_timing=True)
    start.record()
    for _ in range(10):
        warp()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) / 10


def measure(peer: Callable[[Any], Warp], file: str, on_gpu: bool) -> float:
    numpy = importlib.import_module("numpy")
    plate, ours = numpy.fromfile(file, numpy.float32).reshape(2, HEIGHT, WIDTH, 4)
    warp = peer(plate)
    theirs = warp().cpu().numpy() if on_gpu else warp()
    # Their cubics are a little sharper or softer than Keys's, which shows in the grain.
    difference = numpy.abs(theirs - ours).mean() / numpy.abs(ours).mean()
    if not difference < 5e-3:
        sys.exit(f"{peer.__name__} differs by {difference:.2%}")
    return statistics.median((gpu_milliseconds if on_gpu else cpu_milliseconds)(warp) for _ in range(9))


def main() -> None:
    file, on_gpu = sys.argv[1], sys.argv[2] == "cuda"
    for name, peer in [("PyTorch", pytorch), ("NPP", npp)] if on_gpu else [("OpenCV", opencv)]:
        try:
            print(name, measure(peer, file, on_gpu))
        except (ImportError, OSError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
