// What the user does to groups.
#pragma once

#include "ui/model/editor.h"

#include <optional>
#include <string>

namespace pragmatte {

/// Inside, the group ends in a dot called `output`, so that nodes can be added above it like anywhere else.
void group_selection(Editor& editor);
void ungroup_current(Editor& editor);

/// Whether the node holds a group of its own; one from a plugin folder has to be ungrouped to be changed.
bool can_enter(const Editor& editor, const std::string& node);
void enter_current(Editor& editor);
void leave_group(Editor& editor);

/// These three work on the group that is shown.
void add_group_input(Editor& editor);
void make_current_the_output(Editor& editor);
/// Puts a parameter on the group's own panel, or takes it off.
void toggle_promotion(Editor& editor, const ParameterPath& target);
/// The name under which the shown group has that parameter on its panel, if it does.
std::optional<std::string> promoted_name(const Editor& editor, const ParameterPath& target);

/// Asks for a file, by default in the user's plugin folder; its name becomes the operator's.
void save_current_as_plugin(Editor& editor);

} // namespace pragmatte
