// box, dilate and erode(image, radius): the mean, maximum and minimum of a rectangle, along the rows and then along the
// columns. With a fraction in the radius, the pixels just beyond it count in part. A negative radius turns dilate into
// erode, and erode into dilate.
#include "host/primitives/kernels.h"

#include <algorithm>
#include <cmath>

namespace pragmatte::primitives {
namespace {

struct Window {
    Reduction reduction;
    double radius;

    double reach() const { return std::ceil(radius); }
};

Window window_of(Reduction reduction, double radius)
{
    if (radius >= 0 || reduction == Reduction::Mean)
        return {reduction, std::max(radius, 0.0)};
    return {reduction == Reduction::Maximum ? Reduction::Minimum : Reduction::Maximum, -radius};
}

Launch shape_on_gpu(const WindowArguments& window)
{
    constexpr int longest_single_pixel_radius = 5;
    const Box& box = window.target.box;
    if (window.radius <= longest_single_pixel_radius)
        return {"slide_pixels", tiles(box, 32, 8), {32, 8}};
    if (window.vertical)
        return {"slide_columns", {ceil_divide(box.width(), 64), window.segments}, {64, 1}};
    return {"slide_rows", {ceil_divide(window.segments, 2), ceil_divide(box.height(), 32)}, {2, 32}};
}

Launch shape_on_cpu(const WindowArguments& window)
{
    const int along = ceil_divide(window.segments, window.block_segments);
    if (window.vertical)
        return {"slide_columns", {ceil_divide(window.target.box.width(), window_block_columns), along}};
    return {"slide_rows", {along, ceil_divide(window.target.box.height(), window_block_rows)}};
}

void slide(const Kernels& kernels, const Input& input, const Raster& output, const Window& window, bool vertical)
{
    const int radius = static_cast<int>(window.radius);
    const int length = 2 * radius + 1;
    const int first_segment = ceil_divide((vertical ? output.box.y : output.box.x) - radius, length);
    const int last_segment = ceil_divide((vertical ? output.box.t : output.box.r) - 1 - radius, length);
    const WindowArguments arguments{.source = input.source(),
                                    .target = output.argument(Access::Overwrite),
                                    .reduction = window.reduction,
                                    .vertical = vertical,
                                    .radius = radius,
                                    .fraction = static_cast<float>(window.radius - radius),
                                    .first_segment = first_segment,
                                    .segments = last_segment - first_segment + 1,
                                    .block_segments = ceil_divide(vertical ? 64 : 4096, length)};
    kernels.launch(kernels.on_gpu() ? shape_on_gpu(arguments) : shape_on_cpu(arguments), arguments);
}

void filter(const TaskContext& context, const Input& input, const Window& horizontal, const Window& vertical)
{
    const Kernels kernels(context, "window");
    const Box& region = context.output.box;
    const Box wanted = grow(region, horizontal.reach(), vertical.reach());
    const Box rows = intersect(input.edges.touched(wanted, input.box), input.raster.box);
    const Raster between =
        Raster::allocate(context.device, rows.empty() ? Box{} : Box{region.x, rows.y, region.r, rows.t});
    slide(kernels, input, between, horizontal, false);
    slide(kernels, {between, input.box, input.edges}, context.output, vertical, true);
}

StageId add_window(StageGraph& stages, const PrimitiveCall& call, const char* name, Reduction reduction)
{
    const ImageOperand& image = call.images[0];
    const auto radius = pixel_size(call.values[0]);
    const Window horizontal = window_of(reduction, radius[0]);
    const Window vertical = window_of(reduction, radius[1]);
    const Task task{.name = name,
                    .settings = Hasher().add(radius[0]).add(radius[1]).add(image.box).add(image.edges).finish(),
                    .inputs = {filter_input(image, horizontal.reach(), vertical.reach())},
                    .run = [=, box = image.box, edges = image.edges](const TaskContext& context) {
                        filter(context, {context.inputs[0], box, edges}, horizontal, vertical);
                    }};
    // A minimum grows too, as negative values spread.
    return stages.add({call.node, filtered_box(image, horizontal.reach(), vertical.reach()), task});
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
