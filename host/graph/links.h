// The names in a graph's expressions, for edits that must keep links between nodes intact.
#pragma once

#include "host/graph/graph.h"

#include <functional>
#include <string>

namespace pragmatte {

/// Calls `change` with both halves of each `node.parameter` in an expression, and writes back what it makes of them.
/// That includes the expressions inside a group which look out of it. One that does not parse stays as it is.
using LinkChange = std::function<void(std::string& node, std::string& parameter)>;
void change_links(Node& node, const LinkChange& change);

/// `name` if no node has it, or else the same with the first number that makes it new.
std::string unused_name(const NodeMap& nodes, const std::string& name);

} // namespace pragmatte
