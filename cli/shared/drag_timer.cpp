#include "cli/shared/drag_timer.h"

#include "cli/shared/timing.h"
#include "host/core/base/error.h"
#include "host/graph/resolver.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

namespace pragmatte {

DragTimer::DragTimer(Graph graph, const Library& library, Renderer& renderer, ViewRequest request,
                     const std::string& parameter, Fusion fusion)
    : graph_(std::move(graph)), library_(library), renderer_(renderer), request_(std::move(request)), fusion_(fusion)
{
    const std::size_t dot = parameter.find('.');
    if (dot == std::string::npos)
        throw Error(fmt::format("cannot drag \"{}\": name a parameter as NODE.PARAM", parameter));
    node_ = parameter.substr(0, dot);
    parameter_ = parameter.substr(dot + 1);
    request_.quality = Quality::Draft;

    const Parameters values = ParameterResolver(graph_, library).resolve(node_, request_.time);
    std::vector<std::string> draggable;
    for (const ParameterDefinition& candidate : values.definition().parameters) {
        if (candidate.type > ValueType::Int || !candidate.choices.empty())
            continue;
        draggable.push_back(candidate.name);
        if (candidate.name != parameter_)
            continue;
        const auto numbers = values.numbers(parameter_);
        numbers_.assign(numbers.begin(), numbers.end());
        const bool at_top = candidate.range && numbers_.front() >= candidate.range->high;
        increment_ = (candidate.type == ValueType::Int ? 1 : 0.001) * (at_top ? -1 : 1);
    }
    if (numbers_.empty())
        throw NodeError(node_,
                        fmt::format("no number \"{}\" to drag{}", parameter_, did_you_mean(parameter_, draggable)));
}

double DragTimer::step()
{
    Value::Array nudged;
    for (double& number : numbers_)
        nudged.emplace_back(number += increment_);
    graph_.nodes.at(node_).params.set(parameter_, nudged.size() == 1 ? nudged.front() : Value(nudged));
    return wall_milliseconds([&] {
        const View view =
            render_view(graph_, library_, renderer_, request_,
                        {.fusion = fusion_, .keep = Keep::Drafts, .time = request_.time, .whole_sources = true});
        if (view.pixels.buffer)
            view.pixels.buffer->on_host(Access::Read);
    });
}

} // namespace pragmatte
