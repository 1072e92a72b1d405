// The rows above and below the viewer's picture, and the keys for what is on them.
#pragma once

#include "ui/viewer/model/viewer.h"

#include <optional>

namespace pragmatte {

void draw_viewer_toolbar(Editor& editor, Viewer& viewer);

/// The format and the box, and the values under the pointer if it is over the picture.
void draw_viewer_readout(Viewer& viewer, std::optional<Point> pointer);

/// `anchor` is the point of the viewport that a zoom keeps still.
void viewer_hotkeys(Editor& editor, Viewer& viewer, Point anchor);

} // namespace pragmatte
