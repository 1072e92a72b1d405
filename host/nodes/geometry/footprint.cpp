#include "host/nodes/geometry/footprint.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pragmatte {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The box around points, each with a margin.
class Hull {
public:
    void add(Point point, Point margin)
    {
        low_ = {std::min(low_.x, point.x - margin.x), std::min(low_.y, point.y - margin.y)};
        high_ = {std::max(high_.x, point.x + margin.x), std::max(high_.y, point.y + margin.y)};
    }

    Box box() const
    {
        constexpr double rounding = 1e-6;
        return Box::around(low_.x + rounding, low_.y + rounding, high_.x - rounding, high_.y - rounding);
    }

private:
    Point low_{infinity, infinity};
    Point high_{-infinity, -infinity};
};

/// The gradient of one coordinate of the mapped point, times the square of the point's depth.
Point scaled_gradient(const Matrix& matrix, int axis, Point point)
{
    const auto& row = matrix.rows[axis];
    const double coordinate = row[0] * point.x + row[1] * point.y + row[2];
    return Point{row[0], row[1]} * matrix.depth(point) - Point{matrix.rows[2][0], matrix.rows[2][1]} * coordinate;
}

Point gradient(const Matrix& matrix, int axis, Point point)
{
    return scaled_gradient(matrix, axis, point) * std::pow(matrix.depth(point), -2);
}

Quad corners_of(const Box& box)
{
    return rectangle(box.x, box.y, box.r, box.t);
}

auto count_in_front(const Matrix& matrix, const Quad& corners)
{
    return std::count_if(corners.begin(), corners.end(), [&](Point corner) { return matrix.depth(corner) > 0; });
}

/// How far beyond a side of the source a position may lie and still be affected by it.
double overhang(const Mapping& mapping, int axis, Point corner)
{
    const double width = std::max(1.0, length(gradient(mapping.backward, axis, mapping.forward(corner))));
    return std::max(0.0, mapping.radius * width - 0.5);
}

/// Where the source goes, with the filter's soft edge on the sides that do not repeat.
Box mapped_box(const Mapping& mapping, const Box& source, const Edges& edges)
{
    const Quad corners = corners_of(source);
    const auto in_front = count_in_front(mapping.forward, corners);
    if (in_front < 4)
        return in_front == 0 ? Box{} : Box::everything();
    Hull hull;
    for (const Point corner : corners) {
        const double x = corner.x == source.x ? -double(!edges.left) : double(!edges.right);
        const double y = corner.y == source.y ? -double(!edges.bottom) : double(!edges.top);
        const Point outwards{x * overhang(mapping, 0, corner), y * overhang(mapping, 1, corner)};
        const Point shift{dot(gradient(mapping.forward, 0, corner), outwards),
                          dot(gradient(mapping.forward, 1, corner), outwards)};
        hull.add(mapping.forward(corner) + shift, {});
    }
    return hull.box();
}

} // namespace

Box source_region(const Mapping& mapping, const Box& region)
{
    const Quad corners = corners_of(region);
    const auto in_front = region.empty() ? 0 : count_in_front(mapping.backward, corners);
    if (in_front < 4)
        return in_front == 0 ? Box{} : Box::everything();

    // A scaled gradient and a depth are both linear in the position, so the corners bound the filter's width.
    double nearest = infinity;
    Point steepest;
    for (const Point corner : corners) {
        nearest = std::min(nearest, mapping.backward.depth(corner));
        steepest = {std::max(steepest.x, length(scaled_gradient(mapping.backward, 0, corner))),
                    std::max(steepest.y, length(scaled_gradient(mapping.backward, 1, corner)))};
    }
    const auto reach = [&](double slope) {
        constexpr double kernel_rounding = 1;
        return mapping.radius == 0 ? 0 : mapping.radius * std::max(1.0, slope / nearest / nearest) + kernel_rounding;
    };
    Hull hull;
    for (const Point corner : corners)
        hull.add(mapping.backward(corner), {reach(steepest.x), reach(steepest.y)});
    return hull.box();
}

Box result_box(const Mapping& mapping, const Box& source, const Edges& edges, const Format& format)
{
    if (source.empty())
        return {};
    const Box seen = unite(source, source_region(mapping, format.box()));
    const Box repeated{edges.left ? seen.x : source.x, edges.bottom ? seen.y : source.y,
                       edges.right ? seen.r : source.r, edges.top ? seen.t : source.t};
    return unite(mapped_box(mapping, source, edges), intersect(mapped_box(mapping, repeated, edges), format.box()));
}

Box bounded(const Box& box, const Box& frame, const Box& source)
{
    constexpr int least_margin = 1024;
    const int margin = std::max({frame.width(), frame.height(), least_margin});
    const Box window = grow(frame, margin, margin);
    const int longest = std::max(source.width(), source.height());
    const bool fits = box.width() <= std::max(window.width(), longest) &&
                      box.height() <= std::max(window.height(), longest) &&
                      box.area() <= std::max(window.area(), source.area());
    return fits ? box : intersect(box, window);
}

} // namespace pragmatte
