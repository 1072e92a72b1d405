"""What a peer is given, what it offers, and how that is checked and timed."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy

# Rows × columns × RGBA with the bottom row first, unless it is said otherwise; of NumPy or of the peer's library.
Array = Any


@dataclass
class Task:
    inputs: list[Array]
    ours: Array
    settings: dict[str, Any]
    # For the mean difference from our result, as a part of its mean.
    tolerance: float
    threads: int


@dataclass
class Way:
    """One way to write a peer; the fastest stands for it. All that can be prepared is, before the clock starts."""

    label: str
    run: Callable[[], Any]
    # Turns what `run` returns into a NumPy array like ours.
    fetch: Callable[[Any], Array] = numpy.asarray
    # Waits for the device.
    finish: Callable[[], None] = lambda: None
    # In place of the task's, for a peer that has no filter quite like ours.
    tolerance: float | None = None


def read_task(request: dict[str, Any], frames: bytes) -> Task:
    pixels = numpy.frombuffer(frames, {"half": numpy.float16, "float": numpy.float32}[request["type"]])
    *inputs, ours = pixels.reshape(-1, request["height"], request["width"], 4)
    # NumPy's own memory is in huge pages where it can be, like Pragmatte's.
    return Task([frame.copy() for frame in inputs], ours, request["settings"], request["tolerance"], request["threads"])


def difference(theirs: Array, ours: Array) -> float:
    theirs, ours = (frame[::7].astype(numpy.float32) for frame in (theirs, ours))
    return float(numpy.abs(theirs - ours).mean() / numpy.abs(ours).mean())


def seconds_a_run(way: Way, runs: int) -> float:
    start = time.perf_counter()
    for _ in range(runs):
        way.run()
    way.finish()
    return (time.perf_counter() - start) / runs


def median_milliseconds(way: Way) -> float:
    """Short runs are queued for 20 ms on end, so that a GPU never waits for Python. A very long one is enough."""
    first = seconds_a_run(way, 1)
    if first > 2:
        return 1000 * first
    runs = 1 + int(0.02 / first)
    seconds: list[float] = []
    while len(seconds) < 3 or (len(seconds) < 11 and sum(seconds) < 2):
        seconds.append(seconds_a_run(way, runs))
    return 1000 * statistics.median(seconds)


def measure(peer: str, way: Way, task: Task) -> float:
    off = difference(way.fetch(way.run()), task.ours)
    tolerance = way.tolerance or task.tolerance
    if not off <= tolerance:
        raise ValueError(f"{peer}, {way.label}, differs from Pragmatte by {off:.1e}, past {tolerance:.1e}")
    milliseconds = median_milliseconds(way)
    print(f"    {peer}, {way.label}: {milliseconds:.3f} ms, differs by {off:.1e}", file=sys.stderr)
    return milliseconds
