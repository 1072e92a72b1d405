#include "cuda/devices.h"
#include "host/engine/codegen/fused_kernel.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/engine/execute/execution.h"
#include "tests/support/comp.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

TEST(GeometryKernels, CompileForCudaWithMenusCompiledInAndAsArguments)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.image("plate", random_image(1));
    for (const char* op : {"transform", "roto"})
        for (const Partition partition : {Partition::Fused, Partition::ByNode}) {
            comp.node("node", op, {"plate"}, op == std::string("roto") ? "{}" : R"({"filter": "keys"})");
            Evaluator evaluator(comp.graph, comp.library);
            const RenderTarget target{evaluator.picture("node", 1).channel("A").stage};
            const StageGraph& stages = evaluator.stages();
            const Plan plan = plan_for(stages, {&target, 1}, partition);
            const auto regions = schedule(stages, plan, {&target, 1}, false).regions;
            for (const Step& step : plan)
                if (kind_of(step, stages) == "fused") {
                    const FusedKernel kernel = generate_kernel(stages, step, regions, DeviceKind::Cuda, partition);
                    const std::string cubin = compile_for_cuda(kernel.program);
                    EXPECT_THAT(cubin, testing::StartsWith("\177ELF")) << op;
                }
        }
}

} // namespace
} // namespace pragmatte::test
