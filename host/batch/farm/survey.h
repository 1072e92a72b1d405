// Every program that a render of a graph will load, wherever it runs and however it is cut into tasks.
#pragma once

#include "host/batch/farm/farm_plan.h"
#include "host/engine/execute/program_list.h"

#include <span>
#include <string>
#include <vector>

namespace pragmatte {

struct Survey {
    /// Of a Write, a frame and a list each.
    int evaluated = 0;
    int failed = 0;
    /// Why the first of them could not be evaluated, with its frame.
    std::string first_failure;
};

/// Adds the programs of the request's Writes and frames to each list. It reads the headers of the graph's files. Where
/// a Write reads what an earlier one has yet to make, a black frame in a temporary folder stands in for that.
/// Throws Error for whatever `render` would refuse.
Survey survey_programs(const Graph& graph, const Library& library, const FarmRequest& request,
                       std::span<ProgramList> lists);

} // namespace pragmatte
