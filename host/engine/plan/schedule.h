// What one render must do: demand flows up from the targets, and stops at results that are already there.
#pragma once

#include "host/engine/plan/plan.h"

#include <functional>
#include <span>
#include <vector>

namespace pragmatte {

struct Demand {
    StageId stage = no_stage;
    Box region = Box::everything();
};

struct ScheduledStep {
    const Step* step = nullptr;
    /// The results that no later step reads.
    std::vector<StageId> released;
};

struct Schedule {
    /// In an order that holds few results at a time. The outputs of one task are neighbours, and so are the sources
    /// that load side by side.
    std::vector<ScheduledStep> steps;
    /// By stage: the part that is needed, within its box.
    std::vector<Box> regions;
};

/// Says whether a step's result is cached for a region, so that the step need not run.
using IsCached = std::function<bool(const Step& step, const Box& region)>;

/// The plan must outlive the schedule. The results that `is_whole` picks are computed over their whole box.
Schedule schedule(const StageGraph& stages, const Plan& plan, std::span<const Demand> targets, bool whole_sources,
                  const IsCached& is_cached = {}, const std::function<bool(StageId)>& is_whole = {});

/// The most bytes that the steps' results and scratch memory take at one time.
std::size_t peak_bytes(const StageGraph& stages, const Schedule& schedule, DeviceKind device);

} // namespace pragmatte
