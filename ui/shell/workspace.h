// One frame of the whole interface: the menu bar, the areas with their panels and splitters, the status bar and the
// dialogs. It needs an ImGui context, but no window of the system's.
#pragma once

#include "ui/dialogs/dialogs.h"
#include "ui/model/session.h"
#include "ui/shell/panel.h"
#include "ui/shell/status_bar.h"
#include "ui/widgets/theme.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte {

class Workspace {
public:
    explicit Workspace(Session& session, std::vector<PanelKind> kinds = panel_kinds());

    /// Between ImGui's NewFrame and Render.
    void draw();

private:
    struct Tabs {
        std::vector<std::string> titles;
        std::vector<std::unique_ptr<Panel>> panels;
        int shown = 0;
    };

    Tabs& tabs_of(Area area) { return areas_.at(static_cast<std::size_t>(area)); }
    void show_requested_panel();
    void draw_areas(const ImRect& place);
    void draw_left_column(const ImRect& place);
    void draw_area(Area area, const ImRect& place);
    void global_hotkeys();
    void report() const;

    Session& session_;
    Editor& editor_;
    std::array<Tabs, 4> areas_;
    std::optional<Area> maximized_;
    std::optional<Area> under_pointer_;
    bool takes_hotkeys_ = false;
    StatusBar status_bar_;
    Dialogs dialogs_;
};

} // namespace pragmatte
