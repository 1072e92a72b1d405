// What each precision level promises for each maths function, and measuring whether a device keeps that promise.
#pragma once

#include "host/tools/precision/maths_probe.h"

#include <cstddef>
#include <limits>
#include <span>
#include <string_view>

namespace pragmatte {

struct Interval {
    float low = -std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::max();
};

/// What an error at low precision is a fraction of.
enum class ErrorScale {
    Result,
    ResultOrOne, ///< whichever is larger, for functions that cross 0
};

struct MathsFunction {
    std::string_view name;
    long double (*reference)(long double x, long double y);
    /// These three are for low precision. The other levels take all floats, and count ULP.
    ErrorScale scale = ErrorScale::Result;
    Interval x;
    Interval y;
};

std::span<const MathsFunction> maths_functions();

/// In ULP, or at low precision as a fraction.
double error_bound(Precision precision);

/// In the unit of error_bound. A wrong NaN is an infinite error, and above low precision so is a zero's wrong sign.
double error_of(const MathsFunction& function, Precision precision, float x, float y, float result);

/// Seeded arguments from all over the level's domain. Above low precision they include the special values.
Samples samples_for(const MathsFunction& function, Precision precision, std::size_t count);

/// Arguments that are no denormals and give none, which some processors are slow at.
Samples ordinary_samples(const MathsFunction& function, std::size_t count);

struct WorstError {
    double error = 0;
    float x = 0;
    float y = 0;
};

WorstError worst_error(const MathsProbe& probe, const MathsFunction& function, Precision precision,
                       const Samples& samples);

} // namespace pragmatte
