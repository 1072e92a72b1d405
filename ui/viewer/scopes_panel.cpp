// The histogram, the waveform and the vectorscope of what the viewer shows, side by side.
#include "ui/shell/panel.h"
#include "ui/viewer/model/viewer.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/landmarks.h"
#include "ui/widgets/texture.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pragmatte {
namespace {

constexpr ImU32 graticule = IM_COL32(255, 255, 255, 34);
constexpr const char* level_names[] = {"0", "0.25", "0.5", "0.75", "1"};

void draw_level(ImVec2 center, int quarter)
{
    draw_text({center - px(20, 8), center + px(20, 8)}, level_names[quarter], color::faint_text, 0.5F, Font::Small);
}

void draw_histogram(ImDrawList& list, const ImRect& place, const Scopes& scopes)
{
    // Clipped values pile up at the ends, and would flatten all the rest.
    float tallest = 16;
    for (int level = 1; level < scope_levels - 1; ++level)
        tallest =
            std::max({tallest, scopes.histogram[level][0], scopes.histogram[level][1], scopes.histogram[level][2]});

    for (int quarter = 0; quarter <= 4; ++quarter) {
        const float x = ImFloor(place.Min.x + (place.GetWidth() - px(1)) * quarter / 4);
        list.AddRectFilled({x, place.Min.y}, {x + px(1), place.Max.y}, graticule);
        draw_level({x, place.Max.y + px(9)}, quarter);
    }
    for (int channel = 0; channel < 3; ++channel) {
        std::array<ImVec2, scope_levels> curve;
        for (int level = 0; level < scope_levels; ++level) {
            const float height = std::min(0.95F * std::sqrt(scopes.histogram[level][channel] / tallest), 1.0F);
            const float left = place.Min.x + place.GetWidth() * level / scope_levels;
            const float right = place.Min.x + place.GetWidth() * (level + 1) / scope_levels;
            curve[level] = {(left + right) / 2, place.Max.y - place.GetHeight() * height};
            list.AddRectFilled({left, curve[level].y}, {right, place.Max.y},
                               with_alpha(color::channels[channel], 0.2F));
        }
        list.AddPolyline(curve.data(), scope_levels, color::channels[channel], ImDrawFlags_None, px(1));
    }
}

void draw_waveform_scale(ImDrawList& list, const ImRect& place)
{
    for (int quarter = 0; quarter <= 4; ++quarter) {
        const float y = ImFloor(place.Max.y - px(1) - (place.GetHeight() - px(1)) * quarter / 4);
        list.AddRectFilled({place.Min.x, y}, {place.Max.x, y + px(1)}, graticule);
        draw_text({place.Min.x - px(34), y - px(8), place.Min.x - px(5), y + px(8)}, level_names[quarter],
                  color::faint_text, 1, Font::Small);
    }
}

/// With targets for the colour bars at 75%, and the line of skin tones.
void draw_vectorscope_scale(ImDrawList& list, const ImRect& place)
{
    const ImVec2 center = place.GetCenter();
    const float radius = place.GetWidth() / 2 - px(2);
    list.AddCircle(center, radius, graticule, 96, px(1));
    list.AddLine(center - ImVec2(radius, 0), center + ImVec2(radius, 0), graticule, px(1));
    list.AddLine(center - ImVec2(0, radius), center + ImVec2(0, radius), graticule, px(1));
    list.AddLine(center, center + ImVec2(std::cos(123 * IM_PI / 180), -std::sin(123 * IM_PI / 180)) * radius, graticule,
                 px(1));

    constexpr std::pair<const char*, std::array<float, 3>> bars[] = {
        {"R", {1, 0, 0}}, {"Y", {1, 1, 0}}, {"G", {0, 1, 0}}, {"C", {0, 1, 1}}, {"B", {0, 0, 1}}, {"M", {1, 0, 1}}};
    for (const auto& [name, rgb] : bars) {
        const float luma = 0.2126F * rgb[0] + 0.7152F * rgb[1] + 0.0722F * rgb[2];
        const ImVec2 chroma((rgb[2] - luma) / 1.8556F, (luma - rgb[0]) / 1.5748F);
        const ImVec2 offset = chroma * (0.75F * place.GetWidth() / static_cast<float>(vectorscope_span));
        list.AddRect(ImFloor(center + offset) - px(4, 4), ImFloor(center + offset) + px(4, 4), color::faint_text, 0, 0,
                     px(1));
        const ImVec2 beyond = center + offset * (1 + px(14) / std::sqrt(ImLengthSqr(offset)));
        draw_text({beyond - px(8, 8), beyond + px(8, 8)}, name, color::faint_text, 0.5F, Font::Small);
    }
}

class ScopesPanel : public Panel {
public:
    explicit ScopesPanel(Editor& editor) : editor_(editor), viewer_(Viewer::of(editor)) {}

    /// Scopes are computed only while they are in sight.
    void update() override
    {
        const bool in_sight = std::exchange(drawn_, false);
        if (std::exchange(viewer_->scopes, in_sight) != in_sight)
            editor_.mailbox.wake();
    }

    void draw() override
    {
        drawn_ = true;
        if (!viewer_->scopes)
            editor_.mailbox.wake();
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const ImRect area(corner, corner + ImGui::GetContentRegionAvail());
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(area.Min, area.Max, color::canvas);
        const SharedFrame& frame = viewer_->picture();
        const bool ready = frame && frame->scopes && !viewer_->failure();
        report_fact("scopes.ready", ready);
        if (viewer_->request().node.empty())
            return draw_text(area, "The scopes measure the picture in the viewer", color::faint_text, 0.5F);

        const ImRect inside(area.Min + px(14, 28), area.Max - px(14, 22));
        const float side = ImFloor(std::min(inside.GetHeight(), inside.GetWidth() / 3));
        if (side < px(24))
            return;
        const float bottom = inside.Min.y + std::min(inside.GetHeight(), 1.25F * side);
        const float rest = inside.GetWidth() - side - px(44) - px(16);
        const ImRect histogram(inside.Min, {inside.Min.x + ImFloor(0.42F * rest), bottom});
        const ImRect waveform({histogram.Max.x + px(44), inside.Min.y}, {inside.Max.x - side - px(16), bottom});
        const ImRect vectorscope({inside.Max.x - side, inside.Min.y}, {inside.Max.x, inside.Min.y + side});
        for (const auto& [title, place] :
             {std::pair{"Histogram", histogram}, {"Waveform", waveform}, {"Vectorscope", vectorscope}}) {
            draw_text({place.Min - px(0, 22), place.GetTR()}, title, color::dim_text, 0, Font::Small);
            list.AddRectFilled(place.Min, place.Max, IM_COL32_BLACK);
        }
        if (!ready)
            return;
        draw_histogram(list, histogram, *frame->scopes);
        waveform_.draw({frame, &frame->scopes->waveform}, waveform);
        draw_waveform_scale(list, waveform);
        vectorscope_.draw({frame, &frame->scopes->vectorscope}, vectorscope);
        draw_vectorscope_scale(list, vectorscope);
    }

private:
    Editor& editor_;
    std::shared_ptr<Viewer> viewer_;
    Texture waveform_{Magnify::Smooth};
    Texture vectorscope_{Magnify::Smooth};
    bool drawn_ = false;
};

const bool registered = register_panel<ScopesPanel>({"Scopes", Area::Lower, 20});

} // namespace
} // namespace pragmatte
