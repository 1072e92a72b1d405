// A graph as its file states it: plain data, which may name operators and parameters that do not exist.
#pragma once

#include "host/core/base/value.h"

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

struct Node {
    std::string op;
    /// Names of nodes; an open input is empty.
    std::vector<std::string> inputs;
    std::string mask;
    /// An object: only what the user has set.
    Value params = Value::Object{};
    std::optional<std::array<double, 2>> at;
    /// An object of the keys that have no field here, which saving keeps.
    Value extra = Value::Object{};
    /// The operator's `opversion` when the node was saved.
    std::optional<int> version;

    bool operator==(const Node&) const = default;
};

using NodeMap = std::map<std::string, Node, std::less<>>;
using NodeNames = std::set<std::string, std::less<>>;

struct Graph {
    /// Where relative paths start from; empty for a graph that was never saved.
    std::string file;
    Value project = Value::Object{};
    NodeMap nodes;
    Value extra = Value::Object{};

    bool operator==(const Graph&) const = default;
};

/// Backdrops and notes are for people, and have no picture.
inline bool is_annotation(const Node& node)
{
    return node.op == "backdrop" || node.op == "note";
}

/// Throws Error with the nearest valid name.
const Node& find_node(const Graph& graph, std::string_view name);
/// `no node "plat" (did you mean "plate"?)`.
std::string no_such_node(const NodeMap& nodes, std::string_view name);

} // namespace pragmatte
