#include "host/nodes/color/apply_color.h"

#include "host/core/base/parallel.h"
#include "host/core/device/raster.h"
#include "host/engine/evaluate/apply_operator.h"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <vector>

namespace pragmatte {
namespace {

enum class Role { Step, Node };

Box result_box(const ColorProgram& program, const Picture& picture, OutsideBox outside)
{
    return program.keeps_black || outside == OutsideBox::StaysZero ? picture.box
                                                                   : unite(picture.box, picture.format.box());
}

Task processor_task(const ColorProgram& program, StageId input)
{
    const auto run = [process = program.process](const TaskContext& task) {
        const Raster& from = task.inputs[0];
        const Raster& to = task.output;
        const std::byte* source = from.buffer->on_host(Access::Read);
        std::byte* result = to.buffer->on_host(Access::Overwrite);
        parallel_for(to.box.height(), [&](std::size_t begin, std::size_t end) {
            for (int y = to.box.y + begin; y < to.box.y + static_cast<int>(end); ++y) {
                task.cancellation.check();
                auto* row = reinterpret_cast<float*>(result + to.offset(to.box.x, y));
                std::memcpy(row, source + from.offset(to.box.x, y), to.row_bytes());
                process({row, std::size_t{4} * to.box.width()});
            }
        });
    };
    return {.name = "OpenColorIO's CPU processor",
            .settings = program.hash,
            .inputs = {{input, [](const Box& region) { return region; }}},
            .run = run};
}

/// Every layer through OpenColorIO's processor. Only those that are read cost anything.
Picture process_on_host(const NodeContext& context, const ColorProgram& program, Picture picture, const Box& box,
                        Role role)
{
    if (role == Role::Node && context.parameters.flag("unpremult")) {
        const OperatorHandle divide = internal_operator("host/engine/evaluate/kernels/unpremultiply.cu");
        picture = apply_operator(context, divide, Parameters(divide->definition).set("channels", "all"),
                                 std::array<const Picture*, 1>{&picture});
    }
    Picture result{.format = picture.format, .box = box};
    for (const ChannelGroup& group : picture.groups()) {
        const StageId input = context.stages.add_copy(context.name, picture.pack(group), box);
        result.assign(group, context.stages.add({context.name, box, processor_task(program, input)}));
    }
    return result;
}

Picture apply(const NodeContext& context, const ColorProgram& program, const Picture& picture,
              std::string_view channels, OutsideBox outside, Role role)
{
    if (program.changes_nothing)
        return picture;
    std::vector<const Picture*> inputs{&picture};
    const Box box = result_box(program, picture, outside);
    Overrides overrides{.box = box};
    OperatorHandle op = program.op;
    Picture processed;
    if (op) {
        for (const ColorTable& table : program.tables)
            overrides.tables[table.argument] = context.stages.add_table(context.name, table.values, table.hash);
    } else {
        context.warn(fmt::format("the colour transform {}, so it is left to OpenColorIO's CPU processor, which is "
                                 "slower and does not fuse",
                                 program.obstacle));
        op = internal_operator("host/nodes/color/kernels/color_take.cu");
        processed = process_on_host(context, program, picture, box, role);
        inputs.push_back(&processed);
    }
    Parameters parameters(op->definition);
    parameters.set("channels", std::string(channels));
    return (role == Role::Node ? apply_as_node : apply_operator)(context, op, parameters, inputs, overrides);
}

} // namespace

Picture apply_color(const NodeContext& context, const ColorProgram& program, const Picture& picture,
                    std::string_view channels, OutsideBox outside)
{
    return apply(context, program, picture, channels, outside, Role::Step);
}

Picture apply_color_as_node(const NodeContext& context, const ColorTransform& transform, const Picture& picture)
{
    return apply(context, *color_program(context.project, transform), picture, "rgb", OutsideBox::Transformed,
                 Role::Node);
}

} // namespace pragmatte
