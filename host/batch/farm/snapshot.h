// A copy of a graph and its plugins, so that later edits do not change a running job.
#pragma once

#include "host/graph/graph.h"
#include "host/graph/library.h"

#include <map>
#include <string>
#include <vector>

namespace pragmatte {

struct Snapshot {
    std::string folder;
    std::string graph_file;
    /// Where the graph's relative paths start: the original's folder.
    std::string relative_to;
    /// In the order of the search path.
    std::vector<std::string> plugin_folders;
    /// The content of each file, by its path.
    std::map<std::string, std::string> files;
};

/// Writes nothing. What the graph takes from the environment (`${NAME}`, `$OCIO`) becomes part of the copy.
Snapshot make_snapshot(Graph graph, const Library& library, const std::string& folder);

/// Throws Error.
void save(const Snapshot& snapshot);

} // namespace pragmatte
