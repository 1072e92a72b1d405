#include "host/plan/schedule.h"

#include "host/stage/reads.h"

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

void mark_last_reads(std::vector<Run>& runs, std::span<const Demand> targets, int stage_count)
{
    std::vector<bool> read_later(stage_count);
    for (const Demand& target : targets)
        read_later[target.stage] = true;
    for (auto run = runs.rbegin(); run != runs.rend(); ++run)
        for (const StageId input : run->step->inputs)
            if (!read_later[input]) {
                read_later[input] = true;
                run->released.push_back(input);
            }
}

} // namespace

Schedule schedule(const StageGraph& stages, const Plan& plan, std::span<const Demand> targets, bool whole_sources,
                  const IsAtHand& is_at_hand, const std::function<bool(StageId)>& is_whole)
{
    Schedule result{.regions = std::vector<Box>(stages.size())};
    const auto demand = [&](StageId stage, const Box& region) {
        result.regions[stage] = unite(result.regions[stage], intersect(region, stages[stage].box));
    };
    for (const Demand& target : targets)
        demand(target.stage, target.region);

    for (auto step = plan.rbegin(); step != plan.rend(); ++step) {
        Box& region = result.regions[step->result()];
        if (region.empty() || (is_at_hand && is_at_hand(*step, region)))
            continue;
        const Stage& stage = stages[step->result()];
        region = is_whole && is_whole(step->result()) ? stage.box : widen(stage, region, whole_sources);
        for (auto id = step->stages.rbegin(); id != step->stages.rend(); ++id)
            for (const Read& read : reads_of(stages[*id], result.regions[*id]))
                demand(read.stage, read.region);
        result.runs.push_back({&*step});
    }

    std::ranges::reverse(result.runs);
    const auto after_sources = std::stable_partition(
        result.runs.begin(), result.runs.end(), [&](const Run& run) { return is_source(stages[run.step->result()]); });
    result.source_count = after_sources - result.runs.begin();
    mark_last_reads(result.runs, targets, stages.size());
    return result;
}

std::size_t peak_bytes(const StageGraph& stages, const Schedule& schedule)
{
    std::vector<std::size_t> sizes(stages.size());
    std::size_t held = 0;
    std::size_t peak = 0;
    for (const Run& run : schedule.runs) {
        const StageId id = run.step->result();
        sizes[id] = schedule.regions[id].area() * size_of(stages[id].type) * stages[id].components;
        held += sizes[id];
        // A primitive may hold an intermediate pass as large as its result.
        const bool has_scratch = std::holds_alternative<Task>(stages[id].work) && !is_source(stages[id]);
        peak = std::max(peak, held + (has_scratch ? sizes[id] : 0));
        for (const StageId released : run.released)
            held -= sizes[released];
    }
    return peak;
}

} // namespace pragmatte
