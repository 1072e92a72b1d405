#include "ui/model/graph_edits.h"

#include "host/core/base/error.h"
#include "host/graph/graph_file.h"
#include "host/graph/links.h"
#include "pragma_parser/characters.h"
#include "ui/model/arrange.h"
#include "ui/model/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace pragmatte {
namespace {

/// The graph that nodes were copied from, where their relative paths start.
constexpr const char* origin_key = "copied_from";

/// A variable that the graph has already keeps its value.
void adopt_variables(Graph& graph, const Graph& pasted)
{
    const Value* offered = pasted.project.find("vars");
    if (!offered || !offered->object())
        return;
    const Value* stated = graph.project.find("vars");
    Value vars = stated ? *stated : Value();
    for (const auto& [name, value] : *offered->object())
        if (!vars.find(name))
            vars.set(name, value);
    graph.project.set("vars", std::move(vars));
}

void drop_open_inputs(Node& node)
{
    while (!node.inputs.empty() && node.inputs.back().empty())
        node.inputs.pop_back();
}

Node& node_to_edit(Graph& graph, const std::string& name)
{
    find_node(graph, name);
    return graph.nodes.at(name);
}

using Links = std::multimap<std::string_view, std::string_view>;

NodeNames reachable(const Links& links, const NodeNames& names)
{
    NodeNames found = names;
    std::vector<std::string_view> pending(names.begin(), names.end());
    while (!pending.empty()) {
        const auto [begin, end] = links.equal_range(pending.back());
        pending.pop_back();
        for (auto link = begin; link != end; ++link)
            if (found.emplace(link->second).second)
                pending.push_back(link->second);
    }
    return found;
}

using Renames = std::map<std::string, std::string>;

void rename_all(NodeMap& nodes, const Renames& renames)
{
    const auto follow = [&](std::string& name, int = 0) {
        if (const auto renamed = renames.find(name); renamed != renames.end())
            name = renamed->second;
    };
    NodeMap result;
    while (!nodes.empty()) {
        auto entry = nodes.extract(nodes.begin());
        follow(entry.key());
        for_each_wire(entry.mapped(), follow);
        change_links(entry.mapped(), [&](std::string& linked, std::string&) { follow(linked); });
        result.insert(std::move(entry));
    }
    nodes = std::move(result);
}

} // namespace

Point position_of(const Node& node)
{
    return node.at ? Point{(*node.at)[0], (*node.at)[1]} : Point{};
}

void place(Node& node, Point position)
{
    node.at = {std::round(position.x), std::round(position.y)};
}

const std::string& source_of(const Node& node, int input)
{
    static const std::string open;
    if (input == Port::mask)
        return node.mask;
    return input < static_cast<int>(node.inputs.size()) ? node.inputs[input] : open;
}

std::vector<Port> consumers_of(const Graph& graph, std::string_view name)
{
    std::vector<Port> ports;
    for (const auto& entry : graph.nodes) {
        for_each_wire(entry.second, [&](const std::string& source, int input) {
            if (source == name)
                ports.push_back({entry.first, input});
        });
    }
    return ports;
}

NodeNames upstream_of(const Graph& graph, const NodeNames& names)
{
    const std::vector<std::string> found = upstream_of(graph.nodes, {names.begin(), names.end()});
    NodeNames present;
    std::copy_if(found.begin(), found.end(), std::inserter(present, present.end()),
                 [&](const std::string& name) { return graph.nodes.contains(name); });
    return present;
}

NodeNames downstream_of(const Graph& graph, const NodeNames& names)
{
    Links links;
    for (const auto& entry : graph.nodes)
        for_each_wire(entry.second, [&](const std::string& source, int) { links.emplace(source, entry.first); });
    return reachable(links, names);
}

std::string source_above(const Graph& graph, const NodeNames& names, std::string name)
{
    for (std::size_t steps = 0; names.contains(name); ++steps) {
        const auto node = graph.nodes.find(name);
        if (node == graph.nodes.end() || steps > names.size())
            return {};
        const std::vector<std::string>& inputs = node->second.inputs;
        const auto wired = std::find_if(inputs.begin(), inputs.end(), [](const auto& input) { return !input.empty(); });
        name = wired == inputs.end() ? std::string() : *wired;
    }
    return name;
}

std::string numbered_name(const Graph& graph, std::string_view stem)
{
    const std::string letters(stem.substr(0, stem.find_last_not_of("0123456789") + 1));
    return unused_name(graph.nodes, is_c_identifier(letters) ? letters + "1" : "node1");
}

void connect(Graph& graph, const std::string& source, const Port& port)
{
    Node& node = node_to_edit(graph, port.node);
    if (!source.empty() && upstream_of(graph, {source}).contains(port.node))
        throw Error(fmt::format(R"(wiring "{}" into "{}" would make a cycle)", source, port.node));
    if (port.input == Port::mask) {
        node.mask = source;
        return;
    }
    node.inputs.resize(std::max<std::size_t>(node.inputs.size(), port.input + 1));
    node.inputs[port.input] = source;
    drop_open_inputs(node);
}

void insert_into_wire(Graph& graph, const std::string& name, const Port& port)
{
    const std::string source = source_of(find_node(graph, port.node), port.input);
    connect(graph, source, {name, 0});
    connect(graph, name, port);
}

void extract(Graph& graph, const NodeNames& names)
{
    for (auto& [name, node] : graph.nodes) {
        if (names.contains(name))
            continue;
        for_each_wire(node, [&](std::string& source, int) { source = source_above(graph, names, source); });
        drop_open_inputs(node);
    }
    for (const std::string& name : names) {
        Node& node = node_to_edit(graph, name);
        for_each_wire(node, [&](std::string& source, int) {
            if (!names.contains(source))
                source.clear();
        });
        drop_open_inputs(node);
    }
}

void remove_nodes(Graph& graph, const NodeNames& names)
{
    extract(graph, names);
    for (const std::string& name : names)
        graph.nodes.erase(name);
}

void swap_inputs(Node& node)
{
    node.inputs.resize(std::max<std::size_t>(node.inputs.size(), 2));
    std::swap(node.inputs[0], node.inputs[1]);
    drop_open_inputs(node);
}

void rename_node(Graph& graph, const std::string& from, const std::string& to)
{
    find_node(graph, from);
    if (from == to)
        return;
    if (!is_c_identifier(to))
        throw Error(
            fmt::format("\"{}\" cannot be a name: use letters, digits and underscores, and no digit first", to));
    if (to == "frame" || to == "project" || to == "parent" || to == "pi")
        throw Error(fmt::format("\"{}\" cannot be a name: it means something else in expressions and flags", to));
    if (graph.nodes.contains(to))
        throw Error(fmt::format("there is already a node called \"{}\"", to));
    rename_all(graph.nodes, {{from, to}});
}

std::string copy_nodes(const Graph& graph, const NodeNames& names)
{
    Graph copy;
    for (const std::string& name : names) {
        Node& node = copy.nodes[name] = find_node(graph, name);
        for_each_wire(node, [&](std::string& source, int) {
            if (!names.contains(source))
                source.clear();
        });
    }
    if (!graph.file.empty())
        copy.extra.set(origin_key, absolute_path(graph.file));
    if (const Value* vars = graph.project.find("vars"); vars && vars->object()) {
        const std::string text = to_text(copy);
        Value::Object used = *vars->object();
        std::erase_if(used, [&](const auto& var) { return text.find("${" + var.first + "}") == std::string::npos; });
        if (!used.empty())
            copy.project.set("vars", std::move(used));
    }
    return to_text(copy);
}

NodeNames paste_nodes(Graph& graph, std::string_view text, Point center, const Library& library)
{
    Graph pasted = parse_graph(text, "the clipboard");
    adopt_variables(graph, pasted);
    if (const Value* origin = pasted.extra.find(origin_key); origin && origin->text()) {
        pasted.file = *origin->text();
        move_paths(pasted, library, graph.file);
    }
    place_unplaced(pasted);
    const Point shift = center - extent_of(pasted, all_names(pasted)).center();

    Renames renames;
    NodeNames names;
    for (const auto& entry : pasted.nodes)
        if (graph.nodes.emplace(entry.first, Node()).second)
            names.insert(entry.first);
    for (const auto& entry : pasted.nodes) {
        if (names.contains(entry.first))
            continue;
        renames[entry.first] = numbered_name(graph, entry.first);
        graph.nodes.emplace(renames[entry.first], Node());
    }
    rename_all(pasted.nodes, renames);
    for (auto& [name, node] : pasted.nodes) {
        place(node, position_of(node) + shift);
        graph.nodes[name] = std::move(node);
        names.insert(name);
    }
    return names;
}

} // namespace pragmatte
