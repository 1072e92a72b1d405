// Picking shapes in the viewer, and dragging their points, tangents and feather.
#pragma once

#include "ui/roto/model/roto_editor.h"
#include "ui/viewer/canvas.h"

#include <vector>

namespace pragmatte {

/// Points along the first `spans` spans, close enough to draw.
std::vector<Point> curve_of(const Outline& outline, std::size_t spans);

/// The outlines of the visible shapes, and the selected one's feather.
void draw_shapes(const Canvas& canvas, const RotoEditor& roto);

class ShapeHandles {
public:
    void draw(Canvas& canvas, RotoEditor& roto);

private:
    void drag_points(Canvas& canvas, RotoEditor& roto);
    void drag_tangents_and_feather(Canvas& canvas, RotoEditor& roto, std::size_t index) const;
    void drag_feather(const Canvas& canvas, RotoEditor& roto, std::size_t index, Point to) const;
    void drag_box(Canvas& canvas, RotoEditor& roto) const;
    void drag_shape(Canvas& canvas, RotoEditor& roto);
    void drag_marquee(Canvas& canvas, RotoEditor& roto) const;

    /// The selected outline as it was before the button went down. Each step of a drag starts from it.
    Outline start_;
    bool pulls_feather_ = false;
};

} // namespace pragmatte
