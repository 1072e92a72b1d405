#include "ui/model/paths.h"

#include "ui/model/editor.h"

#include <filesystem>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

std::string escaped(std::string path)
{
    for (std::size_t at = path.find("${"); at != std::string::npos; at = path.find("${", at + 3))
        path.insert(at, "$");
    return path;
}

fs::path folder_of(const std::string& file)
{
    return fs::path(absolute_path(file.empty() ? "untitled" : file)).parent_path();
}

std::string within(const fs::path& folder, const fs::path& path)
{
    const fs::path relative = path.lexically_relative(folder);
    return relative.empty() || *relative.begin() == ".." ? path : relative;
}

void move_path(Value& owner, const std::string& key, const Graph& graph, const fs::path& to)
{
    const Value* stated = owner.find(key);
    if (!stated || !stated->text() || stated->text()->empty())
        return;
    const std::string& text = *stated->text();
    // A variable may hold an absolute path, and a URI such as ocio://default is no file.
    if (text.starts_with("${") || text.find("://") != std::string::npos)
        return;
    if (fs::path(text).is_absolute() && !graph.file.empty())
        return;
    const fs::path whole = (fs::path(escaped(folder_of(graph.file))) / text).lexically_normal();
    owner.set(key, within(escaped(to), whole));
}

void move_node_paths(NodeMap& nodes, const Library& library, const Graph& graph, const fs::path& to)
{
    for (auto& [name, node] : nodes) {
        const OperatorHandle op = find_operator(node, library);
        if (!op)
            continue;
        for (const ParameterDefinition& parameter : op->definition.parameters)
            if (parameter.has(Hint::File) || parameter.has(Hint::Image))
                move_path(node.params, parameter.name, graph, to);
        if (node.op == group_op) {
            Group group = *op->group;
            move_node_paths(group.nodes, library, graph, to);
            write_group(node, group);
        }
    }
}

} // namespace

std::string absolute_path(const std::string& path)
{
    std::error_code error;
    const fs::path whole = fs::absolute(path, error);
    return error ? path : whole.lexically_normal().string();
}

std::string path_for_graph(const Graph& graph, const std::string& path)
{
    return escaped(graph.file.empty() ? absolute_path(path) : within(folder_of(graph.file), absolute_path(path)));
}

void move_paths(Graph& graph, const Library& library, const std::string& new_file)
{
    const fs::path to = folder_of(new_file);
    if (!graph.file.empty() && to == folder_of(graph.file))
        return;
    move_path(graph.project, "ocio", graph, to);
    move_node_paths(graph.nodes, library, graph, to);
}

} // namespace pragmatte
