// Which Writes to render, over which frames.
#pragma once

#include "ui/model/session.h"

#include <string>
#include <vector>

namespace pragmatte {

class RenderDialog {
public:
    explicit RenderDialog(Session& session) : editor_(session.editor), job_(session.render) {}

    /// Clears the editor's request once it is answered.
    void draw(const std::vector<std::string>& requested);

private:
    struct Write {
        std::string path;
        std::string file;
        bool chosen = true;
    };

    void begin(const std::vector<std::string>& requested);
    void draw_choices();
    /// Returns whether it started.
    bool start();

    Editor& editor_;
    RenderJob& job_;
    bool open_ = false;
    std::vector<Write> writes_;
    std::string frames_;
    std::string error_;
    bool skip_existing_ = false;
    bool keep_going_ = false;
};

} // namespace pragmatte
