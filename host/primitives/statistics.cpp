// statistics(image): blocks tally rows, and one block then sums up the tallies.
#include "host/primitives/reductions.h"

#include <algorithm>

namespace pragmatte::primitives {
namespace {

/// The number of blocks decides the order of the sums, so it must not depend on the device.
int block_count(const Box& area)
{
    constexpr int most_blocks = 600;
    return ceil_divide(area.height(), std::max(ceil_divide(area.height(), most_blocks), 1));
}

void summarize(const TaskContext& context, const Source& source, const Box& area)
{
    const Kernels kernels(context, "statistics");
    const int blocks = block_count(area);
    Buffer tallies(context.device, 4 * sizeof(Tally) * std::max(blocks, 1));
    const StatisticsArguments arguments{source, area, blocks, tallies.on_device(Access::Overwrite),
                                        context.output.argument(Access::Overwrite).pixels};
    kernels.launch({"tally_rows", {blocks, 1}, {statistics_lanes, 1}}, arguments);
    kernels.launch({"summarize", {1, 1}, {statistics_lanes, 1}}, arguments);
}

const bool registered = register_primitive("statistics", add_statistics);

} // namespace

StageId add_statistics(StageGraph& stages, const PrimitiveCall& call)
{
    const auto run = [area = reduced_area(call.images[0])](const TaskContext& context, const Source& source) {
        summarize(context, source, area);
    };
    return add_reduction(stages, call, "statistics", {}, {0, 0, sizeof(Summary) / sizeof(float), 1}, run);
}

} // namespace pragmatte::primitives
