// Changes to a graph from the command line.
#pragma once

#include "host/graph/graph.h"
#include "host/graph/library.h"

#include <string_view>

namespace pragmatte {

/// `PARAM=VALUE` on one node. A text parameter takes any bare text as it is, even `1,2` or `007`. Throws Error.
void set_parameter(Node& node, const Library& library, std::string_view assignment);

/// `--set NODE.PARAM=VALUE` or `--set project.KEY=VALUE`. Throws Error with the nearest valid name.
void apply_override(Graph& graph, const Library& library, std::string_view assignment);

/// `--var NAME=VALUE`, which takes the place of the project's own. Throws Error.
void apply_variable(Graph& graph, std::string_view assignment);

} // namespace pragmatte
