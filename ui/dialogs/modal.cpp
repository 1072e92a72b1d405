#include "ui/dialogs/modal.h"

#include "ui/widgets/hotkey.h"
#include "ui/widgets/landmarks.h"

#include <algorithm>

namespace pragmatte {

void begin_modal(const std::string& title, ImVec2 size)
{
    const std::string id = "###" + title;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (!ImGui::IsPopupOpen(id.c_str()))
        ImGui::OpenPopup(id.c_str());
    // Fading in would need frames of its own.
    GImGui->DimBgRatio = 1;
    ImGui::SetNextWindowPos(ImFloor(screen * ImVec2(0.5f, 0.48f)), ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize(ImMin(size, screen - px(32, 32)));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 18));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(8, 10));
    ImGui::BeginPopupModal(id.c_str(), nullptr,
                           ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    paragraph(title, color::text, Font::Large);
    report_fact("dialog.title", title);
}

void end_modal()
{
    ImGui::EndPopup();
    ImGui::PopStyleVar(2);
}

void close_abandoned_modal()
{
    const ImGuiWindow* modal = ImGui::GetTopMostPopupModal();
    if (modal && !modal->Active)
        ImGui::ClosePopupToLevel(0, true);
}

std::optional<int> modal_buttons(std::span<const std::string> labels)
{
    const auto width_of = [](const std::string& text) {
        return std::max(px(84), text_size(text, Font::Strong).x + px(24));
    };
    const float spacing = ImGui::GetStyle().ItemSpacing.x;
    float total = -spacing;
    for (const std::string& text : labels)
        total += width_of(text) + spacing;
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - total);

    const int last = static_cast<int>(labels.size()) - 1;
    std::optional<int> pressed;
    for (int index = last; index >= 0; --index) {
        if (button("dialog." + labels[index], labels[index], index == 0 ? Emphasis::Primary : Emphasis::Plain,
                   width_of(labels[index])))
            pressed = index;
        if (index > 0)
            ImGui::SameLine();
    }
    if (hotkey("Enter"))
        pressed = 0;
    if (hotkey("Escape"))
        pressed = last;
    return pressed;
}

} // namespace pragmatte
