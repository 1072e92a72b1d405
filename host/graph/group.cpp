#include "host/graph/group.h"

#include "host/base/error.h"
#include "host/graph/animation.h"
#include "host/graph/graph_file.h"
#include "host/graph/literals.h"
#include "host/graph/parameters.h"
#include "pragma_parser/characters.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace pragmatte {
namespace {

using GetOperator = std::function<OperatorHandle(const std::string& op)>;

const std::string& read_text(const Value& value)
{
    if (!value.text())
        throw_expected("a text", value);
    return *value.text();
}

/// One text stands for a list of one.
std::vector<std::string> read_texts(const Value& value)
{
    std::vector<std::string> texts;
    for (const Value& element : value.array() ? *value.array() : Value::Array(1, value))
        texts.push_back(read_text(element));
    return texts;
}

/// `"node.parameter"`, a list of those, or `{"to": ..., "label": ...}`.
Promoted read_promoted(const std::string& name, const Value& value)
{
    Promoted promoted{name};
    if (!is_c_identifier(name))
        throw_expected("a name of letters, digits and underscores", name);
    if (const Value* label = value.find("label"))
        promoted.label = read_text(*label);
    for (const std::string& target : read_texts(value.find("to") ? *value.find("to") : value)) {
        const std::size_t dot = target.find('.');
        if (dot == std::string::npos)
            throw_expected("NODE.PARAMETER", target);
        promoted.targets.push_back({target.substr(0, dot), target.substr(dot + 1)});
    }
    if (promoted.targets.empty())
        throw_expected("NODE.PARAMETER", value);
    return promoted;
}

void read_member(Group& group, const std::string& key, const Value& value)
{
    if (key == "nodes") {
        group.nodes = read_nodes(value);
    } else if (key == "inputs") {
        group.inputs = read_texts(value);
    } else if (key == "output") {
        group.output = read_text(value);
    } else if (key == "label") {
        group.label = read_text(value);
    } else if (key == "help") {
        group.help = read_text(value);
    } else if (key == "opversion") {
        if (!as_integer(value))
            throw_expected("a whole number", value);
        group.version = *as_integer(value);
    } else if (key == "promoted") {
        if (!value.object())
            throw_expected(R"(an object such as {"size": "blur1.size"})", value);
        for (const auto& [name, targets] : *value.object())
            group.promoted.push_back(read_promoted(name, targets));
    } else {
        group.extra.set(key, value);
    }
}

Group read_members(const Value& value)
{
    if (!value.object())
        throw_expected("an object under \"group\"", value);
    Group group;
    for (const auto& [key, member] : *value.object()) {
        try {
            read_member(group, key, member);
        } catch (const Error& error) {
            throw Error(fmt::format("the group's \"{}\": {}", key, error.what()));
        }
    }
    return group;
}

/// All but the nodes.
Value interface_value(const Group& group)
{
    Value value = Value::Object{};
    if (!group.label.empty())
        value.set("label", group.label);
    if (!group.help.empty())
        value.set("help", group.help);
    if (group.version != 0)
        value.set("opversion", group.version);
    value.set("inputs", Value::Array(group.inputs.begin(), group.inputs.end()));
    value.set("output", group.output);
    Value promoted;
    for (const Promoted& parameter : group.promoted) {
        Value::Array targets;
        for (const ParameterPath& target : parameter.targets)
            targets.emplace_back(target.node + "." + target.parameter);
        const Value to = targets.size() == 1 ? targets.front() : Value(targets);
        promoted.set(parameter.name,
                     parameter.label.empty() ? to : Value(Value::Object{{"to", to}, {"label", parameter.label}}));
    }
    if (!promoted.is_null())
        value.set("promoted", promoted);
    for (const auto& [key, member] : *group.extra.object())
        value.set(key, member);
    return value;
}

const Node& inner_node(const Group& group, const std::string& name, std::string_view role)
{
    const auto found = group.nodes.find(name);
    if (found == group.nodes.end())
        throw Error(fmt::format("the group's {}: {}", role, no_such_node(group.nodes, name)));
    return found->second;
}

OperatorHandle node_operator(const Node& node, const GetOperator& get)
{
    if (node.op != group_op)
        return get(node.op);
    return std::make_shared<Operator>(group_operator(node.op, read_group(node), get));
}

/// The target's own definition, with the value that it has inside as the default.
ParameterDefinition promoted_definition(const Promoted& promoted, const Node& node, const ParameterDefinition& target)
{
    ParameterDefinition parameter = target;
    parameter.name = promoted.name;
    parameter.label = promoted.label.empty() ? target.label : promoted.label;
    parameter.group.clear();
    parameter.disable_when.reset();
    parameter.hide_when.reset();
    parameter.common = false;
    std::erase(parameter.hints, Hint::JoinNext);
    const Value* stated = node.params.find(target.name);
    if (stated && !expression_text(*stated) && !(can_animate(target) && is_animated(*stated))) {
        const ParameterValue value = read_constant(target, *stated);
        parameter.default_numbers = value.numbers;
        parameter.default_text = target.type == ValueType::Object ? to_json(value.object) : value.text;
        parameter.driven = false;
    } else if (stated) {
        parameter.driven = true;
    }
    return parameter;
}

void add_promoted(OpDefinition& definition, const Group& group, const GetOperator& get)
{
    std::map<std::string, OperatorHandle> operators;
    for (std::size_t position = 0; position < group.promoted.size(); ++position) {
        const Promoted& promoted = group.promoted[position];
        const std::string role = fmt::format("parameter \"{}\"", promoted.name);
        if (definition.find_parameter(promoted.name))
            throw Error(fmt::format("the group's {}: a group already has a parameter of that name", role));
        for (const ParameterPath& target : promoted.targets) {
            const Node& node = inner_node(group, target.node, role);
            try {
                OperatorHandle& op = operators[target.node];
                op = op ? op : node_operator(node, get);
                const auto& parameter = op->definition.parameters[parameter_index(op->definition, target.parameter)];
                if (&target == &promoted.targets.front())
                    definition.parameters.insert(definition.parameters.begin() + position,
                                                 promoted_definition(promoted, node, parameter));
            } catch (const Error& error) {
                throw Error(
                    fmt::format("the group's {}: {}.{}: {}", role, target.node, target.parameter, error.what()));
            }
        }
    }
}

const Operator& empty_group()
{
    const auto& natives = native_operators();
    return **std::find_if(natives.begin(), natives.end(), [](auto& op) { return op->definition.name == group_op; });
}

/// The inputs and common parameters come from the parser, as any C++ node's do.
OpDefinition with_inputs(const std::vector<std::string>& inputs)
{
    std::string prototype = "void group(";
    for (std::size_t index = 0; index < inputs.size(); ++index)
        prototype += fmt::format("{}Image input{}", index == 0 ? "" : ", ", index);
    try {
        const auto common = inputs.empty() ? CommonParameters::None : CommonParameters::MaskAndMix;
        OpDefinition definition = parse_declaration({"group", prototype + ");"}, common);
        for (std::size_t index = 0; index < inputs.size(); ++index)
            definition.inputs[index] = {inputs[index], inputs[index]};
        return definition;
    } catch (const ParseError& error) {
        throw Error("the group's inputs: " + error.diagnostic().message);
    }
}

} // namespace

Group read_group(const Node& node)
{
    const Value* stated = node.extra.find("group");
    return stated ? read_members(*stated) : Group{};
}

void write_group(Node& node, const Group& group)
{
    Value value = interface_value(group);
    value.set("nodes", to_value(group.nodes));
    node.extra.set("group", std::move(value));
}

std::optional<Group> read_group_file(const Graph& graph)
{
    const Value* stated = graph.extra.find("group");
    if (!stated)
        return std::nullopt;
    Group group = read_members(*stated);
    group.nodes = graph.nodes;
    return group;
}

Graph to_group_file(const Group& group)
{
    return {.nodes = group.nodes, .extra = Value::Object{{"group", interface_value(group)}}};
}

OperatorHandle operator_of(const Node& node, const Library& library)
{
    return node_operator(node, [&](const std::string& op) { return library.get(op); });
}

Operator group_operator(const std::string& name, Group group, const GetOperator& get)
{
    for (const std::string& input : group.inputs)
        inner_node(group, input, "input");
    if (!group.output.empty())
        inner_node(group, group.output, "output");
    Operator op = empty_group();
    OpDefinition definition = with_inputs(group.inputs);
    definition.name = name;
    definition.label = !group.label.empty() ? group.label : name == group_op ? op.definition.label : name;
    definition.help = group.help;
    definition.version = group.version;
    add_promoted(definition, group, get);
    op.definition = std::move(definition);
    op.group = std::make_shared<Group>(std::move(group));
    return op;
}

void edit_node(NodeMap& nodes, std::string_view path, const std::function<void(Node&)>& edit)
{
    const std::string_view name = path.substr(0, path.find(path_separator));
    const auto found = nodes.find(name);
    if (found == nodes.end())
        throw Error(no_such_node(nodes, name));
    if (name == path) {
        edit(found->second);
        return;
    }
    if (found->second.op != group_op)
        throw Error(fmt::format("\"{}\" does not hold a group of its own", name));
    Group group = read_group(found->second);
    edit_node(group.nodes, path.substr(name.size() + 1), edit);
    write_group(found->second, group);
}

} // namespace pragmatte
