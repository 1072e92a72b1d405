#include "host/viewer/viewport.h"

#include <algorithm>
#include <cmath>

namespace pragmatte {
namespace {

constexpr double coarsest_scale = 1.0 / 16;

/// With the zoom and the centre that `fit` stands for.
Viewport fixed(Viewport viewport, const Format& format)
{
    if (viewport.fit) {
        const double across =
            (viewport.width - 2 * viewport.margin) / (std::max(format.width, 1) * format.pixel_aspect);
        const double up = (viewport.height - 2.0 * viewport.margin) / std::max(format.height, 1);
        viewport.zoom = std::min(across, up);
        viewport.center = {format.width / 2.0, format.height / 2.0};
    }
    viewport.fit = false;
    viewport.zoom = std::clamp(viewport.zoom, least_zoom, most_zoom);
    return viewport;
}

/// Whole, so that at 1:1 the picture's pixels are the screen's.
int window_start(double center, int size)
{
    const double limit = coordinate_limit - size;
    return static_cast<int>(std::clamp(std::round(center - size / 2.0), -limit, limit));
}

Point in_picture(Point distance, double zoom, const Format& format)
{
    return {distance.x / (zoom * format.pixel_aspect), distance.y / zoom};
}

} // namespace

Point Framing::to_viewport(Point picture) const
{
    return {picture.x * zoom.x - window.x, picture.y * zoom.y - window.y};
}

Point Framing::to_picture(Point viewport) const
{
    return {(viewport.x + window.x) / zoom.x, (viewport.y + window.y) / zoom.y};
}

Box Framing::zoomed(const Box& box) const
{
    // Rounding must not add a row to a picture that fits exactly.
    constexpr double slack = 1e-6;
    if (box.empty())
        return {};
    return Box::around(box.x * zoom.x + slack, box.y * zoom.y + slack, box.r * zoom.x - slack, box.t * zoom.y - slack);
}

Framing frame_picture(const Viewport& viewport, const Format& format)
{
    const Viewport view = fixed(viewport, format);
    const Point zoom{view.zoom * format.pixel_aspect, view.zoom};
    const int x = window_start(view.center.x * zoom.x, view.width);
    const int y = window_start(view.center.y * zoom.y, view.height);
    return {zoom, {x, y, x + view.width, y + view.height}};
}

Viewport panned(const Viewport& viewport, const Format& format, Point distance)
{
    Viewport view = fixed(viewport, format);
    view.center = view.center - in_picture(distance, view.zoom, format);
    return view;
}

Viewport zoomed_to(const Viewport& viewport, const Format& format, double zoom, Point anchor)
{
    Viewport view = fixed(viewport, format);
    const Point from_middle = anchor - Point{view.width / 2.0, view.height / 2.0};
    const Point still = view.center + in_picture(from_middle, view.zoom, format);
    view.zoom = std::clamp(zoom, least_zoom, most_zoom);
    view.center = still - in_picture(from_middle, view.zoom, format);
    return view;
}

double covering_scale(const Framing& framing)
{
    const double needed = std::max(framing.zoom.x, framing.zoom.y);
    double scale = 1;
    while (scale > coarsest_scale && scale / 2 >= needed)
        scale /= 2;
    return scale;
}

} // namespace pragmatte
