// A card of which another program holds a part.
#include "cuda/devices.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/engine/evaluate/evaluator.h"
#include "tests/cuda/mock_gpu.h"
#include "tests/support/comp.h"
#include "tests/support/scoped_variable.h"

#include <gmock/gmock.h>

#include <dlfcn.h>

namespace pragmatte::test {
namespace {

TEST_F(MockGpu, the_budget_follows_the_memory_that_is_free)
{
    save_graph(R"("card": {"op": "constant"}, "last": {"op": "blur", "inputs": ["card"], "params": {"size": 4}})", 2048,
               2048);
    ASSERT_TRUE(succeeded(run({"render", "comp.pmat", "--stats", "stats.json"}, {"MOCK_CUDA_FREE_MB=48"})));
    const Value stats = parse_json(read_file(folder / "stats.json"), "stats");
    EXPECT_THAT(*stats.find("device")->text(), testing::HasSubstr("Mock GPU"));
    EXPECT_LE(*stats.find("peak_bytes")->number(), 48 << 20);
}

TEST(SharedCard, a_render_evicts_and_tries_again_when_memory_is_taken_and_the_pool_gives_it_back)
{
    // The loader then knows the mock by the driver's name.
    ASSERT_TRUE(dlopen(private_path("../mock/libcuda.so.1").c_str(), RTLD_NOW));
    const auto device = open_device("cuda");
    Comp comp(*device);
    comp.node("card", "constant", {}, R"({"color": {"expr": "frame"}})");
    const auto render = [&](double frame, int side) {
        comp.graph.project.set("format", Value::Array{side, side});
        Evaluator evaluator(comp.graph, comp.library);
        const RenderTarget target{evaluator.picture("card", frame).channel("R").stage};
        comp.renderer.render(evaluator.stages(), {&target, 1}, {.time = frame});
    };
    for (int frame = 1; frame <= 10; ++frame)
        render(frame, 1024);
    ASSERT_EQ(device->counters().bytes_in_use, 160 << 20);

    const ScopedVariable taken("MOCK_CUDA_FREE_MB", "200");
    EXPECT_NO_THROW(render(11, 2048)) << "64 MB more fit only if results are evicted";
    EXPECT_THROW(render(12, 4096), OutOfMemory) << "which the editor does not take for a failure of the GPU";
    const ScopedVariable more_taken("MOCK_CUDA_FREE_MB", "40");
    EXPECT_EQ(device->available_memory(), 40 << 20) << "the pool has given back what it held";
    EXPECT_NO_THROW(render(13, 1024));
}

} // namespace
} // namespace pragmatte::test
