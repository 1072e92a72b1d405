// What one render must do: demand flows up from the targets, and stops at results that are already there.
#pragma once

#include "host/plan/plan.h"

#include <functional>
#include <span>
#include <vector>

namespace pragmatte {

struct Demand {
    StageId stage = no_stage;
    Box region = Box::everything();
};

struct Run {
    const Step* step = nullptr;
    /// The results that no later run reads.
    std::vector<StageId> released;
};

struct Schedule {
    /// In order, with the sources first.
    std::vector<Run> runs;
    std::size_t source_count = 0;
    /// By stage: the part that is needed, within its box.
    std::vector<Box> regions;
};

/// Says whether a step's result is at hand for a region, so that the step need not run.
using IsAtHand = std::function<bool(const Step& step, const Box& region)>;

/// The plan must outlive the schedule. The results that `is_whole` picks are computed over their whole box.
Schedule schedule(const StageGraph& stages, const Plan& plan, std::span<const Demand> targets, bool whole_sources,
                  const IsAtHand& is_at_hand = {}, const std::function<bool(StageId)>& is_whole = {});

/// The most bytes that the runs' results take at one time.
std::size_t peak_bytes(const StageGraph& stages, const Schedule& schedule);

} // namespace pragmatte
