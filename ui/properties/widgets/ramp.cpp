// A curve with points to drag. A click adds one, and a double click removes it.
#include "ui/properties/model/ramp_keys.h"
#include "ui/properties/parameter_widget.h"
#include "ui/widgets/landmarks.h"

#include <algorithm>
#include <cmath>

namespace pragmatte {
namespace {

struct Plot {
    ImRect place;
    Rect range;

    ImVec2 to_screen(Point point) const
    {
        const Point size = range.size();
        return {place.Min.x + place.GetWidth() * static_cast<float>((point.x - range.low.x) / size.x),
                place.Max.y - place.GetHeight() * static_cast<float>((point.y - range.low.y) / size.y)};
    }
    /// Within the range, to three decimals.
    Point to_ramp(ImVec2 point) const
    {
        const auto along = [](double low, double high, float part) {
            return std::round(std::lerp(low, high, ImSaturate(part)) * 1000) / 1000;
        };
        return {along(range.low.x, range.high.x, (point.x - place.Min.x) / place.GetWidth()),
                along(range.low.y, range.high.y, (place.Max.y - point.y) / place.GetHeight())};
    }
};

bool suits(const Operator&, const ParameterDefinition& parameter)
{
    return parameter.type == ValueType::Ramp;
}

ImU32 ink_of(const std::string& name)
{
    return name == "red"     ? color::channels[0]
           : name == "green" ? color::channels[1]
           : name == "blue"  ? color::channels[2]
                             : color::text;
}

void paint(const ParameterRow& row, const Plot& plot, const RampKeys& ramp, int selected)
{
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImRect& place = plot.place;
    list.AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), color::field, px(4));
    for (int quarter = 0; quarter <= 4; ++quarter) {
        const ImVec2 at = ImFloor(ImLerp(place.Min, place.Max, static_cast<float>(quarter) / 4));
        list.AddLine({at.x, place.Min.y}, {at.x, place.Max.y}, color::panel);
        list.AddLine({place.Min.x, at.y}, {place.Max.x, at.y}, color::panel);
    }
    const bool smooth = row.op.source.text.find(row.definition.name + ".smooth(") != std::string::npos;
    constexpr int samples = 96;
    for (int sample = 0; sample <= samples; ++sample) {
        const double x = std::lerp(plot.range.low.x, plot.range.high.x, static_cast<double>(sample) / samples);
        list.PathLineTo(ImClamp(plot.to_screen({x, smooth ? ramp.smooth(x) : ramp.linear(x)}), place.Min, place.Max));
    }
    list.PathStroke(ImGui::GetColorU32(ink_of(row.definition.name)), 0, px(3) / 2);
    for (int index = 0; index < ramp.size(); ++index)
        list.AddCircleFilled(plot.to_screen(ramp.keys[index]), px(4),
                             index == selected ? color::accent : color::dim_text);
}

Change point_at(const Plot& plot, RampKeys& ramp, int& selected)
{
    const ImVec2 pointer = ImGui::GetMousePos();
    if (ImGui::IsItemActivated()) {
        const auto distance = [&](Point key) { return ImLengthSqr(plot.to_screen(key) - pointer); };
        const auto nearest = std::min_element(ramp.keys.begin(), ramp.keys.end(),
                                              [&](Point a, Point b) { return distance(a) < distance(b); });
        if (distance(*nearest) > px(9) * px(9)) {
            selected = ramp.add(plot.to_ramp(pointer));
            return Change::Dragged;
        }
        selected = static_cast<int>(nearest - ramp.keys.begin());
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && ramp.size() > 2) {
            ramp.keys.erase(nearest);
            selected = 0;
            ImGui::ClearActiveID();
            return Change::Entered;
        }
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(2))) {
        ramp.move(selected, plot.to_ramp(pointer));
        return Change::Dragged;
    }
    return Change::None;
}

Change draw_fields(const ParameterRow& row, RampKeys& ramp, int selected)
{
    Point key = ramp.keys[selected];
    const float half = ImFloor((row.width - px(3)) / 2);
    const Change in = number_field(row.name() + ".in", key.x, half, {.prefix = "In"});
    ImGui::SameLine(0, px(3));
    const Change out = number_field(row.name() + ".out", key.y, row.width - half - px(3), {.prefix = "Out"});
    ramp.move(selected, key);
    return std::max(in, out);
}

void draw(const ParameterRow& row)
{
    RampKeys ramp(row.value.numbers);
    if (ramp.keys.empty())
        return;
    const ImGuiID key = ImGui::GetID(row.name().c_str());
    int selected = std::min(ImGui::GetStateStorage()->GetInt(key), ramp.size() - 1);
    ImGui::InvisibleButton(row.name().c_str(), {row.width, px(132)});
    const Plot plot{{ImGui::GetItemRectMin() + px(8, 8), ImGui::GetItemRectMax() - px(8, 8)}, ramp.range()};
    landmark(row.name(), plot.place);
    Change change = point_at(plot, ramp, selected);
    paint(row, plot, ramp, selected);
    change = std::max(change, draw_fields(row, ramp, selected));
    ImGui::GetStateStorage()->SetInt(key, selected);
    if (change != Change::None)
        row.set(ramp.stated(), change == Change::Dragged ? Undo::Gesture : Undo::Step);
}

const bool registered = register_parameter_widget({0, suits, draw});

} // namespace
} // namespace pragmatte
