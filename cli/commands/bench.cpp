#include "cli/command.h"
#include "cli/shared/drag_timer.h"
#include "cli/shared/targets.h"
#include "cli/shared/timing.h"

#include <fmt/format.h>

namespace pragmatte {
namespace {

struct Timing {
    double median = 0;
    /// With evaluating, planning and launching.
    double wall = 0;
    std::int64_t kernels = 0;
    std::int64_t compiled = 0;
    std::vector<KernelReport> steps;
};

class Bench : public Command {
    std::string node_;
    std::string frame_;
    std::string drag_;
    int runs_ = 0;
    bool json_ = false;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        flags.declare_engine(options);
        options.option("--node", "NODE", node_, "Compute this node; by default the first Write's input");
        options.option("-F,--frame", "FRAME", frame_, "By default the project's first");
        options.option("--drag", "NODE.PARAM", drag_, "Change this each run, and time through to the viewer's image");
        options.option("--runs", "N", runs_, "By default from 5 to 100, as many as fit in two seconds", 1);
        options.flag("--json", json_, "Print JSON");
    }

    ExitStatus run() override
    {
        const Library library = flags.open_library();
        const Graph graph = flags.open_graph(library);
        const auto device = flags.open_device();
        Renderer renderer(*device, flags.memory);
        const std::string node = node_or_first_write(graph, library, node_);
        const int frame = single_frame(frame_, read_project(graph));

        if (drag_.empty()) {
            print(*device, time_node(graph, library, renderer, node, frame));
        } else {
            DragTimer drag(graph, library, renderer, {.node = node, .time = double(frame)}, drag_, flags.fusion());
            print(*device, time_runs(*device, [&] { return drag.step(); }));
        }
        return ExitStatus::Success;
    }

    Timing time_runs(Device& device, const std::function<double()>& measure) const
    {
        measure();
        const DeviceCounters before = device.counters();
        measure();
        const std::int64_t kernels = device.counters().kernels_launched - before.kernels_launched;
        const double median = median_of_runs(measure, runs_);
        return {median, median, kernels, device.counters().kernels_compiled - before.kernels_compiled};
    }

    Timing time_node(const Graph& graph, const Library& library, Renderer& renderer, const std::string& node,
                     int frame) const
    {
        Evaluator evaluator(graph, library);
        const std::vector<RenderTarget> targets = targets_of(evaluator, node, frame);
        std::vector<KernelReport> steps;
        Timing timing = time_runs(renderer.device(), [&] {
            steps = time_kernels(renderer, evaluator.stages(), targets, flags.fusion());
            return total_milliseconds(steps);
        });
        timing.steps = steps;

        const auto whole_frame = [&] {
            Evaluator fresh(graph, library);
            const std::vector<RenderTarget> outputs = targets_of(fresh, node, frame);
            renderer.render(fresh.stages(), outputs, {.fusion = flags.fusion(), .keep = Keep::Sources});
        };
        timing.wall = median_of_runs([&] { return wall_milliseconds(whole_frame); }, runs_);
        return timing;
    }

    void print(const Device& device, const Timing& timing) const
    {
        if (json_) {
            fmt::print("{}\n", to_json(Value::Object{{"device", device.name()},
                                                     {"median_ms", timing.median},
                                                     {"wall_ms", timing.wall},
                                                     {"kernels", double(timing.kernels)},
                                                     {"compiled_during_runs", double(timing.compiled)}}));
            return;
        }
        for (const KernelReport& step : timing.steps)
            fmt::print("{:10.3f} ms  {}: {}\n", 1000 * step.seconds, step.kind, fmt::join(step.nodes, ", "));
        fmt::print("{:10.3f} ms  median on {}; kernels: {}, compiled during the runs: {}\n", timing.median,
                   device.name(), timing.kernels, timing.compiled);
        if (drag_.empty())
            fmt::print("{:10.3f} ms  with evaluating, planning and launching\n", timing.wall);
    }
};

const bool registered = register_command<Bench>("bench", "Time a node, or a slider drag");

} // namespace
} // namespace pragmatte
