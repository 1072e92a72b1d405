// Houdini's VEX files: reading one, and starting an operator from it.
#pragma once

#include "host/graph/operator.h"

#include <string>
#include <string_view>

namespace pragmatte {

/// By the extension.
bool is_vex_file(std::string_view path);

/// It has a definition and its text, and cannot be run. Throws Error with the located message.
OperatorHandle load_vex(const std::string& file);

/// A working operator with the same inputs and panel, which passes its input through. The VEX is in a comment.
std::string start_port(const Operator& vex, const std::string& name);

} // namespace pragmatte
