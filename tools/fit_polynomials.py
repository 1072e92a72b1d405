#!/usr/bin/env python3
"""Fits the polynomials of the maths functions, and prints ops/include/polynomials.cuh.

tools/fit_polynomials.py | clang-format > ops/include/polynomials.cuh
"""

import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

Function = Callable[[float], float]

GRID_POINTS = 2000
EXCHANGES = 8


@dataclass(frozen=True)
class Problem:
    """Minimise the largest `weight * (polynomial - target)` from `low` to `high`."""

    name: str
    use: str
    target: Function
    weight: Function
    low: float
    high: float
    terms: dict[str, int]


def solve(rows: list[list[Fraction]]) -> list[float]:
    """Gauss-Jordan elimination, in exact arithmetic because powers of x are nearly dependent."""
    for i in range(len(rows)):
        rows[i:] = sorted(rows[i:], key=lambda row: -abs(row[i]))
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [float(row[-1]) for row in rows]


def evaluate(coefficients: list[float], x: float) -> float:
    return math.fsum(c * x**k for k, c in enumerate(coefficients))


def chebyshev_points(problem: Problem, count: int) -> list[float]:
    middle, radius = (problem.high + problem.low) / 2, (problem.high - problem.low) / 2
    return [middle - radius * math.cos(math.pi * (i + 0.4) / count) for i in range(count)]


def errors(problem: Problem, coefficients: list[float]) -> list[tuple[float, float]]:
    grid = chebyshev_points(problem, GRID_POINTS)
    return [(x, problem.weight(x) * (evaluate(coefficients, x) - problem.target(x))) for x in grid]


def remez(problem: Problem, terms: int) -> list[float]:
    points = chebyshev_points(problem, terms + 1)
    coefficients: list[float] = []
    for _ in range(EXCHANGES):
        rows = [
            [Fraction(x) ** k for k in range(terms)]
            + [Fraction((-1) ** i / problem.weight(x)), Fraction(problem.target(x))]
            for i, x in enumerate(points)
        ]
        coefficients = solve(rows)[:terms]
        runs = groupby(errors(problem, coefficients), key=lambda sample: sample[1] > 0)
        peaks = [max(run, key=lambda sample: abs(sample[1])) for _, run in runs]
        while len(peaks) > terms + 1:
            peaks.pop(0 if abs(peaks[0][1]) < abs(peaks[-1][1]) else -1)
        points = [x for x, _ in peaks]
    return coefficients


def to_float(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def odd_remainder(function: Function) -> Function:
    """P(z) in function(r) = r + r z P(z), where z = r²."""
    return lambda z: (function(math.sqrt(z)) / math.sqrt(z) - 1) / z


def log2_ratio(z: float) -> float:
    """log2((1 + s) / (1 - s)) / s, where z = s²."""
    return 2 * math.atanh(math.sqrt(z)) / math.sqrt(z) / math.log(2)


# The intervals are a little wider than the ideal ones, because argument reduction rounds.
QUADRANT = 0.8**2
OCTAVE = (math.sqrt(0.5) - 1, math.sqrt(2) - 1)
RATIO = (3 - 2 * math.sqrt(2)) ** 2

PROBLEMS = [
    Problem(
        "sine",
        "sin(r) = r + r x P(x), with x = r²",
        odd_remainder(math.sin),
        lambda z: z,
        0,
        QUADRANT,
        {"Low": 2, "Medium": 3, "High": 4},
    ),
    Problem(
        "cosine",
        "cos(r) = 1 + x P(x), with x = r²",
        lambda z: -2 * math.sin(math.sqrt(z) / 2) ** 2 / z,
        lambda z: z / math.cos(math.sqrt(z)),
        0,
        QUADRANT,
        {"Low": 3, "Medium": 4, "High": 4},
    ),
    Problem(
        "arcsine",
        "asin(r) = r + r x P(x), with x = r²",
        odd_remainder(math.asin),
        lambda z: z,
        0,
        0.25,
        {"Low": 3, "Medium": 5, "High": 7},
    ),
    Problem(
        "arctangent",
        "atan(r) = r + r x P(x), with x = r²",
        odd_remainder(math.atan),
        lambda z: z * math.sqrt(z) / math.atan(math.sqrt(z)),
        0,
        1,
        {"Low": 5, "Medium": 8, "High": 11},
    ),
    Problem(
        "exponential",
        "exp2(x) = 1 + x P(x)",
        lambda f: math.expm1(f * math.log(2)) / f,
        lambda f: abs(f) / math.exp2(f),
        -0.5,
        0.5,
        {"Low": 4, "High": 7},
    ),
    Problem(
        "exponential",
        "exp2(x) = 1 + x P(x)",
        lambda f: math.expm1(f * math.log(2)) / f,
        lambda f: abs(f) / math.exp2(f),
        -0.54,
        0.54,
        {"Medium": 6},
    ),
    Problem("logarithm", "log2(1 + x) = x P(x)", lambda f: math.log2(1 + f) / f, abs, *OCTAVE, {"Low": 6}),
    Problem(
        "logarithm",
        "log(1 + x) = x + x² P(x)",
        lambda f: (math.log1p(f) - f) / f**2,
        lambda f: f**2 / abs(math.log1p(f)),
        *OCTAVE,
        {"Medium": 8},
    ),
    Problem(
        "logarithm_tail",
        "log2((1 + r) / (1 - r)) = (r + r³/3) 2 log2(e) + r x² P(x), with x = r²",
        lambda z: sum(z**k / (2 * k + 5) for k in range(12)) * 2 / math.log(2),
        lambda z: z * z / log2_ratio(z),
        0,
        RATIO,
        {"Medium": 3},
    ),
    Problem(
        "logarithm",
        "log2((1 + r) / (1 - r)) = r P(x), with x = r²",
        log2_ratio,
        lambda z: 1 / log2_ratio(z),
        0,
        RATIO,
        {"High": 5},
    ),
    Problem(
        "error_function",
        "erf(x) = 1 - exp(-x P(x))",
        lambda x: -math.log1p(-math.erf(x)) / x,
        lambda x: x * (math.erfc(x) + 1e-5) / math.erf(x),
        0,
        4,
        {"Low": 6, "Medium": 9, "High": 12},
    ),
]

HEADER = """\
// Minimax polynomials, written by tools/fit_polynomials.py. Change that script, not this file.
#pragma once

#include "platform.cuh"

namespace pragmatte::maths {

/// The constant term comes first.
template <class T, class First, class... Rest>
PRAGMATTE_INLINE T polynomial(T x, First first, Rest... rest)
{
    if constexpr (sizeof...(rest) == 0)
        return T(first);
    else
        return scalar::fma(polynomial(x, rest...), x, T(first));
}
"""


def function_text(problem: Problem, level: str) -> str:
    coefficients = remez(problem, problem.terms[level])
    real = "double" if level == "High" else "float"
    if real == "float":
        coefficients = [to_float(c) for c in coefficients]
    numbers = ", ".join(f"{c:.8e}f" if real == "float" else f"{c:.14e}" for c in coefficients)
    worst = max(abs(error) for _, error in errors(problem, coefficients))
    return (
        f"/// {problem.use}; within {worst:.1e} for x from {problem.low:.3g} to {problem.high:.3g}.\n"
        f"static PRAGMATTE_INLINE {real} {problem.name}({real} x) {{ return polynomial(x, {numbers}); }}\n"
    )


def main() -> None:
    print(HEADER)
    for level in ("Low", "Medium", "High"):
        functions = "\n".join(function_text(problem, level) for problem in PROBLEMS if level in problem.terms)
        print(f"struct {level}Polynomials {{\n{functions}}};\n")
    print("} // namespace pragmatte::maths")


if __name__ == "__main__":
    main()
