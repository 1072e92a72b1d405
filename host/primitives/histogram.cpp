// histogram(image, bins, low, high). Counts are integers until the end, so they do not depend on the order of counting.
#include "host/primitives/reductions.h"

#include <algorithm>

namespace pragmatte::primitives {
namespace {

int bin_count(const PrimitiveCall& call)
{
    constexpr double most_bins = 65536;
    const double bins = call.values[0][0];
    return bins >= 1 ? static_cast<int>(std::min(bins, most_bins)) : 1;
}

void count(const TaskContext& context, HistogramArguments arguments)
{
    const Kernels kernels(context, "statistics");
    // Few blocks, because each adds all of its bins to the total.
    arguments.blocks = std::min(arguments.area.height(), kernels.on_gpu() ? 264 : 128);
    arguments.counts = context.output.argument(Access::Overwrite).pixels;
    context.device.fill_with_zeros(arguments.counts, context.output.bytes());
    const std::size_t shared_bytes = arguments.bins <= most_local_bins ? context.output.bytes() : 0;
    kernels.launch({"count_rows", {arguments.blocks, 1}, {histogram_threads, 1}, shared_bytes}, arguments);
}

void convert(const TaskContext& context)
{
    const int size = context.output.box.width();
    const HistogramArguments arguments{.bins = size / 4,
                                       .counts = context.inputs[0].argument(Access::Read).pixels,
                                       .table = context.output.argument(Access::Overwrite).pixels};
    Kernels(context, "statistics")
        .launch({"counts_to_floats", {ceil_divide(size, histogram_threads), 1}, {histogram_threads, 1}}, arguments);
}

StageId add_histogram(StageGraph& stages, const PrimitiveCall& call)
{
    const StageId counts = add_histogram_counts(stages, call);
    const Task task{.name = "histogram table", .inputs = {{counts, {}}}, .extent = Extent::Whole, .run = convert};
    return stages.add({call.node, stages[counts].box, task, PixelType::Float, 1});
}

const bool registered = register_primitive("histogram", add_histogram);

} // namespace

StageId add_histogram_counts(StageGraph& stages, const PrimitiveCall& call)
{
    const int bins = bin_count(call);
    const auto low = static_cast<float>(call.values[1][0]);
    const auto scale = static_cast<float>(bins / (call.values[2][0] - call.values[1][0]));
    const auto run = [=, area = reduced_area(call.images[0])](const TaskContext& context, const Source& source) {
        count(context, {.source = source, .area = area, .bins = bins, .low = low, .scale = scale});
    };
    return add_reduction(stages, call, "histogram", Hasher().add(low).add(scale), {0, 0, 4 * bins, 1}, run);
}

} // namespace pragmatte::primitives
