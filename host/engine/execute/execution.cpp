#include "host/engine/execute/execution.h"

#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "host/graph/operator.h"

#include <fmt/format.h>

#include <algorithm>

namespace pragmatte {
namespace {

/// The node to blame for a step's failure: the one whose file the message starts with, or else the last.
const std::string& culprit(const Step& step, const StageGraph& stages, std::string_view message)
{
    for (const StageId id : step.stages)
        if (const Call* call = std::get_if<Call>(&stages[id].work); call && call->op)
            for (const SourceFile& file : call->op->source.files)
                if (message.starts_with(file.path + ":"))
                    return stages[id].node;
    return stages[step.result()].node;
}

template <class Work>
void at_step(const Step& step, const StageGraph& stages, Work work)
{
    try {
        work();
    } catch (const NodeError&) {
        throw;
    } catch (const Error& problem) {
        throw NodeError(culprit(step, stages, problem.what()), problem.what());
    }
}

std::string name_nodes(std::span<const Step* const> steps, const StageGraph& stages)
{
    constexpr std::size_t most_named = 8;
    std::vector<std::string> nodes;
    for (auto step = steps.rbegin(); step != steps.rend() && nodes.size() <= most_named; ++step)
        for (const std::string& node : nodes_of(**step, stages))
            if (std::ranges::count(nodes, node) == 0)
                nodes.push_back(node);
    const bool more = nodes.size() > most_named;
    nodes.resize(std::min(nodes.size(), most_named));
    return fmt::format("node{} \"{}\"{}", nodes.size() == 1 ? "" : "s", fmt::join(nodes, "\", \""),
                       more ? " and more" : "");
}

} // namespace

Hash result_key(const Hash& stage, FloatMode mode)
{
    return Hasher().add(stage).add(mode).finish();
}

Plan plan_for(const StageGraph& stages, std::span<const RenderTarget> targets, Partition partition)
{
    std::vector<StageId> outputs;
    for (const RenderTarget& target : targets)
        outputs.push_back(target.stage);
    return fuse(stages, outputs, partition);
}

Execution::Execution(const Resources& resources, const StageGraph& stages, std::span<const RenderTarget> targets,
                     const RenderOptions& options, Partition partition)
    : resources_(resources), stages_(stages), targets_(targets), options_(options),
      plan_(plan_for(stages, targets, partition)), results_(stages.size())
{
    for (const Step& step : plan_)
        results_[step.result()] = {{}, stages[step.result()].type, stages[step.result()].components, nullptr};
    const auto is_cached = [this](const Step& step, const Box& region) {
        const auto cached = resources_.cache.find(cache_key(step), region);
        if (cached)
            results_[step.result()] = *cached;
        return cached.has_value();
    };
    schedule_ = schedule(stages, plan_, targets, options.whole_sources, is_cached, options.computed_whole);
    for (const ScheduledStep& scheduled : schedule_.steps)
        if (std::holds_alternative<Call>(stages[scheduled.step->result()].work))
            kernels_.emplace(scheduled.step->result(),
                             Kernel{generate_kernel(stages, *scheduled.step, schedule_.regions, resources.device.kind(),
                                                    partition)});
}

std::vector<Program> Execution::missing_programs() const
{
    std::vector<Program> missing;
    for (const auto& [result, kernel] : kernels_)
        if (!resources_.device.is_loaded(kernel.generated.program))
            missing.push_back(kernel.generated.program);
    return missing;
}

std::vector<Raster> Execution::run()
{
    prepare();
    for (const ScheduledStep& scheduled : std::span(schedule_.steps).subspan(schedule_.source_count)) {
        options_.cancellation.check();
        compute(*scheduled.step);
        for (const StageId released : scheduled.released)
            results_[released] = {};
    }
    wait_for_device();

    std::vector<Raster> rasters;
    rasters.reserve(targets_.size());
    for (const RenderTarget& target : targets_)
        rasters.push_back(results_[target.stage]);
    return rasters;
}

Hash Execution::cache_key(const Step& step) const
{
    return result_key(stages_[step.result()].hash, float_mode_of(step, stages_));
}

/// The same for the same step of the same graph, whatever its numbers.
Hash Execution::role(const Step& step) const
{
    return Hasher().add(stages_[step.result()].node).add(step.result()).finish();
}

bool Execution::is_needed_again(const Step& step) const
{
    return options_.needed_again && options_.needed_again(step.result());
}

/// Reads the sources and compiles the kernels, side by side.
void Execution::prepare()
{
    std::vector<std::vector<const Step*>> jobs;
    std::map<const SharedLoad*, std::size_t> job_of;
    for (std::size_t i = 0; i < schedule_.steps.size(); ++i) {
        const Step& step = *schedule_.steps[i].step;
        const auto kernel = kernels_.find(step.result());
        if (kernel != kernels_.end() && resources_.device.is_loaded(kernel->second.generated.program)) {
            load_kernel(step);
        } else if (kernel != kernels_.end() || i < schedule_.source_count) {
            const Task* task = std::get_if<Task>(&stages_[step.result()].work);
            const SharedLoad* shared = task ? task->shared_load.get() : nullptr;
            const std::size_t job = shared ? job_of.emplace(shared, jobs.size()).first->second : jobs.size();
            jobs.resize(std::max(jobs.size(), job + 1));
            jobs[job].push_back(&step);
        }
    }
    parallel_for(jobs.size(), [&](std::size_t begin, std::size_t end) {
        for (const std::vector<const Step*>& steps : std::span(jobs).subspan(begin, end - begin)) {
            options_.cancellation.check();
            kernels_.contains(steps.front()->result()) ? load_kernel(*steps.front()) : load_sources(steps);
        }
    });
}

void Execution::load_kernel(const Step& step)
{
    Kernel& kernel = kernels_.at(step.result());
    at_step(step, stages_, [&] { kernel.module = resources_.device.load(kernel.generated.program); });
}

void Execution::load_sources(std::span<const Step* const> steps)
{
    std::vector<std::pair<int, const Raster*>> outputs;
    for (const Step* step : steps) {
        results_[step->result()] = allocate(step->result());
        outputs.emplace_back(std::get<Task>(stages_[step->result()].work).member, &results_[step->result()]);
    }
    const Step& first = *steps.front();
    const auto& shared = std::get<Task>(stages_[first.result()].work).shared_load;
    at_step(first, stages_,
            [&] { shared ? (*shared)(outputs, options_.cancellation) : launch(first, results_[first.result()]); });
    for (const Step* step : steps)
        keep_source(*step);
}

void Execution::keep_source(const Step& step)
{
    const Raster& output = results_[step.result()];
    output.buffer->move_to_device();
    // Every frame of a file is worth keeping, but a table changes with its parameters.
    const bool is_table = output.box.height() == 1 && output.components == 1;
    if (is_needed_again(step))
        resources_.cache.store(cache_key(step), output, std::nullopt);
    else if (options_.keep != Keep::Nothing)
        resources_.cache.store(cache_key(step), output, is_table ? std::optional(role(step)) : std::nullopt);
}

void Execution::compute(const Step& step)
{
    const Box& region = schedule_.regions[step.result()];
    if (options_.draft_time)
        resources_.cache.forget_draft(role(step), *options_.draft_time);
    const auto input = aliased_input(step, stages_, region);
    const Raster output = input && results_[*input].box == region ? results_[*input] : run_on_device(step);
    results_[step.result()] = output;
    if (is_needed_again(step))
        resources_.cache.store(cache_key(step), output, std::nullopt);
    else if (options_.keep == Keep::Everything)
        resources_.cache.store(cache_key(step), output, role(step), options_.draft_time);
}

Raster Execution::run_on_device(const Step& step)
{
    const Task* task = std::get_if<Task>(&stages_[step.result()].work);
    const bool alone = options_.report || (task && task->may_fault);
    if (alone)
        wait_for_device();

    Raster output = allocate(step.result());
    under_way_.push_back(&step);
    const auto work = [&] { at_step(step, stages_, [&] { launch(step, output); }); };
    try {
        if (options_.report)
            options_.report->push_back({kind_of(step, stages_), nodes_of(step, stages_), resources_.device.time(work)});
        else
            work();
    } catch (const OutOfMemory& failure) {
        throw OutOfMemory(fmt::format("node \"{}\": {}", stages_[step.result()].node, failure.what()));
    } catch (const DeviceError& failure) {
        throw DeviceError(fmt::format("{}: {}", name_nodes(under_way_, stages_), failure.what()));
    }
    if (alone)
        wait_for_device();
    return output;
}

void Execution::launch(const Step& step, const Raster& output)
{
    if (const Task* task = std::get_if<Task>(&stages_[step.result()].work)) {
        std::vector<Raster> inputs;
        inputs.reserve(task->inputs.size());
        for (const TaskInput& input : task->inputs)
            inputs.push_back(input.stage == no_stage ? Raster{} : results_[input.stage]);
        task->run({resources_.device, inputs, output, options_.cancellation});
        return;
    }
    Kernel& kernel = kernels_.at(step.result());
    const auto arguments = kernel.generated.arguments.bind([&](StageId id) {
        if (id == step.result())
            return output.argument(Access::Overwrite);
        return id == no_stage ? RasterArgument{} : results_[id].argument(Access::Read);
    });
    kernel.generated.shape.cancellation = &options_.cancellation;
    resources_.device.launch(*kernel.module, kernel.generated.shape, arguments);
}

/// A fault on a GPU only shows once something waits, so this is where it gets the names of its nodes.
void Execution::wait_for_device()
{
    if (under_way_.empty())
        return;
    try {
        resources_.device.synchronize();
    } catch (const DeviceError& failure) {
        throw DeviceError(fmt::format("{}: {}", name_nodes(under_way_, stages_), failure.what()));
    }
    under_way_.clear();
}

Raster Execution::allocate(StageId id) const
{
    try {
        Raster raster =
            Raster::allocate(resources_.device, schedule_.regions[id], stages_[id].type, stages_[id].components);
        resources_.cache.make_room(resources_.device, raster.bytes(), resources_.memory_budget);
        return raster;
    } catch (const OutOfMemory& failure) {
        throw OutOfMemory(fmt::format("node \"{}\": {}", stages_[id].node, failure.what()));
    }
}

} // namespace pragmatte
