// Whether time stays in proportion: to the pixels from HD to 8K, and to the nodes from 100 to 10,000.
#include "bench/harness.h"
#include "cli/shared/timing.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/engine/execute/execution.h"
#include "host/graph/graph_file.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace pragmatte::bench {
namespace {

/// A node of each kind: point, filter, geometry and merge.
Graph small_comp(const Bench& bench, const Format& format)
{
    Graph graph = parse_graph(R"({"pragmatte": 1, "nodes": {
        "plate": {"op": "read"},
        "grade": {"op": "grade", "inputs": ["plate"], "params": {"gamma": 1.2}},
        "blur": {"op": "blur", "inputs": ["grade"], "params": {"size": 10}},
        "warp": {"op": "transform", "inputs": ["blur"], "params": {"rotate": 12, "scale": 1.08}},
        "out": {"op": "merge", "inputs": ["plate", "warp"], "params": {"mix": 0.5}}}})");
    graph.nodes.at("plate").params.set("file", bench.plate(0, PixelType::Half, format));
    graph.nodes.at("warp").params.set("center", Value::Array{format.width / 2, format.height / 2});
    return graph;
}

double mean_green(const Raster& picture)
{
    constexpr int steps = 256;
    double sum = 0;
    for (int row = 0; row < steps; ++row)
        for (int column = 0; column < steps; ++column)
            sum += picture.at(column * picture.box.width() / steps, row * picture.box.height() / steps)[1];
    return sum / (steps * steps);
}

void time_pixels(const Bench& bench)
{
    const std::pair<std::string, Format> sizes[] = {{"HD", hd_format}, {"4K", frame_format}, {"8K", {7680, 4320}}};
    std::vector<Rival> smallest;
    double smallest_mean = 0;
    for (const auto& [name, format] : sizes) {
        Job job(bench, small_comp(bench, format), "out", PixelType::Half);
        const double mean = mean_green(job.run());
        require(smallest.empty() || std::abs(mean - smallest_mean) < 0.02 * mean, "the picture is alike at every size");
        const double milliseconds = job.time() * 1e7 / double(format.box().area());
        report(bench, fmt::format("scaling, 10M pixels of {}", name), milliseconds, smallest);
        if (smallest.empty()) {
            smallest = {{name, milliseconds}};
            smallest_mean = mean;
        }
    }
}

/// Builds graphs whose nodes all differ, so that none can stand in for another.
class Growth {
public:
    std::string add(const std::string& op, const std::vector<std::string>& inputs, const std::string& parameter)
    {
        last = fmt::format("{}{}", op, graph.nodes.size());
        const double number = 0.5 + 1e-5 * double(graph.nodes.size());
        graph.nodes[last] = {.op = op, .inputs = inputs, .params = Value::Object{{parameter, number}}};
        return last;
    }

    Graph graph;
    std::string last;
};

void add_grade(Growth& growth)
{
    growth.add("grade", {growth.last}, "gamma");
}

void add_layer(Growth& growth)
{
    const std::string background = growth.last;
    growth.add("constant", {}, "color");
    add_grade(growth);
    growth.add("transform", {growth.last}, "rotate");
    growth.add("blur", {growth.last}, "size");
    growth.add("merge", {background, growth.last}, "mix");
}

/// All that comes before the first kernel is loaded: evaluating, fusing, scheduling and generating.
double planning_milliseconds(const Bench& bench, const Growth& growth)
{
    Evaluator checked(growth.graph, bench.library);
    const RenderTarget whole{checked.picture(growth.last, 1).channel("R").stage};
    std::set<std::string> planned;
    for (const Step& step : plan_for(checked.stages(), {&whole, 1}, Partition::Fused))
        for (const std::string& node : nodes_of(step, checked.stages()))
            planned.insert(node);
    require(planned.size() == growth.graph.nodes.size(), "the plan has every node");

    ResultCache cache(0);
    const RenderOptions options;
    const auto plan = [&] {
        Evaluator evaluator(growth.graph, bench.library);
        const Picture& picture = evaluator.picture(growth.last, 1);
        const RenderTarget target{picture.channel("R").stage, picture.format.box()};
        const Execution execution({bench.device, cache, bench.device.total_memory()}, evaluator.stages(), {&target, 1},
                                  options, Partition::Fused);
    };
    return median_of_runs([&] { return wall_milliseconds(plan); });
}

void time_planning(const Bench& bench, std::string_view shape, void (*grow)(Growth&))
{
    Growth growth;
    growth.add("constant", {}, "color");
    std::vector<Rival> smallest;
    for (const std::size_t nodes : {100, 1000, 10000}) {
        while (growth.graph.nodes.size() < nodes)
            grow(growth);
        const double milliseconds = planning_milliseconds(bench, growth) * 100 / double(growth.graph.nodes.size());
        report(bench, fmt::format("planning, 100 of {} {}", nodes, shape), milliseconds, smallest);
        if (smallest.empty())
            smallest = {{fmt::format("{} nodes", nodes), milliseconds}};
    }
}

void run(const Bench& bench)
{
    time_pixels(bench);
    time_planning(bench, "in a chain", add_grade);
    time_planning(bench, "in layers", add_layer);
}

const bool registered = register_workload("scaling", run);

} // namespace
} // namespace pragmatte::bench
