// Small images in double precision, for inputs and for references.
#pragma once

#include "host/core/image/box.h"

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <vector>

namespace pragmatte::test {

using Color = std::array<double, 4>;
using Formula = std::function<Color(int x, int y)>;

struct TestImage {
    Format format;
    Box box;
    /// The bottom row first.
    std::vector<Color> pixels;

    /// 0 outside the box.
    Color at(int x, int y) const;
    /// With the edge rule, as a filter sees it.
    Color extended(int x, int y) const;
};

constexpr Format test_format{64, 48};

TestImage make_image(const Formula& formula, const Box& box = test_format.box(), const Format& format = test_format);

/// Seeded values in [low, high] that floats hold exactly, with alpha in [0, 1].
TestImage random_image(unsigned seed, double low = 0, double high = 1, const Box& box = test_format.box(),
                       const Format& format = test_format);

/// Compares every pixel of the format and the box, within `tolerance * max(1, |expected|)`. NaN matches NaN.
testing::AssertionResult matches(const TestImage& actual, const Formula& expected, double tolerance);
testing::AssertionResult matches(const TestImage& actual, const TestImage& expected, double tolerance);

} // namespace pragmatte::test
