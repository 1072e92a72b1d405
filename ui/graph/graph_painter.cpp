#include "ui/graph/graph_painter.h"

#include "ui/widgets/landmarks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pragmatte {
namespace {

constexpr ImU32 wire_color = IM_COL32(138, 138, 138, 255);

void paint_grid(const GraphPainter& painter)
{
    const GraphView& view = painter.view;
    double pitch = 40;
    while (pitch * view.zoom < 36)
        pitch *= 2;
    const auto step = static_cast<float>(pitch * view.scale());
    const Point low = view.visible().low;
    const ImVec2 first = view.to_screen(Point{std::floor(low.x / pitch) * pitch, std::floor(low.y / pitch) * pitch});
    const ImVec2 count = ImFloor(view.place.GetSize() / step) + ImVec2(2, 2);
    for (int row = 0; row < static_cast<int>(count.y); ++row) {
        for (int column = 0; column < static_cast<int>(count.x); ++column) {
            const ImVec2 spot = ImFloor(first + ImVec2(static_cast<float>(column), static_cast<float>(row)) * step);
            painter.list.AddRectFilled(spot, spot + px(1.5, 1.5), IM_COL32(42, 42, 42, 255));
        }
    }
}

void paint_label(const GraphPainter& painter, const Wire& wire, ImU32 ink)
{
    if (wire.label.empty() || !painter.shows_text())
        return;
    const Point back = (wire.from - wire.to) * (1 / std::max(length(wire.from - wire.to), 1e-9));
    // Beside the arrowhead, on the side that is away from the node; a stub's goes on its end.
    if (!wire.source) {
        painter.text(Rect::around(wire.from + Point{0, -8}, {30, 14}), wire.label, ink, Font::Small);
    } else if (std::abs(back.y) < 0.5) {
        const Point at = wire.to + back * 8 + Point{back.x > 0 ? 32.0 : -32.0, -11 + 12 * back.y};
        painter.text(Rect::around(at, {64, 14}), wire.label, ink, Font::Small, back.x > 0 ? 0 : 1);
    } else {
        const bool right = back.x < -0.2;
        const Point at = wire.to + back * 13 + Point{right ? 41.0 : -41.0, 0};
        painter.text(Rect::around(at, {64, 14}), wire.label, ink, Font::Small, right ? 0 : 1);
    }
}

void paint_wire(const GraphPainter& painter, const Wire& wire, bool hovered)
{
    const Port port = painter.diagram.port_of(wire);
    const GraphDrag* drag = painter.drag;
    if (drag && drag->loose_wire && drag->lifted == port)
        return;
    const bool lit = hovered || (drag && drag->insertion == port);
    if (!wire.source && painter.view.zoom < 0.3)
        return;
    const ImU32 ink = lit ? color::accent : wire.source ? wire_color : IM_COL32(92, 92, 92, 255);
    if (wire.input == Port::mask && wire.source) {
        painter.dashes(wire.from, wire.to, ink);
        painter.arrow(wire.to + (wire.from - wire.to) * (8 / std::max(length(wire.from - wire.to), 8.0)), wire.to, ink);
    } else {
        painter.arrow(wire.from, wire.to, ink, lit ? 2.5f : 1.5f);
    }
    if (wire.source || wire.input != Port::mask)
        paint_label(painter, wire, lit ? color::accent : wire.source ? color::dim_text : color::faint_text);
    else if (lit || (drag && drag->loose_wire))
        painter.text(Rect::around(wire.from + Point{24, 0}, {40, 14}), wire.label, ink, Font::Small, 0);
    if (reporting()) {
        const ImVec2 grip = painter.view.to_screen((wire.from + wire.to) * 0.5);
        landmark(fmt::format("input.{}.{}", port.node, port.input == Port::mask ? "mask" : std::to_string(port.input)),
                 {grip, grip});
    }
}

void paint_drag(const GraphPainter& painter, const GraphDrag& drag)
{
    if (drag.band) {
        const ImRect band = painter.view.to_screen(*drag.band);
        painter.list.AddRectFilled(band.Min, band.Max, with_alpha(color::accent, 0.08f));
        painter.list.AddRect(band.Min, band.Max, with_alpha(color::accent, 0.7f), 0, 0, px(1));
    }
    if (drag.loose_wire) {
        Wire wire = *drag.loose_wire;
        wire.source = 0;
        painter.arrow(wire.from, wire.to, color::accent, 2);
        paint_label(painter, wire, color::accent);
    }
}

} // namespace

double GraphView::scale() const
{
    return zoom * px(100) / 100;
}

ImVec2 GraphView::to_screen(Point point) const
{
    const Point offset = (point - center) * scale();
    const auto pixel = [](double value) { return static_cast<float>(std::round(std::clamp(value, -1e6, 1e6))); };
    return ImFloor(place.GetCenter()) + ImVec2(pixel(offset.x), pixel(offset.y));
}

Point GraphView::to_graph(ImVec2 point) const
{
    const ImVec2 offset = point - ImFloor(place.GetCenter());
    return center + Point{offset.x, offset.y} * (1 / scale());
}

void GraphPainter::text(const Rect& place, std::string_view words, ImU32 ink, Font face, float align) const
{
    draw_text(view.to_screen(place), words, ink, align, face, static_cast<float>(view.zoom));
}

void GraphPainter::arrow(Point from, Point to, ImU32 ink, float weight) const
{
    const double span = length(to - from);
    if (span < 1)
        return;
    const Point along = (to - from) * (1 / span);
    const ImVec2 tip = view.to_screen(to);
    const ImVec2 forward(scaled(along.x * 8), scaled(along.y * 8));
    const ImVec2 across(-forward.y / 2, forward.x / 2);
    if (view.zoom < 0.3) {
        list.AddLine(view.to_screen(from), tip, ink, px(1));
        return;
    }
    const ImVec2 half(0.5f, 0.5f);
    list.AddLine(view.to_screen(from), tip - forward, ink, std::max(1.0f, scaled(weight)));
    list.AddTriangleFilled(tip + half, tip - forward + across + half, tip - forward - across + half, ink);
}

void GraphPainter::dashes(Point from, Point to, ImU32 ink) const
{
    const int count = static_cast<int>(std::clamp(length(to - from) / 9, 1.0, 200.0));
    const Point step = (to - from) * (1.0 / count);
    const ImVec2 start = view.to_screen(from);
    const ImVec2 stride(scaled(step.x), scaled(step.y));
    for (int dash = 0; dash < count; ++dash)
        list.AddLine(start + stride * static_cast<float>(dash), start + stride * (static_cast<float>(dash) + 0.55f),
                     ink, std::max(1.0f, scaled(1.3)));
}

void GraphPainter::paint() const
{
    list.AddRectFilled(view.place.Min, view.place.Max, color::canvas);
    paint_grid(*this);
    for (const NodeBox& box : diagram.boxes)
        if (!box.takes_wires() && in_view(box.rect))
            paint_annotation(*this, box);
    if (editor.show_kernels)
        paint_kernels(*this);
    for (const ExpressionLink& link : diagram.links)
        if (in_view(Rect::between(link.from, link.to)))
            dashes(link.from, link.to, with_alpha(color::expression, 0.7f));
    for (int index = 0; index < static_cast<int>(diagram.wires.size()); ++index)
        if (const Wire& wire = diagram.wires[index]; in_view(Rect::between(wire.from, wire.to)))
            paint_wire(*this, wire, hovered.kind == Hit::Kind::Wire && hovered.index == index);
    for (const NodeBox& box : diagram.boxes)
        if (box.takes_wires() && in_view(box.rect))
            paint_node(*this, box);
    if (drag)
        paint_drag(*this, *drag);
}

} // namespace pragmatte
