#include "cli/command.h"
#include "cli/shared/targets.h"
#include "host/batch/write_output.h"
#include "host/engine/codegen/fused_kernel.h"
#include "host/engine/execute/execution.h"

#include <fmt/format.h>

namespace pragmatte {
namespace {

std::string describe(const Stage& result, const Box& region, DeviceKind device)
{
    const std::string values =
        result.kind == ResultKind::Bytes ? "bytes" : fmt::format("{} × {}", result.components, to_string(result.type));
    const Task* task = std::get_if<Task>(&result.work);
    return fmt::format("{} over {}{}", values, to_string(region),
                       task && task->remark ? ", " + task->remark(device) : "");
}

class ShowPlan : public Command {
    std::string node_;
    std::string frame_;
    bool source_ = false;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        flags.declare_engine(options);
        options.option("--node", "NODE", node_, "Plan this node; by default all Writes");
        options.option("-F,--frame", "FRAME", frame_, "By default the project's first");
        options.flag("--source", source_, "Print the generated code too");
    }

    ExitStatus run() override
    {
        const Library library = flags.open_library();
        const Graph graph = flags.open_graph(library);
        Evaluator evaluator(graph, library);
        const int frame = single_frame(frame_, evaluator.project());

        std::vector<std::string> nodes = node_.empty() ? active_writes(graph, library) : std::vector<std::string>();
        if (nodes.empty())
            nodes = {node_or_first_write(graph, library, node_)};
        const DeviceKind device = planned_device();
        std::vector<RenderTarget> targets;
        for (const std::string& node : nodes)
            for (const RenderTarget& target : targets_of(evaluator, node, frame, device))
                targets.push_back(target);
        print(evaluator.stages(), targets, device);
        return ExitStatus::Success;
    }

    /// A machine without a GPU can still show the plan for one.
    DeviceKind planned_device() const
    {
        return !source_ && flags.device.starts_with("cuda") ? DeviceKind::Cuda : flags.open_device()->kind();
    }

    void print(const StageGraph& stages, std::span<const RenderTarget> targets, DeviceKind device) const
    {
        const Partition partition = flags.no_fuse ? Partition::ByNode : Partition::Fused;
        const Plan plan = plan_for(stages, targets, partition, device);
        const std::vector<Box> regions = schedule(stages, plan, targets, false).regions;
        // With the source in it, the whole output compiles as it stands.
        const std::string_view margin = source_ ? "// " : "";

        int kernels = 0;
        for (const Step& step : plan) {
            const Stage& result = stages[step.result()];
            const bool is_kernel = std::holds_alternative<Call>(result.work);
            const std::string title = is_kernel ? fmt::format("kernel {}", ++kernels) : kind_of(step, stages);
            fmt::print("{}{}: {}\n{}    {}\n", margin, title, fmt::join(nodes_of(step, stages), ", "), margin,
                       describe(result, regions[step.result()], device));
            if (is_kernel && source_)
                fmt::print("{}\n", generated_source(stages, step, device, partition));
        }
        const std::size_t others = plan.size() - kernels;
        fmt::print("{}{} kernel{}, {} other step{}\n", margin, kernels, kernels == 1 ? "" : "s", others,
                   others == 1 ? "" : "s");
    }
};

const bool registered = register_command<ShowPlan>("plan", "Show which nodes fuse into which kernels");

} // namespace
} // namespace pragmatte
