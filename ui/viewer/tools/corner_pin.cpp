// The four corners, and the edges between them, which move the whole quad.
#include "host/nodes/geometry/node_matrix.h"
#include "ui/viewer/tool.h"
#include "ui/widgets/controls.h"

namespace pragmatte {
namespace {

class CornerPinTool : public ViewerTool {
public:
    void draw(Canvas& canvas) override
    {
        const ToolNode& node = *canvas.node;
        const Quad quad = corner_pin_quad(node.parameters, side_, node.input_format);
        canvas.path(quad, true, canvas.holds("quad") ? color::accent : color::text);
        bool on_edge = false;
        for (int i = 0; i < 4; ++i) {
            if (const auto to = canvas.handle(corner(i), quad[i], {.label = corner(i)}))
                node.set(corner(i), *to);
            on_edge = on_edge || canvas.near(quad[i], quad[(i + 1) % 4]);
        }
        const std::optional<Drag> drag = canvas.drag("quad", on_edge);
        if (drag && drag->began)
            start_ = quad;
        for (int i = 0; i < 4 && drag && drag->moved; ++i)
            node.set(corner(i), canvas.rounded(start_[i] + (drag->now - drag->start)));
    }

    bool has_toolbar() const override { return true; }

    void toolbar(const ToolNode&) override
    {
        if (toggle_button("corner_pin.to", "To", "Move the corners of the result", side_ == "to"))
            side_ = "to";
        ImGui::SameLine();
        if (toggle_button("corner_pin.from", "From", "Move the corners on the input", side_ == "from"))
            side_ = "from";
    }

private:
    std::string corner(int index) const { return side_ + std::to_string(index + 1); }

    std::string side_ = "to";
    Quad start_;
};

const bool registered = register_viewer_tool<CornerPinTool>("corner_pin");

} // namespace
} // namespace pragmatte
