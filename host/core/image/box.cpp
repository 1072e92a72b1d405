#include "host/core/image/box.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pragmatte {
namespace {

int to_coordinate(double value)
{
    return static_cast<int>(std::clamp<double>(value, -coordinate_limit, coordinate_limit));
}

Box normalized(const Box& box)
{
    return box.empty() ? Box{} : box;
}

} // namespace

Box Box::around(double left, double bottom, double right, double top)
{
    if (!(left < right && bottom < top))
        return {};
    return normalized({to_coordinate(std::floor(left)), to_coordinate(std::floor(bottom)),
                       to_coordinate(std::ceil(right)), to_coordinate(std::ceil(top))});
}

bool Box::contains(const Box& other) const
{
    return other.empty() || (other.x >= x && other.y >= y && other.r <= r && other.t <= t);
}

Box intersect(const Box& a, const Box& b)
{
    return normalized({std::max(a.x, b.x), std::max(a.y, b.y), std::min(a.r, b.r), std::min(a.t, b.t)});
}

Box unite(const Box& a, const Box& b)
{
    if (a.empty() || b.empty())
        return normalized(a.empty() ? b : a);
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.r, b.r), std::max(a.t, b.t)};
}

Box grow(const Box& box, double horizontally, double vertically)
{
    if (box.empty())
        return {};
    return Box::around(box.x - horizontally, box.y - vertically, box.r + horizontally, box.t + vertically);
}

Box scaled(const Box& box, double scale)
{
    return Box::around(box.x * scale, box.y * scale, box.r * scale, box.t * scale);
}

std::string to_string(const Box& box)
{
    return fmt::format("[{}, {}, {}, {}]", box.x, box.y, box.r, box.t);
}

Format scaled(const Format& format, double scale)
{
    const Box box = scaled(format.box(), scale);
    return {box.r, box.t, format.pixel_aspect};
}

Edges Edges::of(const Box& box, const Format& format)
{
    if (intersect(box, format.box()).empty())
        return {};
    return {box.x <= 0, box.y <= 0, box.r >= format.width, box.t >= format.height};
}

Box Edges::limits(const Box& box) const
{
    const Box all = Box::everything();
    return {left ? box.x : all.x, bottom ? box.y : all.y, right ? box.r : all.r, top ? box.t : all.t};
}

Box Edges::touched(const Box& wanted, const Box& box) const
{
    if (wanted.empty() || box.empty())
        return {};
    const Box limit = limits(box);
    const Box clamped{std::clamp(wanted.x, limit.x, limit.r - 1), std::clamp(wanted.y, limit.y, limit.t - 1),
                      std::clamp(wanted.r, limit.x + 1, limit.r), std::clamp(wanted.t, limit.y + 1, limit.t)};
    return intersect(clamped, box);
}

Box Edges::filtered(const Box& box, double horizontally, double vertically) const
{
    return intersect(grow(box, horizontally, vertically), limits(box));
}

} // namespace pragmatte
