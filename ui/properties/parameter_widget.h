// A kind of parameter widget is one file under ui/properties/widgets/, which ends in
// `const bool registered = register_parameter_widget({...});`.
#pragma once

#include "ui/model/editor.h"

#include <string>

namespace pragmatte {

/// One parameter of one node. The panel has drawn its label, and the cursor is where the widget goes.
struct ParameterRow {
    Editor& editor;
    const std::string& node;
    const Operator& op;
    const ParameterDefinition& definition;
    /// At the current frame.
    const ParameterValue& value;
    float width;

    /// `properties.PARAMETER`, for the names of controls.
    std::string name() const;
    /// Takes the value as a graph file states it.
    void set(const Value& stated, Undo undo = Undo::Step) const;
};

struct ParameterWidget {
    /// Of the widgets that suit a parameter the highest rank wins: 0 goes by type, 1 by hint, 2 by name.
    int rank = 0;
    bool (*suits)(const Operator& op, const ParameterDefinition& parameter) = nullptr;
    void (*draw)(const ParameterRow& row) = nullptr;
    /// It takes the panel's whole width, under its label.
    bool wide = false;
};

bool register_parameter_widget(const ParameterWidget& widget);

} // namespace pragmatte
