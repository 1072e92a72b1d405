// The examples of docs/stages.md as whole operators: what holds for the library holds for them.
#include "cuda/devices.h"
#include "host/tools/verify/properties.h"
#include "tests/stages/stage_test.h"

#include <cmath>
#include <set>

namespace pragmatte::test {
namespace {

std::vector<std::string> failures_of(const Verdict& verdict)
{
    std::vector<std::string> failures;
    for (const Finding& finding : verdict.findings)
        if (finding.outcome == Outcome::Fails)
            failures.push_back(finding.property + ": " + finding.detail);
    return failures;
}

class Examples : public StageTest {
protected:
    std::vector<std::string> failures(const OperatorHandle& op)
    {
        Device* reference = GetParam() == DeviceKind::Cpu ? nullptr : shared_device(DeviceKind::Cpu);
        return failures_of(check_properties({op}, standard_library(), device(), reference, Menus::Defaults));
    }
};

TEST_P(Examples, HaveThePropertiesOfEveryOperator)
{
    for (const OperatorHandle& op : manual_operators())
        EXPECT_THAT(failures(op), testing::IsEmpty()) << op->definition.name;
}

TEST_P(Examples, ThePropertiesAlsoCatchAReachThatIsTooShortInAnOutputOrAtAnotherFrame)
{
    const std::string shift = R"(
#pragma reach shift.image 1
__device__ float4 shift(Image image, Pixel p) { return image.at(p.x + 3, p.y); })";
    for (const char* rest : {"\n#pragma stage moved = shift(source)\n#pragma output moved other\n"
                             "__device__ float4 faulty(float4 source) { return source; }",
                             "\n#pragma stage moved = shift(source[1])\n"
                             "__device__ float4 faulty(float4 source, float4 moved) { return moved; }"})
        EXPECT_THAT(failures(generated_operator("faulty", shift + rest)),
                    testing::ElementsAre(testing::StartsWith("a region = that part of the whole")));
}

TEST_P(Examples, EachPixelOfATileGetsItsMean)
{
    comp().image("plate", make_image([](int x, int y) { return Color{1.0 * x, 1.0 * y, 1.0 * x * y, 1}; }));
    const auto expected = [](int x, int y) {
        const double u = x - x % 4 + 1.5;
        const double v = y - y % 4 + 1.5;
        return Color{u, v, u * v, 1};
    };
    EXPECT_TRUE(matches(comp().node("out", "block_means", {"plate"}).render("out"), expected, 0));
}

/// Waves of several lengths, so that each level of a pyramid has something to follow.
TestImage waves(double right, double up)
{
    constexpr Format format{96, 64};
    const auto formula = [=](int x, int y) {
        const double u = x - right;
        const double v = y - up;
        const double value = std::sin(u / 7) + std::sin(v / 6 + u / 19) + 0.5 * std::sin(u / 2.3) * std::cos(v / 2.1);
        return Color{value, value, value, 1};
    };
    return make_image(formula, format.box(), format);
}

TEST_P(Examples, TheOpticalFlowFindsAKnownMotionInBothDirectionsAndAtAProxyScale)
{
    clip("clip", {waves(-4, 2.5), waves(0, 0), waves(6.5, -3)});
    comp().node("out", "simple_flow", {"clip"});
    for (const auto& [layer, u, v] : {std::tuple{"forward", 6.5, -3.0}, {"backward", -4.0, 2.5}}) {
        for (const int shrink : {1, 2}) {
            const TestImage flow = comp().render("out", {.time = 2, .scale = 1.0 / shrink, .layer = layer});
            double worst = 0;
            for (int y = 20 / shrink; y < 44 / shrink; ++y)
                for (int x = 24 / shrink; x < 72 / shrink; ++x)
                    worst = std::max(worst, std::hypot(flow.at(x, y)[0] - u, flow.at(x, y)[1] - v));
            EXPECT_LT(worst, 0.1 * shrink) << layer << " at 1/" << shrink;
        }
    }
}

ON_EVERY_DEVICE(Examples);

TEST(ExamplesWithoutAGpu, CompileWithNvrtc)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    std::set<Hash> compiled;
    for (const OperatorHandle& op : manual_operators()) {
        compile_programs({op}, standard_library(), DeviceKind::Cuda, [&](const Program& program) {
            if (compiled.insert(program.key).second) {
                EXPECT_THAT(compile_for_cuda(program), testing::StartsWith("\177ELF")) << op->definition.name;
            }
        });
    }
    EXPECT_GE(compiled.size(), manual_operators().size());
}

} // namespace
} // namespace pragmatte::test
