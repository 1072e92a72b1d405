// Where a picture lies in the viewer. Zoomed coordinates are the screen's pixels, counted from the picture's origin
// with y up; so a pan only moves a window over one fixed image, and what has been rendered stays in place under it.
#pragma once

#include "host/core/image/box.h"
#include "host/nodes/geometry/matrix.h"

namespace pragmatte {

constexpr double least_zoom = 1.0 / 256;
constexpr double most_zoom = 256;

/// What the user has chosen.
struct Viewport {
    /// In screen pixels.
    int width = 1920;
    int height = 1080;
    /// Shows the whole format, `margin` screen pixels from the edges, whatever `zoom` and `center` say.
    bool fit = true;
    int margin = 0;
    /// Screen pixels to the height of a picture's pixel.
    double zoom = 1;
    /// The point of the picture in the middle.
    Point center;

    bool operator==(const Viewport&) const = default;
};

/// A viewport, worked out for a format.
struct Framing {
    /// Screen pixels to a picture's pixel; they differ by the pixel aspect.
    Point zoom{1, 1};
    /// What the viewport shows, in zoomed coordinates.
    Box window;

    /// Between the picture and the viewport, whose origin is its bottom left.
    Point to_viewport(Point picture) const;
    Point to_picture(Point viewport) const;
    /// The zoomed pixels that a box of the picture touches.
    Box zoomed(const Box& box) const;

    bool operator==(const Framing&) const = default;
};

Framing frame_picture(const Viewport& viewport, const Format& format);

/// Both leave `fit`. Distances and positions are the viewport's; the picture stays still at `anchor`.
Viewport panned(const Viewport& viewport, const Format& format, Point distance);
Viewport zoomed_to(const Viewport& viewport, const Format& format, double zoom, Point anchor);

/// The coarsest power-of-two proxy scale that still has a pixel for each of the screen's.
double covering_scale(const Framing& framing);

} // namespace pragmatte
