#include "ui/commands/node_commands.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/modal.h"

#include <array>
#include <initializer_list>
#include <utility>

namespace pragmatte {
namespace {

using Lines = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void line(std::string_view keys, std::string_view effect)
{
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(20)});
    draw_text({corner, corner + px(96, 20)}, keys, color::text, 1);
    draw_text({corner + px(108, 0), ImGui::GetItemRectMax()}, effect, color::dim_text);
}

void section(std::string_view title, Lines lines)
{
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(32)});
    draw_text({corner + px(108, 10), ImGui::GetItemRectMax()}, title, color::accent, 0, Font::Strong);
    for (const auto& [keys, effect] : lines)
        line(keys, effect);
}

void graph_column()
{
    section("Node graph", {{"Tab", "Search for a node"},
                           {"R  W  M", "Read, Write, Merge"},
                           {"G  C  B", "Grade, ColorCorrect, Blur"},
                           {"T  O  .", "Transform, Roto, Dot"},
                           {"Shift+B", "Backdrop"},
                           {"Shift+N", "Note"},
                           {"F", "Frame the selection"},
                           {"Alt+drag", "Pan; also the middle button"},
                           {"Shift+click", "Add to the selection"},
                           {"Ctrl+click", "A node: all above it, too"},
                           {"", "A wire: put a Dot in it"}});
    section("Properties", {{"Click", "Type a number or a sum"},
                           {"Shift+drag", "Fine adjustment"},
                           {"Right-click", "Keys, expressions, reset"}});
    section("Anywhere", {{"Ctrl+Space", "Maximise the panel"}, {"F5", "Render"}});
}

void nodes_column()
{
    section("Selected nodes", {});
    for (const NodeCommand& command : node_commands())
        if (!command.chord.empty())
            line(command.chord, command.label);
}

void viewer_column()
{
    section("Viewer", {{"F", "Fit"},
                       {"R  G  B  A", "Show one channel"},
                       {"1  2", "Show A or B"},
                       {"W", "Wipe between them"},
                       {"PgUp  PgDn", "Change layer"},
                       {"Ctrl+P", "Proxy"}});
    section("Time", {{"J  K  L", "Backwards, stop, forwards"},
                     {"Space", "Play or stop"},
                     {"←  →", "Step a frame"},
                     {"Home  End", "First and last frame"},
                     {"I  O", "In and out points"}});
    section("Curves", {{"F", "Frame the keys"},
                       {"Double-click", "Add a key"},
                       {"Shift+drag", "Move along one axis"},
                       {"Delete", "Delete the selected keys"}});
}

} // namespace

bool draw_help()
{
    begin_modal("Keys and mouse", px(940, 0));
    label("Keys go to the panel under the pointer.", color::dim_text);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    if (ImGui::BeginTable("keys", 3)) {
        for (const auto column : {graph_column, nodes_column, viewer_column}) {
            ImGui::TableNextColumn();
            column();
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
    const bool closed = modal_buttons(std::array<std::string, 1>{"Close"}).has_value();
    end_modal();
    return !closed;
}

} // namespace pragmatte
