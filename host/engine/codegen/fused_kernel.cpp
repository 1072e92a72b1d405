#include "host/engine/codegen/fused_kernel.h"

#include "host/cpu/cpu_module.h"
#include "host/engine/codegen/kernel_writers.h"

namespace pragmatte {

std::vector<Program> FusedKernel::programs() const
{
    std::vector<Program> all = loops;
    all.push_back(program);
    return all;
}

void FusedKernel::launch(Queue& queue, const std::function<RasterArgument(StageId)>& raster,
                         const Cancellation* cancellation) const
{
    std::vector<std::shared_ptr<Module>> modules;
    std::vector<void*> entries;
    for (const Program& loop : loops) {
        // A dry run's modules have no code.
        const auto* module = dynamic_cast<const CpuModule*>(modules.emplace_back(queue.device().load(loop)).get());
        entries.push_back(module ? reinterpret_cast<void*>(module->entry("loop")) : nullptr);
    }
    Launch launch = shape;
    launch.cancellation = cancellation;
    queue.launch(*queue.device().load(program), launch, arguments.bind(raster, entries));
}

FusedKernel generate_kernel(const StageGraph& stages, const Step& step, std::span<const Box> regions, DeviceKind device,
                            Partition partition)
{
    const bool is_generic = partition == Partition::Prebuilt;
    if (device == DeviceKind::Cpu)
        return write_span_kernel(stages, step, regions,
                                 is_generic ? Specialization::Generic : Specialization::Compiled);
    return is_generic ? write_generic_cuda_kernel(stages, step, regions) : write_cuda_kernel(stages, step, regions);
}

std::string generated_source(const StageGraph& stages, const Step& step, DeviceKind device, Partition partition)
{
    if (device == DeviceKind::Cpu)
        return write_span_loops(stages, step);
    return generate_kernel(stages, step, std::vector<Box>(stages.size()), device, partition).program.source();
}

} // namespace pragmatte
