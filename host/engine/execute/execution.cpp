#include "host/engine/execute/execution.h"

#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "host/graph/operator.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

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
    } catch (const OutOfMemory& failure) {
        throw OutOfMemory(fmt::format("node \"{}\": {}", stages[step.result()].node, failure.what()));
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
      own_queue_(options.queue ? nullptr : resources.device.lease_queue()),
      queue_(options.queue ? *options.queue : *own_queue_), plan_(plan_for(stages, targets, partition)),
      results_(stages.size())
{
    for (const Step& step : plan_)
        results_[step.result()] = {{}, stages[step.result()].type, stages[step.result()].components, nullptr};
    const auto is_cached = [this](const Step& step, const Box& region) {
        const auto cached = resources_.cache.find(cache_key(step), region);
        if (cached)
            results_[step.result()] = borrowed_.emplace_back(*cached).raster;
        return cached.has_value();
    };
    schedule_ = schedule(stages, plan_, targets, options.whole_sources, is_cached, options.computed_whole);
    for (const ScheduledStep& scheduled : schedule_.steps)
        if (std::holds_alternative<Call>(stages[scheduled.step->result()].work))
            kernels_.emplace(scheduled.step->result(),
                             Kernel{generate_kernel(stages, *scheduled.step, schedule_.regions, resources.device.kind(),
                                                    partition)});
}

Execution::~Execution()
{
    try {
        if (!under_way_.empty())
            queue_.synchronize();
    } catch (const DeviceError&) {
        // The render has failed already.
    }
}

std::vector<Program> Execution::programs_of(const Step& step) const
{
    if (const Task* task = std::get_if<Task>(&stages_[step.result()].work))
        return task->programs ? task->programs(resources_.device.kind()) : std::vector<Program>{};
    return {kernels_.at(step.result()).generated.program};
}

std::vector<Program> Execution::missing_programs() const
{
    std::vector<Program> missing;
    for (const ScheduledStep& scheduled : schedule_.steps)
        for (Program& program : programs_of(*scheduled.step))
            if (!resources_.device.is_loaded(program))
                missing.push_back(std::move(program));
    return missing;
}

std::vector<Raster> Execution::run()
{
    for (const CachedResult& result : borrowed_)
        queue_.follow(*result.ready);
    Steps left = schedule_.steps;
    for (Steps uncompiled = left; !left.empty(); uncompiled = {}) {
        options_.cancellation.check();
        Steps done = leading_sources(left);
        load_side_by_side(done, uncompiled);
        if (done.empty()) {
            done = first_run(left);
            compute(done);
        }
        for (const ScheduledStep& scheduled : done) {
            keep(*scheduled.step);
            for (const StageId released : scheduled.released)
                results_[released] = {};
        }
        left = left.subspan(done.size());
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

/// The steps at the start that are computed at once: a kernel, or the outputs of a task.
Execution::Steps Execution::first_run(Steps steps) const
{
    const auto task_of = [&](const ScheduledStep& scheduled) { return stages_.first_output(scheduled.step->result()); };
    return {steps.begin(),
            std::ranges::find_if(steps, [&](const auto& other) { return task_of(other) != task_of(steps[0]); })};
}

Execution::Steps Execution::leading_sources(Steps steps) const
{
    return {steps.begin(),
            std::ranges::find_if(steps, [&](const auto& other) { return !is_source(stages_[other.step->result()]); })};
}

/// Runs the sources, while the programs of `compiled` compile.
void Execution::load_side_by_side(Steps sources, Steps compiled)
{
    std::vector<std::function<void()>> jobs;
    std::set<Hash> met;
    for (const ScheduledStep& scheduled : compiled)
        for (Program& program : programs_of(*scheduled.step))
            if (!resources_.device.is_loaded(program) && met.insert(program.key).second)
                jobs.emplace_back([this, step = scheduled.step, program = std::move(program)] {
                    at_step(*step, stages_, [&] { resources_.device.load(program); });
                });
    while (!sources.empty()) {
        const Steps run = first_run(sources);
        sources = sources.subspan(run.size());
        under_way_.push_back(run[0].step);
        jobs.emplace_back([this, run] {
            launch(run);
            for (const ScheduledStep& scheduled : run)
                if (const auto& buffer = results_[scheduled.step->result()].buffer)
                    buffer->move_to_device();
        });
    }
    if (jobs.empty())
        return;
    parallel_for(jobs.size(), [&](std::size_t begin, std::size_t end) {
        for (const auto& job : std::span(jobs).subspan(begin, end - begin)) {
            options_.cancellation.check();
            job();
        }
    });
}

void Execution::compute(Steps run)
{
    const Step& step = *run[0].step;
    const Box& region = schedule_.regions[step.result()];
    if (options_.draft_time)
        resources_.cache.forget_draft(role(step), *options_.draft_time);
    if (const auto input = aliased_input(step, stages_, region); input && results_[*input].box == region) {
        results_[step.result()] = results_[*input];
        return;
    }

    const Task* task = std::get_if<Task>(&stages_[step.result()].work);
    if (!task) {
        Kernel& kernel = kernels_.at(step.result());
        at_step(step, stages_, [&] { kernel.module = resources_.device.load(kernel.generated.program); });
    }
    const bool alone = options_.report || (task && task->may_fault);
    if (alone)
        wait_for_device();
    under_way_.push_back(&step);
    try {
        if (options_.report)
            options_.report->push_back(
                {kind_of(step, stages_), nodes_of(step, stages_), queue_.time([&] { launch(run); })});
        else
            launch(run);
    } catch (const OutOfMemory&) {
        throw;
    } catch (const DeviceError& failure) {
        throw DeviceError(fmt::format("{}: {}", name_nodes(under_way_, stages_), failure.what()));
    }
    if (alone)
        wait_for_device();
}

void Execution::launch(Steps run)
{
    const Step& step = *run[0].step;
    at_step(step, stages_, [&] {
        if (std::holds_alternative<Task>(stages_[step.result()].work))
            return run_task(run);
        results_[step.result()] = allocate(step.result());
        Kernel& kernel = kernels_.at(step.result());
        const auto arguments = kernel.generated.arguments.bind([&](StageId id) {
            const Access access = id == step.result() ? Access::Overwrite : Access::Read;
            return id == no_stage ? RasterArgument{} : results_[id].argument(access);
        });
        kernel.generated.shape.cancellation = &options_.cancellation;
        queue_.launch(*kernel.module, kernel.generated.shape, arguments);
    });
}

void Execution::run_task(Steps run)
{
    const StageId first = stages_.first_output(run[0].step->result());
    const Task& task = std::get<Task>(stages_[first].work);
    std::vector<Raster> inputs;
    inputs.reserve(task.inputs.size());
    for (const TaskInput& input : task.inputs)
        inputs.push_back(input.stage == no_stage ? Raster{} : results_[input.stage]);
    std::vector<Raster> outputs(task.output_count);
    for (const ScheduledStep& scheduled : run)
        outputs[scheduled.step->result() - first] = allocate(scheduled.step->result());
    task.run({queue_, inputs, outputs, outputs.front(), options_.cancellation});
    for (const ScheduledStep& scheduled : run)
        results_[scheduled.step->result()] = outputs[scheduled.step->result() - first];
}

void Execution::keep(const Step& step)
{
    const Stage& stage = stages_[step.result()];
    const bool is_needed_again = options_.needed_again && options_.needed_again(step.result());
    if (!is_needed_again && options_.keep != Keep::Everything && (options_.keep != Keep::Sources || !is_source(stage)))
        return;
    // Every frame of a file is worth keeping, but other results change with their parameters.
    const bool has_versions = !is_needed_again && (!is_source(stage) || stage.kind == ResultKind::Table);
    resources_.cache.store(cache_key(step), {results_[step.result()], queue_.record()},
                           has_versions ? std::optional(role(step)) : std::nullopt,
                           is_source(stage) ? std::nullopt : options_.draft_time);
}

/// A fault on a GPU only shows once something waits, so this is where it gets the names of its nodes.
void Execution::wait_for_device()
{
    if (under_way_.empty())
        return;
    try {
        queue_.synchronize();
    } catch (const DeviceError& failure) {
        throw DeviceError(fmt::format("{}: {}", name_nodes(under_way_, stages_), failure.what()));
    }
    under_way_.clear();
}

Raster Execution::allocate(StageId id) const
{
    Raster raster = Raster::allocate(queue_, schedule_.regions[id], stages_[id].type, stages_[id].components);
    resources_.cache.make_room(resources_.device, raster.bytes(), resources_.memory_budget);
    return raster;
}

} // namespace pragmatte
