// Resampling as the textbook has it, in double precision.
#pragma once

#include "tests/support/test_image.h"

#include <array>
#include <functional>
#include <string>

namespace pragmatte::test {

using Position = std::array<double, 2>;
/// From a place in the result to the place in the source that it shows.
using Lookup = std::function<Position(double x, double y)>;

enum class Outside { Black, EdgeRule };

/// The filter is widened by the lookup's slope, which is found by differences.
Formula resampled(const TestImage& source, const Lookup& lookup, const std::string& filter,
                  Outside outside = Outside::Black);

/// Undoes a turn by `degrees` and a `scale` around (x, y).
Lookup unturn(double degrees, double scale, double x, double y);

} // namespace pragmatte::test
