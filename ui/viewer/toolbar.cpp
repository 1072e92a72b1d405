#include "ui/viewer/bars.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/hotkey.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pragmatte {
namespace {

/// In the order of ViewChannel, with their keys.
const std::vector<std::string> channel_names{"R", "G", "B", "Alpha", "Luma", "RGB"};
constexpr const char* channel_keys[] = {"R", "G", "B", "A", "Y"};

const std::vector<std::string> proxy_names{"Full", "1/2", "1/4", "1/8", "1/16"};
const std::vector<std::string> zoom_names{"Fit", "12.5%", "25%", "50%", "100%", "200%", "400%", "800%", "1600%"};

/// Below this width the controls take two rows.
constexpr float one_row_width = 910;
constexpr double most_stops = 30;

const ViewDescription& description_of(const Viewer& viewer)
{
    static const ViewDescription none{.layers = {"rgba"}, .layer = "rgba", .display = "Display", .view = "View"};
    return viewer.picture() ? viewer.picture()->description : none;
}

void zoom_to(Viewer& viewer, double zoom, Point anchor)
{
    viewer.viewport = zoomed_to(viewer.viewport, viewer.format(), zoom, anchor);
}

void toggle_comparison(Viewer& viewer, CompareMode mode)
{
    viewer.compare = viewer.compare == mode ? std::nullopt : std::optional(mode);
}

void show_only(Editor& editor, Viewer& viewer, int input)
{
    editor.shown = input;
    viewer.compare.reset();
}

void draw_layer_menus(Viewer& viewer)
{
    const ViewDescription& shown = description_of(viewer);
    if (const auto picked = menu("viewer.layer", shown.layer, shown.layers, px(92)))
        viewer.look.layer = shown.layers[*picked];
    tooltip("Layer (Page Up, Page Down)");
    ImGui::SameLine();
    // The menu has RGB first.
    std::vector<std::string> entries = channel_names;
    std::rotate(entries.begin(), entries.end() - 1, entries.end());
    if (const auto picked =
            menu("viewer.channel", channel_names[static_cast<int>(viewer.look.channel)], entries, px(66)))
        viewer.look.channel = *picked == 0 ? ViewChannel::Color : static_cast<ViewChannel>(*picked - 1);
    tooltip("Channel (R, G, B, A, Y)");
}

void draw_exposure(Look& look)
{
    const auto ink = [](bool changed) { return changed ? color::accent : color::text; };
    number_field(
        "viewer.exposure", look.exposure, px(96),
        {.range = Range{-6, 6}, .ink = ink(look.exposure != 0), .prefix = "Stops", .prefix_ink = color::dim_text});
    tooltip("Exposure, before the display transform (comma and full stop)");
    look.exposure = std::clamp(look.exposure, -most_stops, most_stops);
    ImGui::SameLine();
    number_field(
        "viewer.gamma", look.gamma, px(96),
        {.range = Range{0.05, 4, true}, .ink = ink(look.gamma != 1), .prefix = "Gamma", .prefix_ink = color::dim_text});
    tooltip("Gamma, after the display transform");
    ImGui::SameLine();
    if (icon_button("viewer.reset", Icon::Reset, "Reset exposure and gamma", look.exposure != 0 || look.gamma != 1)) {
        look.exposure = 0;
        look.gamma = 1;
    }
}

void draw_display_menus(Editor& editor, Viewer& viewer, float width)
{
    const ViewDescription& shown = description_of(viewer);
    std::vector<std::string> displays;
    std::vector<std::string> views;
    if (shown.config) {
        for (const ColorDisplay& display : shown.config->displays)
            displays.push_back(display.name);
        views = shown.config->find_display(shown.display)->views;
    }
    const auto fitted = [&](const std::string& name) { return std::min(text_size(name).x + px(32), width); };
    if (const auto picked = menu("viewer.display", shown.display, displays, fitted(shown.display)))
        editor.settings.set("viewer.display", viewer.look.display = displays[*picked]);
    tooltip("Display: " + shown.display);
    ImGui::SameLine();
    if (const auto picked = menu("viewer.view", shown.view, views, fitted(shown.view)))
        editor.settings.set("viewer.view", viewer.look.view = views[*picked]);
    tooltip("View: " + shown.view);
}

void draw_comparison(Editor& editor, Viewer& viewer)
{
    const ViewRequest request = viewer.request();
    const bool comparing = !request.comparison.node.empty();
    for (const int input : {0, 1}) {
        const std::string& node = editor.viewed[input];
        const bool is_twin = editor.viewed[0] == editor.viewed[1] && input != editor.shown;
        const bool seen = !comparing && !node.empty() && node == request.node && !is_twin;
        const std::string tip = node.empty() ? fmt::format("Press {} on a node to view it here", input + 1)
                                             : fmt::format("Show {} ({})", node, input + 1);
        if (toggle_button(input == 0 ? "viewer.a" : "viewer.b", input == 0 ? "A" : "B", tip, seen))
            show_only(editor, viewer, input);
        ImGui::SameLine(0, px(1));
    }
    ImGui::BeginDisabled(editor.viewed[0].empty() || editor.viewed[1].empty());
    if (icon_button("viewer.wipe", Icon::Wipe, "Wipe between A and B (W)",
                    comparing && viewer.compare == CompareMode::Wipe))
        toggle_comparison(viewer, CompareMode::Wipe);
    ImGui::SameLine(0, px(1));
    if (toggle_button("viewer.difference", "A−B", "Difference of A and B (Shift+W)",
                      comparing && viewer.compare == CompareMode::Difference))
        toggle_comparison(viewer, CompareMode::Difference);
    ImGui::EndDisabled();
}

/// At the right end of the row.
void draw_scale_controls(Viewer& viewer)
{
    const float width = text_size("NaN").x + px(14) + ImGui::GetFrameHeight() + px(58) + px(72) + 4 * px(4);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), ImGui::GetWindowWidth() - width - px(2)));
    if (toggle_button("viewer.marks", "NaN", "Mark NaN in magenta and infinity in cyan", viewer.look.mark_bad_pixels))
        viewer.look.mark_bad_pixels = !viewer.look.mark_bad_pixels;
    ImGui::SameLine();
    if (icon_button("viewer.overlays", Icon::Eye, "Outlines and handles (Q)", viewer.overlays))
        viewer.overlays = !viewer.overlays;
    ImGui::SameLine();
    if (const auto picked =
            menu("viewer.proxy", proxy_names[std::lround(-std::log2(viewer.proxy))], proxy_names, px(58)))
        viewer.proxy = std::exp2(-*picked);
    tooltip("Proxy: the scale that the viewer computes at (Ctrl+P)");
    ImGui::SameLine();
    const std::string zoom = number_text(100 * viewer.framing().zoom.y, viewer.framing().zoom.y < 1 ? 2 : 3) + "%";
    if (const auto picked = menu("viewer.zoom", zoom, zoom_names, px(72))) {
        if (*picked == 0)
            viewer.viewport.fit = true;
        else
            zoom_to(viewer, std::exp2(*picked - 4), {viewer.viewport.width / 2.0, viewer.viewport.height / 2.0});
    }
    tooltip("Zoom (F fits, Ctrl+1 is 1:1)");
}

void step_layer(Viewer& viewer, int direction)
{
    const ViewDescription& shown = description_of(viewer);
    const auto count = std::ssize(shown.layers);
    const auto index = std::find(shown.layers.begin(), shown.layers.end(), shown.layer) - shown.layers.begin();
    viewer.look.layer = shown.layers[(index + direction + count) % count];
}

void zoom_hotkeys(Viewer& viewer, Point anchor)
{
    // Steps land on powers of two, where pixels are evenly sized.
    const double level = std::log2(viewer.framing().zoom.y);
    if (hotkey("F"))
        viewer.viewport.fit = true;
    if (hotkey("Ctrl+1") || hotkey("Alt+1"))
        zoom_to(viewer, 1, anchor);
    if (hotkey("=") || hotkey("Shift+=") || hotkey("+"))
        zoom_to(viewer, std::exp2(std::floor(level + 0.01) + 1), anchor);
    if (hotkey("-"))
        zoom_to(viewer, std::exp2(std::ceil(level - 0.01) - 1), anchor);
}

} // namespace

void draw_viewer_toolbar(Editor& editor, Viewer& viewer)
{
    const float width = ImGui::GetContentRegionAvail().x;
    const bool one_row = width >= px(one_row_width);
    begin_toolbar("viewer.toolbar");
    draw_layer_menus(viewer);
    toolbar_divider();
    draw_exposure(viewer.look);
    if (one_row) {
        toolbar_divider();
    } else {
        end_toolbar();
        begin_toolbar("viewer.toolbar.2");
    }
    draw_display_menus(editor, viewer, std::max(px(60), (width - px(one_row ? 765 : 360)) / 2));
    toolbar_divider();
    draw_comparison(editor, viewer);
    draw_scale_controls(viewer);
    end_toolbar();
}

void viewer_hotkeys(Editor& editor, Viewer& viewer, Point anchor)
{
    Look& look = viewer.look;
    for (int index = 0; index < std::ssize(channel_keys); ++index) {
        const auto channel = static_cast<ViewChannel>(index);
        if (hotkey(channel_keys[index]))
            look.channel = look.channel == channel ? ViewChannel::Color : channel;
    }
    if (hotkey("PageUp"))
        step_layer(viewer, -1);
    if (hotkey("PageDown"))
        step_layer(viewer, 1);
    if (hotkey(","))
        look.exposure -= 0.5;
    if (hotkey("."))
        look.exposure += 0.5;
    if (hotkey("1"))
        show_only(editor, viewer, 0);
    if (hotkey("2"))
        show_only(editor, viewer, 1);
    if (hotkey("Up") || hotkey("Down"))
        show_only(editor, viewer, 1 - editor.shown);
    if (hotkey("W"))
        toggle_comparison(viewer, CompareMode::Wipe);
    if (hotkey("Shift+W"))
        toggle_comparison(viewer, CompareMode::Difference);
    if (hotkey("Q"))
        viewer.overlays = !viewer.overlays;
    if (hotkey("Ctrl+P"))
        viewer.proxy = viewer.proxy == 1 ? 0.5 : 1;
    if (hotkey("U"))
        viewer.refresh();
    zoom_hotkeys(viewer, anchor);
}

} // namespace pragmatte
