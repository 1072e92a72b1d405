// An upright rectangle, with its edges.
#pragma once

#include "host/nodes/geometry/matrix.h"

namespace pragmatte {

struct Rect {
    Point low;
    Point high;

    static Rect around(Point center, Point size) { return {center - size * 0.5, center + size * 0.5}; }
    static Rect between(Point a, Point b);

    Point center() const { return (low + high) * 0.5; }
    Point size() const { return high - low; }
    Rect grown(double margin) const { return {low - Point{margin, margin}, high + Point{margin, margin}}; }
    Rect united(const Rect& other) const;
    bool contains(Point point) const;
    bool contains(const Rect& other) const { return contains(other.low) && contains(other.high); }
    bool overlaps(const Rect& other) const;
};

} // namespace pragmatte
