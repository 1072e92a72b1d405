#include "ui/timeline/ruler.h"

#include "ui/widgets/controls.h"
#include "ui/widgets/landmarks.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

namespace pragmatte {
namespace {

/// Each frame has a cell of the same width.
struct Scale {
    ImRect place;
    int first;
    int last;

    double cell() const { return place.GetWidth() / (1.0 + last - first); }
    float left(double frame) const { return std::round(place.Min.x + static_cast<float>((frame - first) * cell())); }
    float middle(double frame) const { return left(frame + 0.5); }
    bool has(double frame) const { return frame >= first && frame <= last; }
    int frame_at(float x) const
    {
        return static_cast<int>(std::clamp(first + std::floor((x - place.Min.x) / cell()), 1.0 * first, 1.0 * last));
    }
};

/// The least of 1, 5, 10, 50 and so on frames that is this wide.
std::int64_t spacing(const Scale& scale, float width)
{
    std::int64_t step = 1;
    for (int i = 0; static_cast<double>(step) * scale.cell() < width; ++i)
        step *= i % 2 == 0 ? 5 : 2;
    return step;
}

/// Labels that would touch `avoid` are left out.
void draw_ticks(ImDrawList& list, const Scale& scale, const ImRect& avoid)
{
    const ImRect& place = scale.place;
    const float widest = std::max(text_size(std::to_string(scale.first), Font::Small).x,
                                  text_size(std::to_string(scale.last), Font::Small).x);
    const std::int64_t labelled = spacing(scale, widest + px(16));
    const std::int64_t ticked = spacing(scale, px(5));
    for (std::int64_t frame = scale.first / ticked * ticked; frame <= scale.last; frame += ticked) {
        if (frame < scale.first)
            continue;
        const float x = scale.middle(static_cast<double>(frame));
        const bool major = frame % labelled == 0;
        const float bottom = place.Max.y - px(3);
        list.AddRectFilled({x, bottom - px(major ? 7 : 3)}, {x + px(1), bottom},
                           major ? color::faint_text : color::hovered);
        if (!major)
            continue;
        const std::string number = std::to_string(frame);
        const float half = text_size(number, Font::Small).x / 2 + px(2);
        const ImRect label(x - half, place.Min.y, x + half, place.Min.y + px(16));
        if (place.Contains(label) && !label.Overlaps(avoid))
            draw_text(label, number, color::dim_text, 0.5F, Font::Small);
    }
}

void draw_cached(ImDrawList& list, const Scale& scale, const std::vector<int>& frames)
{
    for (std::size_t begin = 0, end = 0; begin < frames.size(); begin = end) {
        for (end = begin + 1; end < frames.size() && frames[end] == frames[end - 1] + 1;)
            ++end;
        const int first = std::max(frames[begin], scale.first);
        const int last = std::min(frames[end - 1], scale.last);
        if (first <= last)
            list.AddRectFilled({scale.left(first), scale.place.Max.y - px(2)},
                               {std::max(scale.left(last + 1.0), scale.left(first) + 1), scale.place.Max.y},
                               color::good);
    }
}

void draw_keys(ImDrawList& list, const Scale& scale, const std::vector<double>& keys)
{
    const float radius = std::clamp(static_cast<float>(scale.cell()) * 0.6F, px(2), px(4));
    float drawn = -1;
    for (const double key : keys) {
        if (!scale.has(key) || scale.middle(key) == drawn)
            continue;
        drawn = scale.middle(key);
        list.AddNgonFilled({drawn + px(1) / 2, scale.place.Max.y - px(7)}, radius, color::key, 4);
    }
}

/// Shades the frames between an in or out point and the end of the ruler.
void draw_limit(ImDrawList& list, const ImRect& place, float x, float end)
{
    list.AddRectFilled({std::min(x, end), place.Min.y}, {std::max(x, end), place.Max.y},
                       with_alpha(color::panel, 0.75F));
    const float inwards = end == place.Min.x ? px(1) : -px(1);
    const auto bar = [&](float width, float top, float bottom) {
        list.AddRectFilled({std::min(x, x + width * inwards), top}, {std::max(x, x + width * inwards), bottom},
                           color::text);
    };
    bar(1, place.Min.y, place.Max.y);
    bar(5, place.Min.y, place.Min.y + px(1));
    bar(5, place.Max.y - px(1), place.Max.y);
}

ImRect playhead_flag(const Scale& scale, int frame)
{
    const float width = text_size(std::to_string(frame), Font::Small).x + px(10);
    const float middle = scale.middle(std::clamp(frame, scale.first, scale.last));
    const float left = std::max(scale.place.Min.x, std::min(std::round(middle - width / 2), scale.place.Max.x - width));
    return {left, scale.place.Min.y + px(1), left + width, scale.place.Min.y + px(15)};
}

void draw_playhead(ImDrawList& list, const Scale& scale, int frame)
{
    const ImRect flag = playhead_flag(scale, frame);
    if (scale.has(frame))
        list.AddRectFilled({scale.middle(frame), flag.Min.y}, {scale.middle(frame) + px(1), scale.place.Max.y},
                           color::accent);
    list.AddRectFilled(flag.Min, flag.Max, scale.has(frame) ? color::accent : color::faint_text, px(3));
    draw_text(flag, std::to_string(frame), color::gap, 0.5F, Font::Small);
}

} // namespace

void Ruler::draw(Editor& editor, Viewer& viewer, ImVec2 size)
{
    ImGui::InvisibleButton("timeline.ruler", ImMax(size, {1, 1}));
    landmark("timeline.ruler");
    const Scale scale{
        {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, editor.project().first_frame, editor.project().last_frame};
    Transport& transport = viewer.transport;

    const float mouse = ImGui::GetMousePos().x;
    const Held under = transport.has_in() && std::abs(mouse - scale.left(transport.first())) <= px(4) ? Held::In
                       : transport.has_out() && std::abs(mouse - scale.left(transport.last() + 1.0)) <= px(4)
                           ? Held::Out
                           : Held::Playhead;
    if (ImGui::IsItemActivated())
        held_ = under;
    if (ImGui::IsItemActive() ? held_ != Held::Playhead : ImGui::IsItemHovered() && under != Held::Playhead)
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    viewer.scrubbing = ImGui::IsItemActive() && held_ == Held::Playhead;
    const float half_cell = static_cast<float>(scale.cell() / 2);
    if (viewer.scrubbing && (ImGui::IsItemActivated() || scale.frame_at(mouse) != editor.frame))
        transport.go_to(scale.frame_at(mouse));
    else if (ImGui::IsItemActive() && held_ == Held::In)
        transport.set_in(std::min(scale.frame_at(mouse + half_cell), transport.last()));
    else if (ImGui::IsItemActive() && held_ == Held::Out)
        transport.set_out(std::max(scale.frame_at(mouse - half_cell), transport.first()));

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImRect& place = scale.place;
    list.AddRectFilled(place.Min, place.Max, color::field, px(2));
    draw_ticks(list, scale, playhead_flag(scale, editor.frame));
    const std::vector<int> cached = viewer.cached_frames();
    report_fact("timeline.cached", static_cast<int>(cached.size()));
    draw_cached(list, scale, cached);
    if (transport.has_in())
        draw_limit(list, place, scale.left(transport.first()), place.Min.x);
    if (transport.has_out())
        draw_limit(list, place, scale.left(transport.last() + 1.0), place.Max.x);
    draw_playhead(list, scale, editor.frame);
    draw_keys(list, scale, editor.key_frames());
}

} // namespace pragmatte
