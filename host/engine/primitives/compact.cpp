// compact(image). The host never waits for the count, so the table has room for every pixel, and only its start is
// written.
#include "host/engine/primitives/reductions.h"

#include <algorithm>

namespace pragmatte::primitives {
namespace {

void compact(const TaskContext& context, const Source& source, const Box& area)
{
    const Kernels kernels(context, "compact");
    Buffer rows(context.queue, sizeof(int) * std::max(area.height(), 1));
    const CompactArguments arguments{source, area, rows.on_device(Access::Overwrite),
                                     context.output.argument(Access::Overwrite).pixels};
    kernels.launch({"count_points", {area.height(), 1}, {compact_threads, 1}}, arguments);
    kernels.launch({"scan_rows", {1, 1}, {compact_threads, 1}}, arguments);
    kernels.launch({"write_points", {area.height(), 1}, {compact_threads, 1}}, arguments);
}

const bool registered = register_primitive("compact", add_compact);

} // namespace

StageId add_compact(StageGraph& stages, const PrimitiveCall& call)
{
    constexpr int floats_in_point = sizeof(Point) / sizeof(float);
    constexpr int points_in_row = 1024;
    const Box area = reduced_area(call.images[0]);
    const Box table{0, 0, points_in_row * floats_in_point, static_cast<int>(area.area() / points_in_row + 1)};
    const auto run = [area](const TaskContext& context, const Source& source) { compact(context, source, area); };
    return add_reduction(stages, call, "compact", "compact", {}, table, run);
}

} // namespace pragmatte::primitives
