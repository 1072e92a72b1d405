// Tab in the node graph: a few letters, then Enter, makes a node.
#pragma once

#include "ui/model/editor.h"

#include <string>
#include <vector>

namespace pragmatte {

class SearchPopup {
public:
    explicit SearchPopup(Editor& editor) : editor_(editor) {}

    /// Both within the node graph's window.
    void open();
    void draw();

private:
    void draw_results(const std::vector<OperatorHandle>& found);
    void choose(const Operator& op);

    Editor& editor_;
    std::string typed_;
    int highlighted_ = 0;
    int first_shown_ = 0;
    /// The newest first.
    std::vector<std::string> recent_;
};

} // namespace pragmatte
