#include "tests/geometry/reference.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <vector>

namespace pragmatte::test {
namespace {

double sinc(double x)
{
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

double weight_of(const std::string& filter, double offset)
{
    const double x = std::abs(offset);
    if (filter == "impulse" || filter == "box")
        return offset > -0.5 && offset <= 0.5;
    if (filter == "bilinear")
        return std::max(0.0, 1 - x);
    if (filter.starts_with("lanczos")) {
        const double lobes = filter == "lanczos4" ? 2 : 3;
        return x < lobes ? sinc(x) * sinc(x / lobes) : 0;
    }
    static const std::map<std::string, Position> splines{{"cubic", {0, 0}},    {"keys", {0, 0.5}},
                                                         {"simon", {0, 0.75}}, {"rifman", {0, 1}},
                                                         {"parzen", {1, 0}},   {"mitchell", {1.0 / 3, 1.0 / 3}}};
    const auto [b, c] = splines.at(filter);
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * x * x * x + (-18 + 12 * b + 6 * c) * x * x + 6 - 2 * b) / 6;
    if (x < 2)
        return ((-b - 6 * c) * x * x * x + (6 * b + 30 * c) * x * x - (12 * b + 48 * c) * x + 8 * b + 24 * c) / 6;
    return 0;
}

/// By pixel; they add up to 1.
std::map<int, double> weights_along(const std::string& filter, double position, double slope)
{
    const double width = filter == "impulse" || slope < 1.001 ? 1 : slope;
    std::map<int, double> weights;
    double total = 0;
    for (auto pixel = static_cast<int>(position - 3 * width - 2); pixel < position + 3 * width + 1; ++pixel)
        if (const double weight = weight_of(filter, (pixel + 0.5 - position) / width); weight != 0)
            total += weights[pixel] = weight;
    for (auto& [pixel, weight] : weights)
        weight /= total;
    return weights;
}

} // namespace

Formula resampled(const TestImage& source, const Lookup& lookup, const std::string& filter, Outside outside)
{
    return [=](int x, int y) {
        constexpr double step = 1e-6;
        const Position at = lookup(x + 0.5, y + 0.5);
        const Position right = lookup(x + 0.5 + step, y + 0.5);
        const Position above = lookup(x + 0.5, y + 0.5 + step);
        Color sum{};
        if (!std::isfinite(at[0]))
            return sum;
        const auto along = [&](int axis) {
            return weights_along(filter, at[axis], std::hypot(right[axis] - at[axis], above[axis] - at[axis]) / step);
        };
        const auto columns = along(0);
        for (const auto& [j, up] : along(1))
            for (const auto& [i, across] : columns) {
                const Color pixel = outside == Outside::Black ? source.at(i, j) : source.extended(i, j);
                for (int c = 0; c < 4; ++c)
                    sum[c] += pixel[c] * across * up;
            }
        return sum;
    };
}

Lookup unturn(double degrees, double scale, double x, double y)
{
    const double c = std::cos(degrees * std::numbers::pi / 180) / scale;
    const double s = std::sin(degrees * std::numbers::pi / 180) / scale;
    return [=](double u, double v) { return Position{x + c * (u - x) + s * (v - y), y - s * (u - x) + c * (v - y)}; };
}

} // namespace pragmatte::test
