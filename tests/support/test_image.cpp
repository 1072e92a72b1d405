#include "tests/support/test_image.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace pragmatte::test {
namespace {

bool close(double actual, double expected, double tolerance)
{
    if (!std::isfinite(expected))
        return actual == expected || (std::isnan(actual) && std::isnan(expected));
    return std::abs(actual - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

testing::AssertionResult matches_within(const Box& box, const TestImage& actual, const Formula& expected,
                                        double tolerance)
{
    for (int y = box.y; y < box.t; ++y)
        for (int x = box.x; x < box.r; ++x) {
            const Color got = actual.at(x, y);
            const Color wanted = expected(x, y);
            for (int c = 0; c < 4; ++c)
                if (!close(got[c], wanted[c], tolerance))
                    return testing::AssertionFailure()
                           << fmt::format("{} at ({}, {}) is {:.9g}, not {:.9g}", "RGBA"[c], x, y, got[c], wanted[c]);
        }
    return testing::AssertionSuccess();
}

} // namespace

Color TestImage::at(int x, int y) const
{
    return box.contains(x, y) ? pixels[std::size_t(y - box.y) * box.width() + (x - box.x)] : Color{};
}

Color TestImage::extended(int x, int y) const
{
    x = box.x <= 0 ? std::max(x, box.x) : x;
    y = box.y <= 0 ? std::max(y, box.y) : y;
    x = box.r >= format.width ? std::min(x, box.r - 1) : x;
    y = box.t >= format.height ? std::min(y, box.t - 1) : y;
    return at(x, y);
}

TestImage make_image(const Formula& formula, const Box& box, const Format& format)
{
    TestImage image{format, box, {}};
    for (int y = box.y; y < box.t; ++y)
        for (int x = box.x; x < box.r; ++x)
            image.pixels.push_back(formula(x, y));
    return image;
}

TestImage random_image(unsigned seed, double low, double high, const Box& box, const Format& format)
{
    std::mt19937 random(seed);
    const auto between = [&](double from, double to) -> double {
        return static_cast<float>(from + (to - from) * (static_cast<double>(random()) / std::mt19937::max()));
    };
    return make_image(
        [&](int, int) {
            return Color{between(low, high), between(low, high), between(low, high), between(0, 1)};
        },
        box, format);
}

testing::AssertionResult matches(const TestImage& actual, const Formula& expected, double tolerance)
{
    return matches_within(unite(actual.format.box(), actual.box), actual, expected, tolerance);
}

testing::AssertionResult matches(const TestImage& actual, const TestImage& expected, double tolerance)
{
    return matches_within(
        unite(actual.box, expected.box), actual, [&](int x, int y) { return expected.at(x, y); }, tolerance);
}

} // namespace pragmatte::test
