#include "ui/shell/panel.h"
#include "ui/viewer/bars.h"
#include "ui/viewer/overlays.h"
#include "ui/viewer/tool.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/landmarks.h"
#include "ui/widgets/texture.h"

#include <cmath>
#include <utility>

namespace pragmatte {
namespace {

constexpr float readout_height = 22;

ImRect on_screen(const Canvas& canvas, const Box& box, Point zoom = {1, 1})
{
    return {canvas.to_screen({box.x / zoom.x, box.t / zoom.y}), canvas.to_screen({box.r / zoom.x, box.y / zoom.y})};
}

class ViewerPanel : public Panel {
public:
    explicit ViewerPanel(Editor& editor) : editor_(editor), viewer_(Viewer::of(editor)) {}

    void update() override
    {
        // Until the panel has been drawn, the viewport has no size.
        if (area_.GetWidth() > 0)
            viewer_->update();
        follow_current_node();
        report_fact("viewer.settled", area_.GetWidth() > 0 && viewer_->settled());
    }

    void draw() override
    {
        const std::optional<ToolNode> node = tool_node();
        draw_viewer_toolbar(editor_, *viewer_);
        if (node && tool_->has_toolbar()) {
            begin_toolbar("viewer.tool");
            tool_->toolbar(*node);
            end_toolbar();
        }
        const std::optional<Point> pointer = draw_viewport(node);
        draw_viewer_readout(*viewer_, pointer);
    }

    void hotkeys() override
    {
        if (const std::optional<ToolNode> node = tool_node())
            tool_->hotkeys(*node);
        const ImVec2 mouse = ImGui::GetMousePos();
        viewer_hotkeys(editor_, *viewer_, in_viewport(area_.Contains(mouse) ? mouse : area_.GetCenter()));
    }

private:
    Point in_viewport(ImVec2 position) const { return {position.x - area_.Min.x, area_.Max.y - position.y}; }

    void follow_current_node()
    {
        const OperatorHandle op = editor_.operator_of(editor_.current);
        if (tool_path_ != editor_.path_of(editor_.current) ||
            (op && tool_op_ && op->definition.name != tool_op_->definition.name))
            tool_.reset();
        if (op && !tool_)
            tool_ = make_viewer_tool(op->definition.name);
        tool_name_ = editor_.current;
        tool_path_ = editor_.path_of(tool_name_);
        tool_op_ = op;
    }

    /// Nothing while the current node has no handles to show.
    std::optional<ToolNode> tool_node()
    {
        follow_current_node();
        parameters_ = tool_op_ && viewer_->overlays ? editor_.parameters_of(tool_name_) : std::nullopt;
        const std::optional<HandleSpace> space =
            parameters_ ? viewer_->prober.handle_space(tool_name_, viewer_->request().node) : std::nullopt;
        if (!space)
            return std::nullopt;
        return ToolNode{editor_, tool_name_, *parameters_, space->input_format, space->to_viewed};
    }

    /// Returns whether the view is being dragged.
    bool navigate()
    {
        const ImGuiIO& io = ImGui::GetIO();
        Viewport& viewport = viewer_->viewport;
        const double zoom = viewer_->framing().zoom.y;
        if (ImGui::IsItemActivated())
            dragging_view_ = io.KeyAlt || ImGui::IsMouseDown(ImGuiMouseButton_Middle);
        dragging_view_ = dragging_view_ && ImGui::IsItemActive();

        const bool moved = dragging_view_ && ImLengthSqr(io.MouseDelta) > 0;
        if (moved && io.KeyAlt && ImGui::IsMouseDown(ImGuiMouseButton_Middle))
            viewport = zoomed_to(viewport, viewer_->format(), zoom * std::exp2(io.MouseDelta.x / px(120)),
                                 in_viewport(io.MouseClickedPos[ImGuiMouseButton_Middle]));
        else if (moved)
            viewport = panned(viewport, viewer_->format(), {io.MouseDelta.x, -io.MouseDelta.y});
        if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
            // Whole notches land on a ladder that includes 1:1.
            const double level = 3 * std::log2(zoom) + io.MouseWheel;
            const bool notched = io.MouseWheel == std::round(io.MouseWheel);
            viewport = zoomed_to(viewport, viewer_->format(), std::exp2((notched ? std::round(level) : level) / 3),
                                 in_viewport(io.MousePos));
        }
        if (dragging_view_)
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
        return dragging_view_;
    }

    /// Returns the pointer, if it is over the viewport.
    std::optional<Point> draw_viewport(const std::optional<ToolNode>& node)
    {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImVec2 size = ImMax(ImFloor(ImGui::GetContentRegionAvail() - px(0, readout_height)), {1, 1});
        ImGui::InvisibleButton("viewer.area", size,
                               ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
        landmark("viewer.area");
        const bool hovered = ImGui::IsItemHovered();
        area_ = {corner, corner + size};
        viewer_->viewport.width = static_cast<int>(size.x);
        viewer_->viewport.height = static_cast<int>(size.y);
        viewer_->viewport.margin = static_cast<int>(px(12));
        const bool navigating = navigate();

        Canvas canvas(area_, viewer_->framing(), hovered && !navigating, grip_);
        const std::optional<Point> pointer = hovered ? std::optional(canvas.pointer()) : std::nullopt;
        canvas.list().PushClipRect(area_.Min, area_.Max, true);
        draw_picture(canvas);
        interact(canvas, node);
        draw_state();
        canvas.list().PopClipRect();

        // What this frame has changed is taken up by the next one's update.
        if (viewer_->request() != std::exchange(drawn_, viewer_->request()))
            editor_.mailbox.wake();
        ImGui::SetCursorScreenPos(area_.GetBL());
        return pointer;
    }

    void draw_picture(const Canvas& canvas)
    {
        const ImRect format = on_screen(canvas, viewer_->format().box());
        landmark("viewer.image", format);
        canvas.list().AddRectFilled(area_.Min, area_.Max, color::field);
        canvas.list().AddRectFilled(format.Min, format.Max, IM_COL32_BLACK);
        viewer_->screen_takes_from_device = texture_.takes_from_device();
        const SharedFrame& frame = viewer_->picture();
        if (!frame)
            return;
        // Until a new picture comes, the last one is moved and stretched into place.
        texture_.draw({frame, &frame->pixels}, on_screen(canvas, frame->pixels.box, frame->description.framing.zoom),
                      viewer_->failure() ? IM_COL32(70, 70, 70, 255) : IM_COL32_WHITE);
        report_fact("viewer.skips_the_host", texture_.is_linked());
        if (viewer_->overlays)
            draw_outlines(canvas, frame->description);
    }

    void interact(Canvas& canvas, const std::optional<ToolNode>& node)
    {
        if (editor_.eyedropper && viewer_->picture()) {
            use_eyedropper(canvas, editor_, *viewer_);
        } else if (viewer_->overlays) {
            edit_wipe(canvas, *viewer_);
            if (node) {
                canvas.enter(*node);
                tool_->draw(canvas);
            }
        }
        if (!grip_.owner.empty() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
            grip_ = {};
            editor_.document.end_gesture();
        }
    }

    void draw_state() const
    {
        if (const std::optional<ViewFailure>& failure = viewer_->failure()) {
            draw_notice(area_, failure->node.empty() ? "The picture cannot be shown" : failure->node, failure->cause,
                        color::error);
            report_fact("viewer.error", failure->cause);
        } else if (viewer_->request().node.empty()) {
            draw_text(area_, "Select a node and press 1 to view it", color::faint_text, 0.5F);
        }
    }

    Editor& editor_;
    std::shared_ptr<Viewer> viewer_;
    Texture texture_{Magnify::Sharp};
    ImRect area_;
    ViewRequest drawn_;
    bool dragging_view_ = false;

    Grip grip_;
    std::unique_ptr<ViewerTool> tool_;
    std::string tool_name_;
    std::string tool_path_;
    /// It keeps the definition of `parameters_` alive.
    OperatorHandle tool_op_;
    std::optional<Parameters> parameters_;
};

const bool registered = register_panel<ViewerPanel>({"Viewer", Area::Viewer});

} // namespace
} // namespace pragmatte
