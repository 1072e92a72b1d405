#include "ui/model/rect.h"

#include <algorithm>

namespace pragmatte {

Rect Rect::between(Point a, Point b)
{
    return Rect{a, a}.united({b, b});
}

Rect Rect::united(const Rect& other) const
{
    return {{std::min(low.x, other.low.x), std::min(low.y, other.low.y)},
            {std::max(high.x, other.high.x), std::max(high.y, other.high.y)}};
}

bool Rect::contains(Point point) const
{
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
}

bool Rect::overlaps(const Rect& other) const
{
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
}

} // namespace pragmatte
