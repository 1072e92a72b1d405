// Groups cost nothing at render time, because they are gone before evaluation starts.
#pragma once

#include "host/graph/group.h"

#include <map>
#include <optional>
#include <string>

namespace pragmatte {

/// A graph in which each group's nodes stand beside it, named by their paths. The group's own node stays, to hold its
/// parameters, and takes the group's output as one more input. Without groups nothing is copied, so the originals
/// must outlive this. Expanding the result again changes nothing.
class Expansion {
public:
    Expansion(const Graph& graph, const Library& library);
    Expansion(const Expansion&) = delete;
    Expansion& operator=(const Expansion&) = delete;

    const Graph& graph() const { return graph_ ? *graph_ : original_graph_; }
    /// It also has the operators of the groups' own nodes.
    const Library& library() const { return library_ ? *library_ : original_library_; }

    /// Throws Error for an unknown operator, or with the reason why a group could not be expanded.
    OperatorHandle operator_of(const NodeMap::value_type& node) const;

private:
    void expand(const std::string& name, Node& node);

    const Graph& original_graph_;
    const Library& original_library_;
    std::optional<Graph> graph_;
    std::optional<Library> library_;
    std::map<std::string, std::string> failures_;
};

/// Expansion ties a promoted parameter to its targets by a value that stands for another parameter's, of any type.
std::optional<ParameterPath> linked_parameter(const Value& stated);

/// The node that a name means in an expression of the node `from`: its neighbour, or else one in an enclosing group or
/// the graph. `parent` is the enclosing group. Null if there is none.
const NodeMap::value_type* find_visible(const NodeMap& expanded, std::string_view from, std::string_view name);

} // namespace pragmatte
