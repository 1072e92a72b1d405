#include "host/engine/plan/schedule.h"

#include "host/engine/stage/dependencies.h"

#include <algorithm>

namespace pragmatte {
namespace {

bool is_source(const Stage& stage)
{
    const Task* task = std::get_if<Task>(&stage.work);
    return task && task->is_source;
}

/// What a stage computes when it is asked for a region of its box.
Box widen(const Stage& stage, const Box& region, bool whole_sources)
{
    const Task* task = std::get_if<Task>(&stage.work);
    if (!task)
        return region;
    if (task->extent == Extent::Whole || (task->is_source && whole_sources))
        return stage.box;
    return task->extent == Extent::Rows ? Box{stage.box.x, region.y, stage.box.r, region.t} : region;
}

void mark_last_reads(std::vector<ScheduledStep>& steps, std::span<const Demand> targets, int stage_count)
{
    std::vector<bool> read_later(stage_count);
    for (const Demand& target : targets)
        read_later[target.stage] = true;
    for (auto scheduled = steps.rbegin(); scheduled != steps.rend(); ++scheduled)
        for (const StageId input : scheduled->step->inputs)
            if (!read_later[input]) {
                read_later[input] = true;
                scheduled->released.push_back(input);
            }
}

} // namespace

Schedule schedule(const StageGraph& stages, const Plan& plan, std::span<const Demand> targets, bool whole_sources,
                  const IsCached& is_cached, const std::function<bool(StageId)>& is_whole)
{
    Schedule result{.regions = std::vector<Box>(stages.size())};
    const auto demand = [&](StageId stage, const Box& region) {
        result.regions[stage] = unite(result.regions[stage], intersect(region, stages[stage].box));
    };
    for (const Demand& target : targets)
        demand(target.stage, target.region);

    for (auto step = plan.rbegin(); step != plan.rend(); ++step) {
        Box& region = result.regions[step->result()];
        if (region.empty() || (is_cached && is_cached(*step, region)))
            continue;
        const Stage& stage = stages[step->result()];
        region = is_whole && is_whole(step->result()) ? stage.box : widen(stage, region, whole_sources);
        for (auto id = step->stages.rbegin(); id != step->stages.rend(); ++id)
            for (const Dependency& read : dependencies_of(stages[*id], result.regions[*id]))
                demand(read.stage, read.region);
        result.steps.push_back({&*step});
    }

    std::ranges::reverse(result.steps);
    const auto after_sources =
        std::stable_partition(result.steps.begin(), result.steps.end(), [&](const ScheduledStep& scheduled) {
            return is_source(stages[scheduled.step->result()]);
        });
    result.source_count = after_sources - result.steps.begin();
    mark_last_reads(result.steps, targets, stages.size());
    return result;
}

std::size_t peak_bytes(const StageGraph& stages, const Schedule& schedule)
{
    std::vector<std::size_t> sizes(stages.size());
    std::size_t held = 0;
    std::size_t peak = 0;
    for (const ScheduledStep& scheduled : schedule.steps) {
        const StageId id = scheduled.step->result();
        sizes[id] = schedule.regions[id].area() * size_of(stages[id].type) * stages[id].components;
        held += sizes[id];
        // A primitive may hold an intermediate pass as large as its result.
        const bool has_scratch = std::holds_alternative<Task>(stages[id].work) && !is_source(stages[id]);
        peak = std::max(peak, held + (has_scratch ? sizes[id] : 0));
        for (const StageId released : scheduled.released)
            held -= sizes[released];
    }
    return peak;
}

} // namespace pragmatte
