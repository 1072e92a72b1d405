// A node's panel as its definition lays it out: tabs of lines of parameters, with their values at the current frame.
#pragma once

#include "ui/model/editor.h"

#include <string>
#include <vector>

namespace pragmatte {

struct FormField {
    const ParameterDefinition* definition = nullptr;
    /// The default, if what the node states is at fault.
    ParameterValue value;
    bool enabled = true;
};

struct FormLine {
    /// Set on the first line of a nested group, and empty on that of the common parameters.
    std::optional<std::string> heading;
    /// More than one after `joinnext`.
    std::vector<FormField> fields;
};

struct FormTab {
    std::string title;
    std::vector<FormLine> lines;
};

struct NodeForm {
    /// Null for an unknown operator. It keeps the fields' definitions alive.
    OperatorHandle op;
    std::vector<FormTab> tabs;
    /// What the node states, and the operator does not have.
    std::vector<std::string> unknown;
};

NodeForm make_form(const Editor& editor, const std::string& node);

/// Opens the file with `$PRAGMATTE_TEXT_EDITOR`, or else as the desktop would.
void edit_source(Editor& editor, const std::string& file);

} // namespace pragmatte
