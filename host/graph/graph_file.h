// The `.pmat` file.
#pragma once

#include "host/graph/graph.h"

#include <string>
#include <string_view>

namespace pragmatte {

/// Checks the structure only, so that the editor can open a graph with unknown operators. Throws Error.
Graph parse_graph(std::string_view text, const std::string& file = {});
Graph load_graph(const std::string& file);

/// Stable and easy to diff.
std::string to_text(const Graph& graph);

} // namespace pragmatte
