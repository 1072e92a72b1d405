// The node graph's commands, each with its menu entry and its key.
#pragma once

#include "ui/model/editor.h"

#include <span>
#include <string>
#include <string_view>

namespace pragmatte {

struct NodeCommand {
    /// The submenu that it is in, if any. A command without a label is a line in the menu.
    std::string_view menu;
    std::string_view label;
    std::string_view chord;
    bool (*applies)(const Editor& editor) = nullptr;
    void (*run)(Editor& editor) = nullptr;
};

std::span<const NodeCommand> node_commands();

void draw_node_commands(Editor& editor);
/// A submenu for each category of operator.
void draw_operator_menus(Editor& editor);
void node_hotkeys(Editor& editor);

/// As a menu or a key asks for it: a Read first asks for its files.
void add_operator(Editor& editor, const std::string& op);
/// The key that creates it; empty for most.
std::string_view operator_chord(std::string_view op);

} // namespace pragmatte
