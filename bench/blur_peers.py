"""Times the Gaussian blurs of OpenCV and libvips, for the `blur` workload.

Usage: blur_peers.py FILE SIGMA THREADS. The file holds two 4K frames of floats: the plate, and Pragmatte's blur of it.
Prints a name and the median milliseconds for each library that is installed:

    pip install numpy opencv-python-headless 'pyvips[binary]'
"""

import importlib
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

WIDTH, HEIGHT = 3840, 2160

Blur = Callable[[], Any]


def opencv(plate: Any, sigma: float, threads: int) -> Blur:
    cv2 = importlib.import_module("cv2")
    cv2.setNumThreads(threads)
    result = plate.copy()
    return lambda: cv2.GaussianBlur(plate, (0, 0), sigma, dst=result, borderType=cv2.BORDER_REPLICATE)


def libvips(plate: Any, sigma: float, threads: int) -> Blur:
    os.environ["VIPS_CONCURRENCY"] = str(threads)
    pyvips = importlib.import_module("pyvips")
    pyvips.cache_set_max(0)
    image = pyvips.Image.new_from_memory(plate.data, WIDTH, HEIGHT, 4, "float")
    # As far as it goes, 3.7 sigma, against the others' 4. By default it would stop at 1.8.
    return lambda: image.gaussblur(sigma, min_ampl=0.001, precision="float").write_to_memory()


def median_milliseconds(blur: Blur) -> float:
    seconds: list[float] = []
    while len(seconds) < 3 or (len(seconds) < 15 and sum(seconds) < 2):
        start = time.perf_counter()
        blur()
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


def measure(peer: Callable[[Any, float, int], Blur], file: str, sigma: float, threads: int) -> float:
    numpy = importlib.import_module("numpy")
    plate, ours = numpy.fromfile(file, numpy.float32).reshape(2, HEIGHT, WIDTH, 4)
    blur = peer(plate, sigma, threads)
    theirs = numpy.frombuffer(blur(), numpy.float32).reshape(ours.shape)
    difference = numpy.abs(theirs - ours).mean() / numpy.abs(ours).mean()
    if not difference < 1e-3:
        sys.exit(f"{peer.__name__} differs by {difference:.2%}")
    return median_milliseconds(blur)


def main() -> None:
    file, sigma, threads = sys.argv[1:]
    for name, peer in (("OpenCV", opencv), ("libvips", libvips)):
        try:
            print(name, measure(peer, file, float(sigma), int(threads)))
        except (ImportError, OSError) as error:
            print(f"{name} is left out: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
