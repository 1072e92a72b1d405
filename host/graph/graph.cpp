#include "host/graph/graph.h"

#include "host/core/base/error.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

namespace pragmatte {

const Node& find_node(const Graph& graph, std::string_view name)
{
    const auto found = graph.nodes.find(name);
    if (found == graph.nodes.end())
        throw Error(no_such_node(graph.nodes, name));
    return found->second;
}

std::string no_such_node(const NodeMap& nodes, std::string_view name)
{
    // In a huge graph only the neighbours in the alphabet are considered, so that each mistake has a bounded cost.
    constexpr std::size_t neighbours = 250;
    auto at = nodes.lower_bound(name);
    for (std::size_t step = 0; step < neighbours && at != nodes.begin(); ++step)
        --at;
    std::vector<std::string> names;
    for (; at != nodes.end() && names.size() < 2 * neighbours; ++at)
        names.push_back(at->first);
    return fmt::format("no node \"{}\"{}", name, did_you_mean(name, names));
}

} // namespace pragmatte
