// What the viewer itself draws over the picture.
#pragma once

#include "ui/viewer/canvas.h"
#include "ui/viewer/model/viewer.h"

namespace pragmatte {

/// The format, and the box where it differs.
void draw_outlines(const Canvas& canvas, const ViewDescription& shown);

/// The wipe's line, with handles to move and to turn it.
void edit_wipe(Canvas& canvas, Viewer& viewer);

/// Picks for the editor's eyedropper: under the pointer, or with Shift the mean of a dragged rectangle.
void use_eyedropper(Canvas& canvas, Editor& editor, Viewer& viewer);

/// A card in the middle of the viewport.
void draw_notice(const ImRect& area, std::string_view title, std::string_view text, ImU32 ink);

} // namespace pragmatte
