// Points and the projective maps between pictures, in image coordinates.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>

namespace pragmatte {

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

inline Point operator+(Point a, Point b)
{
    return {a.x + b.x, a.y + b.y};
}
inline Point operator-(Point a, Point b)
{
    return {a.x - b.x, a.y - b.y};
}
inline Point operator-(Point a)
{
    return {-a.x, -a.y};
}
inline Point operator*(Point a, double factor)
{
    return {a.x * factor, a.y * factor};
}
inline double dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y;
}
inline double cross(Point a, Point b)
{
    return a.x * b.y - a.y * b.x;
}
inline double length(Point a)
{
    return std::sqrt(dot(a, a));
}
inline Point lerp(Point a, Point b, double weight)
{
    return a + (b - a) * weight;
}

/// The first two numbers of a parameter.
inline Point to_point(std::span<const double> numbers)
{
    return {numbers[0], numbers[1]};
}

/// Corners, anticlockwise from bottom left.
using Quad = std::array<Point, 4>;

Quad rectangle(double left, double bottom, double right, double top);

/// Maps the column (x, y, 1) to (X, Y, w), which is the point (X/w, Y/w). Where w is not positive, the point is behind
/// the horizon.
struct Matrix {
    std::array<std::array<double, 3>, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    /// The matrix that shows nothing, whatever it is combined with.
    static Matrix singular();
    static Matrix translation(Point offset);
    static Matrix scaling(Point factor);
    /// Anticlockwise as seen on screen, and exact for quarter turns.
    static Matrix rotation(double degrees, double pixel_aspect = 1);
    /// `amount.x` leans the verticals and `amount.y` the horizontals.
    static Matrix skewing(Point amount);
    /// Takes any four points to any others; singular if three are in a line.
    static Matrix through(const Quad& from, const Quad& to);
    /// The same, but singular unless both quads are convex and have an area.
    static Matrix between(const Quad& from, const Quad& to);

    Point operator()(Point point) const;
    /// The w of a point.
    double depth(Point point) const;
    double determinant() const;
    /// Nothing for a matrix that is singular or not finite.
    std::optional<Matrix> inverse() const;

    bool operator==(const Matrix&) const = default;
};

/// `first`, then `second`.
Matrix operator*(const Matrix& second, const Matrix& first);

} // namespace pragmatte
