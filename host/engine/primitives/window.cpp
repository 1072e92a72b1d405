// box, dilate and erode(image, radius): the mean, maximum and minimum of a rectangle, one axis after the other.
// With a fraction in the radius, the pixels just beyond it count in part. A negative radius turns dilate into
// erode, and erode into dilate.
#include "host/engine/primitives/kernels.h"

#include <algorithm>
#include <cmath>

namespace pragmatte::primitives {
namespace {

Window window_of(Reduction reduction, double radius)
{
    if (radius < 0 && reduction != Reduction::Mean)
        return window_of(reduction == Reduction::Maximum ? Reduction::Minimum : Reduction::Maximum, -radius);
    const double whole = std::floor(std::max(radius, 0.0));
    return {reduction, static_cast<int>(whole), static_cast<float>(std::max(radius - whole, 0.0))};
}

int reach_of(const Window& window)
{
    return window.radius + (window.fraction > 0 ? 1 : 0);
}

/// Such a window takes one pass, where others take one for each axis.
bool is_short(const Window& horizontal, const Window& vertical)
{
    return std::max(reach_of(horizontal), reach_of(vertical)) <= short_window_reach;
}

Launch shape_on_gpu(const SlideArguments& slide)
{
    const Box& box = slide.target.box;
    if (slide.vertical)
        return in_pieces({"slide_columns", {ceil_divide(box.width(), 64), slide.segments}, {64, 1}});
    if (const int reach = reach_of(slide.window); reach <= shared_slide_reach)
        return {"slide_shared_rows",
                {box.height(), ceil_divide(box.width(), shared_slide_columns)},
                {128, 1},
                sizeof(float) * 4 * 2 * (shared_slide_columns + reach)};
    return in_pieces({"slide_rows", {ceil_divide(slide.segments, 2), ceil_divide(box.height(), 32)}, {2, 32}});
}

Launch shape_on_cpu(const SlideArguments& slide)
{
    const int along = ceil_divide(slide.segments, slide.block_segments);
    if (slide.vertical)
        return {"slide_columns", {ceil_divide(slide.target.box.width(), slide_block_columns), along}};
    return {"slide_rows", {along, ceil_divide(slide.target.box.height(), slide_block_rows)}};
}

void slide(const Kernels& kernels, const Input& input, const Raster& output, const Window& window, bool vertical)
{
    const int length = 2 * window.radius + 1;
    const int first_segment = ceil_divide((vertical ? output.box.y : output.box.x) - window.radius, length);
    const int last_segment = ceil_divide((vertical ? output.box.t : output.box.r) - 1 - window.radius, length);
    const SlideArguments arguments{.source = input.source(),
                                   .target = output.argument(Access::Overwrite),
                                   .window = window,
                                   .vertical = vertical,
                                   .first_segment = first_segment,
                                   .segments = last_segment - first_segment + 1,
                                   .block_segments = ceil_divide(vertical ? 64 : 4096, length)};
    kernels.launch(kernels.on_gpu() ? shape_on_gpu(arguments) : shape_on_cpu(arguments), arguments);
}

void reduce_pixels(const Kernels& kernels, const Input& input, const Raster& output, const Window& horizontal,
                   const Window& vertical)
{
    const int width = (kernels.on_gpu() ? filter_threads : widest_line) - ceil_divide(reach_of(horizontal), 4) * 8;
    const int height = kernels.on_gpu() ? filter_rows : 64;
    const ShortWindowArguments arguments{input.source(), output.argument(Access::Overwrite), width, height, horizontal,
                                         vertical};
    kernels.launch(in_pieces({"reduce_pixels", tiles(output.box, width, height), {filter_threads, 1}}), arguments);
}

void filter(const TaskContext& context, const Input& input, const Window& horizontal, const Window& vertical)
{
    const Kernels kernels(context, "window");
    if (is_short(horizontal, vertical))
        return reduce_pixels(kernels, input, context.output, horizontal, vertical);
    const Box& region = context.output.box;
    const Box wanted = grow(region, reach_of(horizontal), reach_of(vertical));
    const Box rows = intersect(input.edges.touched(wanted, input.box), input.raster.box);
    const Raster between =
        Raster::allocate(context.queue, rows.empty() ? Box{} : Box{region.x, rows.y, region.r, rows.t});
    slide(kernels, input, between, horizontal, false);
    slide(kernels, {between, input.box, input.edges}, context.output, vertical, true);
}

StageId add_window(StageGraph& stages, const PrimitiveCall& call, const char* name, Reduction reduction)
{
    const ImageOperand& image = call.images[0];
    const auto radius = pixel_size(call.values[0]);
    const Window horizontal = window_of(reduction, radius[0]);
    const Window vertical = window_of(reduction, radius[1]);
    const Task task{
        .name = name,
        .settings = Hasher().add(radius[0]).add(radius[1]).add(image.box).add(image.edges).finish(),
        .inputs = {filter_input(image, reach_of(horizontal), reach_of(vertical))},
        .run =
            [=, box = image.box, edges = image.edges](const TaskContext& context) {
                filter(context, {context.inputs[0], box, edges}, horizontal, vertical);
            },
        .programs = primitive_programs("window"),
        .scratch_bytes =
            [=, box = image.box](const Box& region, DeviceKind) {
                const Box rows = intersect(grow(region, 0, reach_of(vertical)), {region.x, box.y, region.r, box.t});
                return is_short(horizontal, vertical) ? 0 : static_cast<std::size_t>(rows.area()) * 4 * sizeof(float);
            }};
    // A minimum grows too, as negative values spread.
    return stages.add({call.node, filtered_box(image, reach_of(horizontal), reach_of(vertical)), task});
}

StageId add_box(StageGraph& stages, const PrimitiveCall& call)
{
    return add_window(stages, call, "box", Reduction::Mean);
}

StageId add_dilate(StageGraph& stages, const PrimitiveCall& call)
{
    return add_window(stages, call, "dilate", Reduction::Maximum);
}

StageId add_erode(StageGraph& stages, const PrimitiveCall& call)
{
    return add_window(stages, call, "erode", Reduction::Minimum);
}

const bool registered = register_primitive("box", add_box) && register_primitive("dilate", add_dilate) &&
                        register_primitive("erode", add_erode);

} // namespace
} // namespace pragmatte::primitives
