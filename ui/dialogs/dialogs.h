// The dialogs that the model and the menus ask for, one at a time.
#pragma once

#include "ui/dialogs/file_browser.h"
#include "ui/dialogs/render_dialog.h"
#include "ui/model/session.h"

namespace pragmatte {

class Dialogs {
public:
    explicit Dialogs(Session& session) : editor_(session.editor), browser_(editor_), render_(session) {}

    void show_help() { help_ = true; }
    void draw();

private:
    void draw_question();

    Editor& editor_;
    FileBrowser browser_;
    RenderDialog render_;
    bool help_ = false;
};

/// The keys and the mouse. Returns whether it stays open.
bool draw_help();

} // namespace pragmatte
