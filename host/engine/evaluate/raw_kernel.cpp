#include "host/engine/evaluate/raw_kernel.h"

#include "host/engine/stage/dependencies.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace pragmatte {
namespace {

/// Stands for the kernel's own stage, which has no position until it is added.
constexpr StageId own_stage = no_stage - 1;

/// Threads read from where they are, which may be the output's box or an input's.
std::vector<TaskInput> inputs_of(const RawKernel& kernel)
{
    const Box covered = unite(kernel.box, kernel.shape.grid);
    std::vector<TaskInput> inputs;
    for (const Operand& operand : kernel.call.operands) {
        for (const ImageOperand& image : images_of(operand))
            inputs.push_back({image.stage, [image, covered, is_whole = !kernel.shape.tile](const Box& region) {
                                  return region_read(image, is_whole ? covered : region);
                              }});
        if (const auto* table = std::get_if<TableOperand>(&operand))
            inputs.push_back({table->stage});
    }
    return inputs;
}

} // namespace

StageId add_raw_kernel(StageGraph& stages, const std::string& node, RawKernel kernel)
{
    const auto [across, up] = kernel.shape.tile.value_or(std::array{0, 0});
    Task task{.name = "kernel",
              .settings =
                  Hasher().add(hash_of(kernel.call, stages)).add(kernel.shape.grid).add(across).add(up).finish(),
              .inputs = inputs_of(kernel),
              .extent = kernel.shape.tile ? Extent::Region : Extent::Whole};
    task.may_fault = true;
    kernel.call.operands.insert(kernel.call.operands.begin(), TableOperand{own_stage, "Output"});
    const auto launch = std::make_shared<const RawLaunch>(stages, kernel.call, kernel.shape);

    task.programs = [launch](DeviceKind) { return std::vector{launch->program()}; };
    task.run = [launch, inputs = task.inputs, is_whole = !kernel.shape.tile,
                grid = kernel.shape.grid](const TaskContext& context) {
        const RasterArgument output = context.output.argument(Access::Overwrite);
        context.queue.fill_with_zeros(output.pixels, context.output.bytes());
        const auto raster = [&](StageId stage) {
            if (stage == own_stage)
                return output;
            const auto input =
                std::find_if(inputs.begin(), inputs.end(), [&](const TaskInput& one) { return one.stage == stage; });
            return stage == no_stage ? RasterArgument{} : context.inputs[input - inputs.begin()].argument(Access::Read);
        };
        launch->run(context.queue, is_whole ? grid : context.output.box, raster, &context.cancellation);
    };
    return stages.add({node, kernel.box, std::move(task)});
}

} // namespace pragmatte
