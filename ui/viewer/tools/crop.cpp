#include "host/nodes/geometry/node_matrix.h"
#include "ui/viewer/box_handles.h"
#include "ui/viewer/tool.h"

#include <cmath>

namespace pragmatte {
namespace {

class CropTool : public ViewerTool {
public:
    void draw(Canvas& canvas) override
    {
        const ToolNode& node = *canvas.node;
        const Box box = crop_box(node.parameters, node.input_format);
        const auto moved = edit_box(canvas, "box", {1.0 * box.x, 1.0 * box.y, 1.0 * box.r, 1.0 * box.t});
        if (!moved)
            return;
        // Halves go the same way on both sides of 0, so that a box that is moved keeps its size.
        const auto whole = [&](int side) { return std::floor((*moved)[side] + 0.5); };
        // An empty box has no place, and so could not be dragged open again.
        if (whole(2) > whole(0) && whole(3) > whole(1))
            node.set("box", {whole(0), whole(1), whole(2), whole(3)});
    }
};

const bool registered = register_viewer_tool<CropTool>("crop");

} // namespace
} // namespace pragmatte
