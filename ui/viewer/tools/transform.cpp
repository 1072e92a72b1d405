// A ring around the pivot. Inside it moves the picture, or with Ctrl only the pivot; the ring scales, its squares scale
// one axis, the arm turns and the diamond skews.
#include "host/nodes/geometry/node_matrix.h"
#include "ui/viewer/tool.h"

#include <cmath>
#include <numbers>

namespace pragmatte {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr float ring_radius = 44;
constexpr double arm_length = 2;
constexpr double skew_height = 1.5;

double to_places(double value, double steps_per_unit)
{
    return std::round(value * steps_per_unit) / steps_per_unit;
}

/// The ring's own coordinates: its radius is 1 whatever the zoom, and it turns with the picture.
struct Ring {
    const Canvas& canvas;
    ImVec2 center;
    double angle;

    Ring(const Canvas& on, const Placement& placement)
        : canvas(on), center(on.to_screen(placement.center + placement.translate)), angle(placement.rotate)
    {
    }

    Point to_picture(Point local) const
    {
        const Point offset = Matrix::rotation(angle)(local) * px(ring_radius);
        return canvas.to_picture(center + ImVec2(static_cast<float>(offset.x), static_cast<float>(-offset.y)));
    }

    Point to_local(Point picture) const
    {
        const ImVec2 offset = (canvas.to_screen(picture) - center) / px(ring_radius);
        return Matrix::rotation(-angle)({offset.x, -offset.y});
    }
};

class TransformTool : public ViewerTool {
public:
    void draw(Canvas& canvas) override
    {
        const ToolNode& node = *canvas.node;
        const Placement placement = read_placement(node.parameters);
        if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseReleased(ImGuiMouseButton_Left))
            start_ = placement;

        Quad outline = rectangle(0, 0, node.input_format.width, node.input_format.height);
        const Matrix matrix = transform_matrix(node.parameters, node.input_format.pixel_aspect);
        for (Point& corner : outline)
            corner = matrix(corner);
        canvas.path(outline, true, with_alpha(color::text, 0.35F));

        const Ring ring(canvas, placement);
        const double distance = canvas.hovered() ? length(ring.to_local(canvas.pointer())) : INFINITY;
        const bool on_ring = std::abs(distance - 1) < 0.14;
        draw_ring(canvas, ring, on_ring || canvas.holds("scale"));
        turn(canvas, ring);
        scale_and_skew(canvas, ring, on_ring);
        move(canvas, ring, distance < 1);
    }

private:
    static void draw_ring(const Canvas& canvas, const Ring& ring, bool lit)
    {
        std::array<Point, 48> circle;
        for (std::size_t i = 0; i < circle.size(); ++i)
            circle[i] = ring.to_picture(Matrix::rotation(360.0 * i / circle.size())({1, 0}));
        canvas.path(circle, true, lit ? color::accent : color::text);
        canvas.line(ring.to_picture({1, 0}), ring.to_picture({arm_length, 0}));
        canvas.line(ring.to_picture({0, 1}), ring.to_picture({0, skew_height}));
    }

    void turn(Canvas& canvas, const Ring& ring) const
    {
        if (!canvas.handle("rotate", ring.to_picture({arm_length, 0}), {.shape = HandleShape::Circle}))
            return;
        // From the present angle, so that turns add up beyond a half.
        const Point pointer = ring.to_local(canvas.pointer());
        const double angle = ring.angle + std::atan2(pointer.y, pointer.x) / degree;
        canvas.node->set("rotate",
                         std::vector{ImGui::GetIO().KeyShift ? 15 * std::round(angle / 15) : to_places(angle, 10)});
    }

    void scale_and_skew(Canvas& canvas, const Ring& ring, bool on_ring) const
    {
        const auto scale_by = [&](double x, double y) {
            canvas.node->set("scale", Point{x == 1 ? start_.scale.x : to_places(start_.scale.x * x, 1000),
                                            y == 1 ? start_.scale.y : to_places(start_.scale.y * y, 1000)});
        };
        for (const double side : {1, -1}) {
            if (const auto to = canvas.handle(side > 0 ? "scale.right" : "scale.left", ring.to_picture({side, 0})))
                scale_by(ring.to_local(*to).x * side, 1);
            if (const auto to = canvas.handle(side > 0 ? "scale.top" : "scale.bottom", ring.to_picture({0, side})))
                scale_by(1, ring.to_local(*to).y * side);
        }
        if (const auto to = canvas.handle("skew", ring.to_picture({0, skew_height}), {.shape = HandleShape::Diamond}))
            canvas.node->set("skew",
                             Point{to_places(start_.skew.x + ring.to_local(*to).x / skew_height, 1000), start_.skew.y});
        if (const auto drag = canvas.drag("scale", on_ring); drag && drag->moved) {
            const double factor = length(ring.to_local(drag->now)) / length(ring.to_local(drag->start));
            scale_by(factor, factor);
        }
    }

    void move(Canvas& canvas, const Ring& ring, bool inside)
    {
        const ToolNode& node = *canvas.node;
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
            moves_pivot_ = ImGui::GetIO().KeyCtrl;
        const Point pivot = start_.center + start_.translate;
        std::optional<Point> shift;
        if (const auto to = canvas.handle("translate", ring.to_picture({}), {.shape = HandleShape::Cross}))
            shift = *to - pivot;
        if (const auto drag = canvas.drag("inside", inside); drag && drag->moved)
            shift = drag->now - drag->start;
        if (!shift)
            return;
        if (ImGui::GetIO().KeyShift)
            shift = std::abs(shift->x) > std::abs(shift->y) ? Point{shift->x, 0} : Point{0, shift->y};

        if (!moves_pivot_) {
            node.set("translate", canvas.rounded(start_.translate + *shift));
        } else if (const auto inverse = start_.matrix(node.input_format.pixel_aspect).inverse()) {
            // The picture stays where it is.
            const Point moved = canvas.rounded(pivot + *shift);
            node.set("center", (*inverse)(moved));
            node.set("translate", moved - (*inverse)(moved));
        }
    }

    /// As it was before the button went down.
    Placement start_;
    bool moves_pivot_ = false;
};

const bool registered = register_viewer_tool<TransformTool>("transform");

} // namespace
} // namespace pragmatte
