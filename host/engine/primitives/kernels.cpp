#include "host/engine/primitives/kernels.h"

#include "host/core/device/kernel_file.h"

#include <algorithm>
#include <cmath>

namespace pragmatte::primitives {
namespace {

Program program_of(const std::string& name, DeviceKind device)
{
    const std::string folder = device == DeviceKind::Cuda ? "cuda/kernels/" : "host/cpu/kernels/";
    return program_from_file(folder + name + ".cu", FloatMode::Deterministic);
}

} // namespace

std::function<std::vector<Program>(DeviceKind)> primitive_programs(const std::string& name)
{
    return [name](DeviceKind device) { return std::vector{program_of(name, device)}; };
}

Kernels::Kernels(const TaskContext& context, const std::string& name)
    : context_(context), module_(queue().device().load(program_of(name, queue().device().kind())))
{
}

void Kernels::launch_bytes(Launch shape, std::span<const std::byte> arguments) const
{
    if (shape.blocks[0] == 0 || shape.blocks[1] == 0)
        return;
    context_.cancellation.check();
    shape.cancellation = &context_.cancellation;
    queue().launch(*module_, shape, arguments);
}

Source Input::source() const
{
    return {raster.argument(Access::Read), edges.limits(box), raster.type};
}

int floor_divide(int value, int divisor)
{
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

int ceil_divide(int value, int divisor)
{
    return -floor_divide(-value, divisor);
}

std::array<int, 2> tiles(const Box& box, int width, int height)
{
    return {ceil_divide(box.width(), width), ceil_divide(box.height(), height)};
}

std::array<double, 2> pixel_size(const ExpressionValue& value)
{
    const auto usable = [](double size) {
        return std::isnan(size) ? 0 : std::clamp<double>(size, -coordinate_limit, coordinate_limit);
    };
    return {usable(value[0]), usable(value[1])};
}

Box filtered_box(const ImageOperand& image, double horizontally, double vertically)
{
    constexpr int margin = 1024;
    return intersect(image.edges.filtered(image.box, horizontally, vertically),
                     grow(unite(image.box, image.format.box()), margin, margin));
}

TaskInput filter_input(const ImageOperand& image, double horizontally, double vertically)
{
    return {image.stage, [box = image.box, edges = image.edges, horizontally, vertically](const Box& region) {
                return edges.touched(grow(region, horizontally, vertically), box);
            }};
}

Box reduced_area(const ImageOperand& image)
{
    return intersect(image.box, image.format.box());
}

StageId add_reduction(StageGraph& stages, const PrimitiveCall& call, const std::string& name,
                      const std::string& program, Hasher settings, const Box& table,
                      std::function<void(const TaskContext&, const Source&)> run)
{
    const Box area = reduced_area(call.images[0]);
    const Task task{
        .name = name,
        .settings = settings.add(area).finish(),
        .inputs = {{call.images[0].stage, [area](const Box&) { return area; }}},
        .extent = Extent::Whole,
        .run = [run = std::move(run)](const TaskContext& context) { run(context, Input{context.inputs[0]}.source()); },
        .programs = primitive_programs(program)};
    return stages.add({call.node, table, task, PixelType::Float, 1, false, ResultKind::Table});
}

} // namespace pragmatte::primitives
