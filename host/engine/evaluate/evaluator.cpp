#include "host/engine/evaluate/evaluator.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/apply_operator.h"
#include "host/graph/expansion.h"
#include "host/graph/resolver.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace pragmatte {
namespace {

using NodeEntry = std::pair<const std::string, Node>;

/// A node at a time.
struct Query {
    /// Null for an open input.
    const NodeEntry* node = nullptr;
    double time = 0;

    auto operator<=>(const Query&) const = default;
};

/// A node whose inputs are being evaluated.
struct Visit {
    Query query;
    OperatorHandle op;
    Parameters parameters;
    bool disabled = false;
    /// The requested inputs, and last the mask.
    std::vector<Query> inputs;
    std::size_t ready = 0;
};

/// Gives a failure its node's name, unless it has one.
template <class Work>
auto at_node(const std::string& node, Work work)
{
    try {
        return naming_node(node, work);
    } catch (const ParseError& problem) {
        throw NodeError(node, problem.what());
    }
}

} // namespace

void check_room_for_picture(const std::string& node, std::size_t count)
{
    constexpr std::size_t most_pictures = 1'000'000;
    if (count >= most_pictures)
        throw NodeError(node, fmt::format("one frame needs more than {} pictures, the limit", most_pictures));
}

struct Evaluator::State {
    ParameterResolver resolver;
    double scale;
    const Graph& graph = resolver.expansion().graph();
    Project project = read_project(graph);
    StageGraph stages{project.float_mode.value_or(FloatMode::Fast)};
    Picture open_input{.format = scaled(project.format, scale), .connected = false};
    std::map<Query, Picture> pictures;
    std::vector<NodeWarning> warnings;

    const NodeEntry& find_node(const std::string& name) const
    {
        if (const auto found = graph.nodes.find(name); found != graph.nodes.end())
            return *found;
        throw Error(no_such_node(graph.nodes, name));
    }

    Query wire(const std::string& source, double time) const
    {
        if (!std::isfinite(time))
            throw Error("the time that it asks of its input is not a number");
        return source.empty() ? Query{} : Query{&find_node(source), time};
    }

    Query input(const Node& node, const InputRequest& request) const
    {
        const bool listed = request.input >= 0 && request.input < std::ssize(node.inputs);
        return listed ? wire(node.inputs[request.input], request.time) : Query{};
    }

    Parameters parameters_of(const std::string& name, double time)
    {
        Parameters parameters = resolver.resolve(name, time);
        const auto& definitions = parameters.definition().parameters;
        for (std::size_t i = 0; i < definitions.size() && scale != 1; ++i)
            if (definitions[i].has(Hint::Position) || definitions[i].has(Hint::Pixels))
                for (double& number : parameters[i].numbers)
                    number *= scale;
        return parameters;
    }

    NodeContext context(const std::string& name, const Node& node, double time, const Parameters& parameters,
                        const Picture* mask)
    {
        return {name,
                node,
                project,
                time,
                scale,
                parameters,
                [this, &name](double other) { return parameters_of(name, other); },
                stages,
                mask,
                [this, &name](const std::string& message) {
                    warnings.push_back({name, message});
                }};
    }

    Visit begin(const Query& query)
    {
        const auto& [name, node] = *query.node;
        Visit visit{query, resolver.expansion().operator_of(*query.node), parameters_of(name, query.time)};
        const OpDefinition& definition = visit.op->definition;
        visit.disabled = visit.parameters.has("disable") && visit.parameters.flag("disable");

        std::vector<InputRequest> requests;
        if (visit.disabled)
            requests = {{0, query.time}};
        else if (visit.op->native && visit.op->native->request)
            requests = visit.op->native->request(context(name, node, query.time, visit.parameters, nullptr));
        else
            for (int i = 0; i < std::ssize(definition.inputs); ++i)
                requests.push_back({i, query.time});

        for (const InputRequest& request : requests)
            visit.inputs.push_back(input(node, request));
        visit.inputs.push_back(definition.has_mask && !visit.disabled ? wire(node.mask, query.time) : Query{});
        return visit;
    }

    Picture finish(const Visit& visit)
    {
        std::vector<const Picture*> inputs;
        inputs.reserve(visit.inputs.size());
        for (const Query& query : visit.inputs)
            inputs.push_back(query.node ? &pictures.at(query) : &open_input);
        const Picture* mask = inputs.back()->connected ? inputs.back() : nullptr;
        inputs.pop_back();
        if (visit.disabled)
            return *inputs.front();

        const auto& [name, node] = *visit.query.node;
        const NodeContext here = context(name, node, visit.query.time, visit.parameters, mask);
        return visit.op->native ? visit.op->native->evaluate(here, inputs)
                                : apply_as_node(here, visit.op, visit.parameters, inputs);
    }

    const Picture& pull(const Query& goal)
    {
        if (!goal.node)
            return open_input;
        std::vector<Visit> path;
        std::unordered_set<const NodeEntry*> on_path;
        const auto enter = [&](const Query& query) {
            if (!query.node || pictures.contains(query))
                return;
            const std::string& name = query.node->first;
            if (!on_path.insert(query.node).second)
                throw NodeError(name, "it is its own input, through a cycle of nodes");
            check_room_for_picture(name, pictures.size());
            path.push_back(at_node(name, [&] { return begin(query); }));
        };
        for (enter(goal); !path.empty();) {
            Visit& visit = path.back();
            if (visit.ready < visit.inputs.size()) {
                enter(Query(visit.inputs[visit.ready++]));
                continue;
            }
            pictures.emplace(visit.query, at_node(visit.query.node->first, [&] { return finish(visit); }));
            on_path.erase(visit.query.node);
            path.pop_back();
        }
        return pictures.at(goal);
    }
};

Evaluator::Evaluator(const Graph& graph, const Library& library, double scale)
    : state_(new State{{graph, library}, scale})
{
}

Evaluator::~Evaluator() = default;

const Picture& Evaluator::picture(const std::string& node, double time)
{
    return state_->pull(state_->wire(node, time));
}

const Picture& Evaluator::input(const std::string& node, int index, double time)
{
    const Node& consumer = state_->find_node(node).second;
    return state_->pull(at_node(node, [&] { return state_->input(consumer, {index, time}); }));
}

void Evaluator::with_context(const std::string& node, double time,
                             const std::function<void(const NodeContext&)>& extend)
{
    static const OpDefinition no_definition;
    static const Node no_node;
    const auto found = state_->graph.nodes.find(node);
    const bool exists = found != state_->graph.nodes.end();
    at_node(node, [&] {
        const Parameters parameters = exists ? state_->parameters_of(node, time) : Parameters(no_definition);
        extend(state_->context(node, exists ? found->second : no_node, time, parameters, nullptr));
    });
}

const Project& Evaluator::project() const
{
    return state_->project;
}

StageGraph& Evaluator::stages()
{
    return state_->stages;
}

const std::vector<NodeWarning>& Evaluator::warnings() const
{
    return state_->warnings;
}

} // namespace pragmatte
