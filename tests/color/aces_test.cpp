#include "cuda/devices.h"
#include "host/engine/codegen/fused_kernel.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/engine/execute/execution.h"
#include "host/nodes/color/color_program.h"
#include "tests/color/color_support.h"

#include <gmock/gmock.h>

#include <cmath>

namespace pragmatte::test {
namespace {

using Aces2 = ColorNode;

const std::string studio = "ocio://studio-config-latest";
constexpr const char* sdr = "ACES 2.0 - SDR 100 nits (Rec.709)";
constexpr const char* hdr = "ACES 2.0 - HDR 1000 nits (P3 D65)";

TEST_P(Aces2, ViewsAndTheirInversesMatchOpenColorIo)
{
    for (const bool invert : {false, true}) {
        expect_view(studio, "sRGB - Display", sdr, invert);
        expect_view(studio, "Rec.2100-PQ - Display", hdr, invert);
    }
}

TEST_P(Aces2, AShotIsOneKernelFromTheCameraToTheDisplay)
{
    comp->graph.project.set("ocio", studio);
    comp->image("plate", random_image(1))
        .node("linear", "colorspace", {"plate"}, R"({"from": "ARRI LogC4"})")
        .node("tamed", "look", {"linear"}, R"({"look": "ACES 1.3 Reference Gamut Compression"})")
        .node("warm", "grade", {"tamed"})
        .node("shown", "display", {"warm"});
    EXPECT_EQ(kernels("shown"), std::vector<std::string>{"fused"});
}

TEST_P(Aces2, AHueThatIsNoNumberReadsNoTableOutOfBounds)
{
    const std::string unclamped = folder.write("aces.ctf", R"(<ProcessList version="2.4" id="aces">
        <FixedFunction inBitDepth="32f" outBitDepth="32f" style="ACESOutputTransform20Fwd"
                       params="100 0.64 0.33 0.3 0.6 0.15 0.06 0.3127 0.329"/>
        </ProcessList>)");
    const TestImage input = make_image([](int x, int) {
        return x == 0 ? Color{0.18, 0.18, 0.18, 1} : Color{x % 2 == 0 ? NAN : INFINITY, 0.5, -1e30, 1};
    });
    // ACES 2.0 puts middle grey at 10 nits of 100.
    EXPECT_NEAR(apply("lut", {{"file", unclamped}}, input).at(0, 0)[1], 0.1, 1e-3);
}

ON_EVERY_DEVICE(Aces2);

TEST(Aces2Program, CompilesForCuda)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.graph.project.set("ocio", studio);
    comp.image("plate", random_image(1))
        .node("shown", "display", {"plate"})
        .node("back", "display", {"shown"}, R"({"invert": true})");
    Evaluator evaluator(comp.graph, comp.library);
    const RenderTarget target{evaluator.picture("back", 1).channel("R").stage};
    const StageGraph& stages = evaluator.stages();
    const Plan plan = plan_for(stages, {&target, 1}, Partition::Fused);
    const auto regions = schedule(stages, plan, {&target, 1}, false).regions;
    const FusedKernel kernel = generate_kernel(stages, plan.back(), regions, DeviceKind::Cuda, Partition::Fused);
    EXPECT_THAT(compile_for_cuda(kernel.program), testing::StartsWith("\177ELF"));
}

TEST(Aces2Program, APreviewIsOneTableThatComesClose)
{
    const auto preview = color_program({.ocio = studio}, DisplayView{"scene_linear"}, Fidelity::Preview);
    ASSERT_EQ(preview->tables.size(), 1U);
    EXPECT_EQ(preview->tables[0].values->size(), 65U * 65 * 65 * 3);
    const auto exact = ocio::Config::CreateFromFile(studio.c_str())
                           ->getProcessor("scene_linear", "sRGB - Display", sdr, ocio::TRANSFORM_DIR_FORWARD);
    for (const Color& color : {Color{0.18, 0.18, 0.18, 1}, {0.4, 0.25, 0.15, 1}, {0.01, 0.02, 0.04, 1}, {9, 7, 3, 1}}) {
        std::vector<float> pixel(color.begin(), color.end());
        preview->process(pixel);
        EXPECT_THAT(pixel, testing::Pointwise(testing::DoubleNear(2.0 / 255), through(exact, color)));
    }
}

} // namespace
} // namespace pragmatte::test
