// Changes to a graph's structure. Each takes a graph that may already be faulty, and throws Error for what it refuses.
#pragma once

#include "host/graph/library.h"
#include "host/graph/wires.h"
#include "host/nodes/geometry/matrix.h"

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// Where a wire ends.
struct Port {
    static constexpr int mask = mask_input;

    std::string node;
    int input = 0;

    bool operator==(const Port&) const = default;
};

/// The centre of a node in the node graph, where y runs down.
Point position_of(const Node& node);
void place(Node& node, Point position);

/// Empty for an open input.
const std::string& source_of(const Node& node, int input);
/// The ports that a node's output is wired to.
std::vector<Port> consumers_of(const Graph& graph, std::string_view name);
/// Both include the nodes that they start from.
NodeNames upstream_of(const Graph& graph, const NodeNames& names);
NodeNames downstream_of(const Graph& graph, const NodeNames& names);
/// The node outside `names` whose picture comes down their first inputs into `name`; empty if there is none.
std::string source_above(const Graph& graph, const NodeNames& names, std::string name);

/// The stem without its digits, and the first number that no node has: `grade1`, `grade2`.
std::string numbered_name(const Graph& graph, std::string_view stem);

/// An empty source opens the port. Refuses a cycle.
void connect(Graph& graph, const std::string& source, const Port& port);
/// Puts a node into the wire that ends at a port.
void insert_into_wire(Graph& graph, const std::string& name, const Port& port);
/// Unwires the nodes from the rest, and heals the pipe: what read one of them reads what its first input did.
void extract(Graph& graph, const NodeNames& names);
void remove_nodes(Graph& graph, const NodeNames& names);
void swap_inputs(Node& node);

/// Wires and the links in expressions follow.
void rename_node(Graph& graph, const std::string& from, const std::string& to);

/// A graph file of these nodes, without the wires that lead elsewhere.
std::string copy_nodes(const Graph& graph, const NodeNames& names);
/// Adds the nodes of a graph file around a point, under new names where theirs are taken. Their paths keep leading
/// to the same files, and the variables in them come along. Returns their names.
NodeNames paste_nodes(Graph& graph, std::string_view text, Point center, const Library& library);

} // namespace pragmatte
