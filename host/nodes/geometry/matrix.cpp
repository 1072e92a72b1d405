#include "host/nodes/geometry/matrix.h"

#include <numbers>

namespace pragmatte {
namespace {

/// (cos, sin).
Point direction(double degrees)
{
    int quarters = 0;
    const double radians = std::remquo(degrees, 90.0, &quarters) * std::numbers::pi / 180;
    const Point p{std::cos(radians), std::sin(radians)};
    const std::array<Point, 4> turned{p, Point{-p.y, p.x}, -p, Point{p.y, -p.x}};
    return turned[quarters & 3];
}

bool is_convex(const Quad& quad)
{
    constexpr double straight = 1e-9;
    int left_turns = 0;
    int right_turns = 0;
    for (int i = 0; i < 4; ++i) {
        const Point in = quad[(i + 1) % 4] - quad[i];
        const Point out = quad[(i + 2) % 4] - quad[(i + 1) % 4];
        const double sine = cross(in, out) / (length(in) * length(out));
        left_turns += sine > straight;
        right_turns += sine < -straight;
    }
    return left_turns == 4 || right_turns == 4;
}

/// The third corner is a weighted sum of the others in homogeneous coordinates, and the weights are their depths.
Matrix from_unit_square(const Quad& quad)
{
    const auto [origin, right, far, up] = quad;
    const Point bend = origin - right + far - up;
    const double area = cross(right - far, up - far);
    const double g = cross(bend, up - far) / area;
    const double h = cross(right - far, bend) / area;
    const Point u = right - origin + right * g;
    const Point v = up - origin + up * h;
    return {{{{u.x, v.x, origin.x}, {u.y, v.y, origin.y}, {g, h, 1}}}};
}

double cofactor(const Matrix& matrix, int row, int column)
{
    const auto& a = matrix.rows[(row + 1) % 3];
    const auto& b = matrix.rows[(row + 2) % 3];
    return a[(column + 1) % 3] * b[(column + 2) % 3] - a[(column + 2) % 3] * b[(column + 1) % 3];
}

} // namespace

Quad rectangle(double left, double bottom, double right, double top)
{
    return {{{left, bottom}, {right, bottom}, {right, top}, {left, top}}};
}

Matrix Matrix::singular()
{
    return {{{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}}};
}

Matrix Matrix::translation(Point offset)
{
    return {{{{1, 0, offset.x}, {0, 1, offset.y}, {0, 0, 1}}}};
}

Matrix Matrix::scaling(Point factor)
{
    return {{{{factor.x, 0, 0}, {0, factor.y, 0}, {0, 0, 1}}}};
}

Matrix Matrix::rotation(double degrees, double pixel_aspect)
{
    const auto [c, s] = direction(degrees);
    return {{{{c, -s / pixel_aspect, 0}, {s * pixel_aspect, c, 0}, {0, 0, 1}}}};
}

Matrix Matrix::skewing(Point amount)
{
    return {{{{1 + amount.x * amount.y, amount.x, 0}, {amount.y, 1, 0}, {0, 0, 1}}}};
}

Matrix Matrix::through(const Quad& from, const Quad& to)
{
    return from_unit_square(to) * from_unit_square(from).inverse().value_or(singular());
}

Matrix Matrix::between(const Quad& from, const Quad& to)
{
    return is_convex(from) && is_convex(to) ? through(from, to) : singular();
}

Point Matrix::operator()(Point point) const
{
    const double w = depth(point);
    return {(rows[0][0] * point.x + rows[0][1] * point.y + rows[0][2]) / w,
            (rows[1][0] * point.x + rows[1][1] * point.y + rows[1][2]) / w};
}

double Matrix::depth(Point point) const
{
    return rows[2][0] * point.x + rows[2][1] * point.y + rows[2][2];
}

double Matrix::determinant() const
{
    return rows[0][0] * cofactor(*this, 0, 0) + rows[0][1] * cofactor(*this, 0, 1) + rows[0][2] * cofactor(*this, 0, 2);
}

std::optional<Matrix> Matrix::inverse() const
{
    const double divisor = determinant();
    Matrix result;
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column) {
            result.rows[row][column] = cofactor(*this, column, row) / divisor;
            if (!std::isfinite(result.rows[row][column]) || !std::isfinite(divisor))
                return std::nullopt;
        }
    return result;
}

Matrix operator*(const Matrix& second, const Matrix& first)
{
    Matrix product = Matrix::singular();
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            for (int k = 0; k < 3; ++k)
                product.rows[row][column] += second.rows[row][k] * first.rows[k][column];
    return product;
}

} // namespace pragmatte
