#include "host/nodes/geometry/warp.h"

#include <algorithm>
#include <cmath>

namespace pragmatte {
namespace {

constexpr int most_shutter_samples = 256;

/// `phase` runs from 0 to 1 over the shutter.
Matrix along(const std::vector<Matrix>& path, double phase)
{
    const double place = phase * static_cast<double>(path.size() - 1);
    const auto before = static_cast<std::size_t>(place);
    Matrix result = path[before];
    if (before + 1 == path.size())
        return result;
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            result.rows[row][column] = std::lerp(result.rows[row][column], path[before + 1].rows[row][column],
                                                 place - static_cast<double>(before));
    return result;
}

/// The longest way that a corner of the box goes while it is in front of the horizon.
double travel(const std::vector<Matrix>& path, const Box& box)
{
    double longest = 0;
    for (const Point corner : rectangle(box.x, box.y, box.r, box.t)) {
        double way = 0;
        for (std::size_t i = 1; i < path.size(); ++i)
            if (path[i - 1].depth(corner) > 0 && path[i].depth(corner) > 0)
                way += length(path[i](corner) - path[i - 1](corner));
        longest = std::fmax(longest, way);
    }
    return longest;
}

} // namespace

Warp concatenate(const Warp& first, const Warp& second)
{
    Warp both{.format = second.format,
              .filter = second.filter ? second.filter : first.filter,
              .black_outside = first.black_outside || second.black_outside,
              .motion_samples = std::max(first.motion_samples, second.motion_samples)};
    const std::size_t steps = std::max(first.path.size(), second.path.size());
    for (std::size_t i = 0; i < steps; ++i) {
        const double phase = i == 0 ? 0 : static_cast<double>(i) / static_cast<double>(steps - 1);
        both.path.push_back(along(second.path, phase) * along(first.path, phase));
    }
    return both;
}

std::vector<Matrix> shutter_samples(const Warp& warp, const Box& source)
{
    constexpr double rounding = 1e-6;
    const double wanted = std::ceil(travel(warp.path, source) * warp.motion_samples - rounding);
    const int count = wanted > 1 ? static_cast<int>(std::min<double>(wanted, most_shutter_samples)) : 1;
    std::vector<Matrix> samples;
    samples.reserve(count);
    for (int i = 0; i < count; ++i)
        samples.push_back(along(warp.path, (i + 0.5) / count));
    return samples;
}

std::optional<Matrix> as_whole_pixel_move(const Matrix& matrix)
{
    const double depth = matrix.rows[2][2];
    if (!(depth > 0))
        return std::nullopt;
    Matrix whole;
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column) {
            const double value = matrix.rows[row][column] / depth;
            const double tolerance = column == 2 ? 1e-7 : 1e-12;
            whole.rows[row][column] = std::round(value);
            if (!(std::abs(value - whole.rows[row][column]) <= tolerance))
                return std::nullopt;
        }
    const auto [x, y, w] = whole.rows;
    const bool keeps_size = std::abs(x[0]) + std::abs(x[1]) == 1 && std::abs(y[0]) + std::abs(y[1]) == 1;
    if (!keeps_size || w[0] != 0 || w[1] != 0 || whole.determinant() == 0)
        return std::nullopt;
    return whole;
}

} // namespace pragmatte
