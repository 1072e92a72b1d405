// Image coordinates. The origin is bottom left and y is up; pixel (i, j) has its centre at (i + 0.5, j + 0.5).
#pragma once

#include <cstdint>
#include <string>

namespace pragmatte {

/// No box reaches further from the origin, so sums and differences of coordinates never overflow.
constexpr int coordinate_limit = 1 << 24;
/// For formats and files.
constexpr int image_side_limit = 131072;

/// The pixels [x, r) × [y, t): half-open.
struct Box {
    int x = 0;
    int y = 0;
    int r = 0;
    int t = 0;

    static constexpr Box everything()
    {
        return {-coordinate_limit, -coordinate_limit, coordinate_limit, coordinate_limit};
    }
    /// The smallest box around a rectangle, within the coordinate limit. Empty if a side is NaN.
    static Box around(double left, double bottom, double right, double top);

    bool empty() const { return r <= x || t <= y; }
    int width() const { return empty() ? 0 : r - x; }
    int height() const { return empty() ? 0 : t - y; }
    std::int64_t area() const { return std::int64_t{width()} * height(); }
    bool contains(int i, int j) const { return i >= x && i < r && j >= y && j < t; }
    bool contains(const Box& other) const;

    bool operator==(const Box&) const = default;
};

/// An empty result is always `Box{}`.
Box intersect(const Box& a, const Box& b);
/// The smallest box around both; an empty box adds nothing.
Box unite(const Box& a, const Box& b);
/// Moves each side outwards, to whole pixels. An empty box stays empty.
Box grow(const Box& box, double horizontally, double vertically);
/// The box that covers the same part of the picture at a proxy scale.
Box scaled(const Box& box, double scale);
std::string to_string(const Box& box);

/// The frame that an image is meant to be seen in. Its box of pixels may be smaller or larger.
struct Format {
    int width = 0;
    int height = 0;
    double pixel_aspect = 1;

    Box box() const { return {0, 0, width, height}; }
    bool operator==(const Format&) const = default;
};

Format scaled(const Format& format, double scale);

/// The edge rule: a filter repeats the edge pixels on the sides where the box reaches the format's edge, and sees 0
/// beyond the others.
struct Edges {
    bool left = false;
    bool bottom = false;
    bool right = false;
    bool top = false;

    static Edges of(const Box& box, const Format& format);
    /// The pixels of `box` that reading anywhere in `wanted` touches.
    Box touched(const Box& wanted, const Box& box) const;
    /// `box` after a filter with this reach: it grows on the sides that do not repeat.
    Box filtered(const Box& box, double horizontally, double vertically) const;
    /// The coordinates that a read is clamped to: the box's on a repeating side, and unbounded on the others.
    Box limits(const Box& box) const;
};

} // namespace pragmatte
