#include "cuda/devices.h"
#include "host/engine/codegen/fused_kernel.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/engine/execute/execution.h"
#include "tests/engine/operators.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

using Names = std::vector<std::string>;
using testing::ElementsAre;

/// The nodes of each kernel that computing `node` takes.
std::vector<Names> kernels_of(const Comp& comp, const std::string& node, Partition partition = Partition::Fused)
{
    Evaluator evaluator(comp.graph, comp.library);
    const RenderTarget target{evaluator.picture(node, 1).channel("R").stage};
    std::vector<Names> kernels;
    for (const Step& step : plan_for(evaluator.stages(), {&target, 1}, partition))
        if (kind_of(step, evaluator.stages()) == "fused")
            kernels.push_back(nodes_of(step, evaluator.stages()));
    return kernels;
}

class Planning : public testing::Test {
protected:
    Planning() { with_test_operators(comp).image("plate", random_image(1)); }
    Comp comp{*shared_device(DeviceKind::Cpu)};
};

TEST_F(Planning, a_diamond_of_point_nodes_is_one_kernel)
{
    comp.node("top", "affine", {"plate"}).node("left", "affine", {"top"}).node("right", "affine", {"top"});
    comp.node("bottom", "sum", {"left", "right"});
    EXPECT_THAT(kernels_of(comp, "bottom"), ElementsAre(Names{"top", "left", "right", "bottom"}));
    EXPECT_EQ(kernels_of(comp, "bottom", Partition::ByNode).size(), 4);
}

TEST_F(Planning, what_is_sampled_gets_a_buffer_and_the_sampler_joins_its_consumer)
{
    comp.node("before", "affine", {"plate"})
        .node("soft", "two_pass_blur", {"before"})
        .node("after", "affine", {"soft"});
    EXPECT_THAT(kernels_of(comp, "after"), ElementsAre(Names{"before"}, Names{"soft"}, Names{"soft", "after"}));
}

TEST_F(Planning, a_node_that_two_kernels_read_is_computed_once)
{
    comp.node("shared", "affine", {"plate"}).node("side", "affine", {"shared"}).node("moved", "shift", {"side"});
    comp.node("out", "sum", {"shared", "moved"});
    EXPECT_THAT(kernels_of(comp, "out"), ElementsAre(Names{"shared"}, Names{"side"}, Names{"moved", "out"}));
}

TEST_F(Planning, a_chain_of_ten_thousand_nodes_is_split_into_kernels_of_a_hundred)
{
    for (int i = 0; i < 10'000; ++i)
        comp.node(fmt::format("n{}", i), "affine", {i == 0 ? "plate" : fmt::format("n{}", i - 1)}, R"({"offset": 1})");
    EXPECT_EQ(kernels_of(comp, "n9999").size(), 100);
    const TestImage result = comp.render("n9999", {.region = {0, 0, 1, 1}});
    EXPECT_NEAR(result.at(0, 0)[0], random_image(1).at(0, 0)[0] + 10'000, 0.01);
}

TEST_F(Planning, both_partitions_compile_for_cuda_without_a_gpu)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    comp.node("soft", "two_pass_blur", {"plate"}).node("out", "affine", {"soft"}, R"({"unpremult": true})", "plate");
    Evaluator evaluator(comp.graph, comp.library);
    const Picture& picture = evaluator.picture("out", 1);
    const StageGraph& stages = evaluator.stages();
    const RenderTarget target{evaluator.stages().add_copy("out", picture.layer("rgba"), picture.box, PixelType::Half)};
    for (const Partition partition : {Partition::Fused, Partition::ByNode}) {
        const Plan plan = plan_for(stages, {&target, 1}, partition);
        const auto regions = schedule(stages, plan, {&target, 1}, false).regions;
        const FusedKernel kernel = generate_kernel(stages, plan.back(), regions, DeviceKind::Cuda, partition);
        EXPECT_THAT(compile_for_cuda(kernel.program), testing::StartsWith("\177ELF"));
    }
}

using Fusing = DeviceTest;

TEST_P(Fusing, fused_and_unfused_give_the_formula_where_boxes_differ)
{
    const Format format{300, 9};
    const TestImage a = random_image(1, -1, 2, {-7, -2, 290, 7}, format);
    const TestImage b = random_image(2, -1, 2, {37, 3, 331, 12}, format);
    Comp comp(device());
    with_test_operators(comp).image("a", a).image("b", b);
    comp.node("raised", "affine", {"b"}, R"({"gain": 2, "offset": 0.5})").node("out", "sum", {"a", "raised"});
    const auto expected = [&](int x, int y) {
        // Outside its box a node is 0 whatever its formula, also inside a fused kernel.
        return each([&](int c) { return a.at(x, y)[c] + (b.box.contains(x, y) ? b.at(x, y)[c] * 2 + 0.5 : 0); });
    };
    for (const Fusion fusion : {Fusion::Full, Fusion::None, Fusion::WhenCompiled}) {
        comp.renderer.clear_cache();
        const TestImage result = comp.render("out", {.fusion = fusion});
        EXPECT_EQ(result.box, (Box{-7, -2, 331, 12}));
        EXPECT_TRUE(matches(result, expected, 1e-6));
    }
}

TEST_P(Fusing, numbers_boxes_frames_and_scales_compile_nothing)
{
    Comp comp(device());
    with_test_operators(comp).image("plate", random_image(1));
    comp.node("out", "affine", {"plate"}, R"({"gain": {"expr": "frame"}})").render("out");
    Evaluator first(comp.graph, comp.library);
    const auto program_of = [&](Evaluator& evaluator, double time) {
        const RenderTarget target{evaluator.picture("out", time).channel("R").stage};
        const Plan plan = plan_for(evaluator.stages(), {&target, 1}, Partition::Fused);
        const auto regions = schedule(evaluator.stages(), plan, {&target, 1}, false).regions;
        return generate_kernel(evaluator.stages(), plan.back(), regions, GetParam(), Partition::Fused).program.source();
    };
    const std::string before = program_of(first, 1);
    const auto programs = programs_asked_for();

    comp.graph.nodes.erase("plate");
    comp.image("plate", random_image(2, 0, 1, {5, 5, 20, 20}));
    comp.node("out", "affine", {"plate"}, R"({"gain": {"expr": "frame"}, "offset": 3, "mix": 0.25})");
    comp.render("out", {.time = 7, .scale = 0.5});
    Evaluator second(comp.graph, comp.library, 0.5);
    EXPECT_EQ(program_of(second, 7), before);
    EXPECT_EQ(programs_asked_for(), programs);
}

TEST_P(Fusing, conditions_on_numbers_take_each_outcome_in_one_kernel)
{
    Comp comp(device());
    comp.define("digits", R"(
        #pragma derive ones = fmod(number, 2) >= 1
        #pragma derive twos = fmod(number, 4) >= 2
        #pragma derive fours = number >= 4
        __device__ float4 digits(Image source, Pixel p, bool ones, bool twos, bool fours, float number = 0)
        {
            return {ones, twos, fours, source.at(p.x, p.y).w};
        })");
    const TestImage plate = random_image(1);
    comp.image("plate", plate).node("out", "digits", {"plate"}).render("out");
    const auto programs = programs_asked_for();
    for (int number = 0; number < 8; ++number) {
        comp.graph.nodes.at("out").params.set("number", number);
        const Formula expected = [&](int x, int y) {
            return each([&](int c) { return c < 3 ? number >> c & 1 : plate.at(x, y)[3]; });
        };
        EXPECT_TRUE(matches(comp.render("out"), expected, 0)) << number;
    }
    EXPECT_EQ(programs_asked_for(), programs);
}

TEST_P(Fusing, values_worked_out_ahead_are_the_values_also_under_conditions_and_past_the_room_for_them)
{
    Comp comp(device());
    comp.define("scan", R"(
        #pragma bounds source
        struct Tap { int2 place; float weight; };
        __device__ float4 scan(Image source, Pixel p)
        {
            float4 sum = 0;
            for (int i = 0; i < p.x % 13; ++i) {
                if ((i + p.y) % 3 == 0)
                    continue;
                const Tap tap = p.ahead(Tap{{p.x - i, p.y}, i * 0.25});
                sum += p.ahead(source.at(tap.place.x, tap.place.y).x) * tap.weight;
            }
            return sum;
        })");
    const Box box{3, 2, 600, 9};
    const TestImage plate = random_image(1, 0, 1, box, {640, 12});
    const Formula expected = [&](int x, int y) {
        double sum = 0;
        for (int i = 0; i < x % 13 && box.contains(x, y); ++i)
            sum += (i + y) % 3 == 0 ? 0 : plate.at(x - i, y)[0] * i * 0.25;
        return Color{sum, sum, sum, sum};
    };
    EXPECT_TRUE(matches(comp.image("plate", plate).node("out", "scan", {"plate"}).render("out"), expected, 1e-5));
}

TEST_P(Fusing, a_pixel_binds_to_its_five_members_also_where_a_variable_is_called_ahead)
{
    Comp comp(device());
    comp.define("members", R"(
        __device__ float4 members(Pixel p)
        {
            const auto [x, y, center, format, scale] = p;
            const float ahead = center.x + 1;
            return {float(x + y), ahead, float(format.width), scale};
        })");
    const Formula expected = [](int x, int y) { return Color{double(x + y), x + 1.5, 64, 1}; };
    EXPECT_TRUE(matches(comp.node("out", "members").render("out"), expected, 0));
}

TEST_P(Fusing, operators_with_the_same_helpers_and_macros_share_a_kernel)
{
    const auto source = [](std::string_view name, int amount) {
        return fmt::format("#define AMOUNT {}\n__device__ float helper() {{ return AMOUNT; }}\n"
                           "__device__ float4 {}(float4 c) {{ return c + helper(); }}\n",
                           amount, name);
    };
    const TestImage plate = random_image(1);
    Comp comp(device());
    comp.define("lerp", source("lerp", 1)).define("other", source("other", 10)).image("plate", plate);
    comp.node("first", "lerp", {"plate"}).node("second", "other", {"first"});
    EXPECT_TRUE(matches(
        comp.render("second"), [&](int x, int y) { return each([&](int c) { return plate.at(x, y)[c] + 11; }); },
        1e-6));
}

TEST_P(Fusing, a_compile_error_names_its_node_and_the_authors_line)
{
    Comp comp(device());
    comp.define("broken", "__device__ float4 broken(float4 c)\n{\n    return c * 0.5 + oops;\n}\n");
    with_test_operators(comp).image("plate", random_image(1));
    comp.node("bad", "broken", {"plate"}).node("good", "affine", {"bad"});
    EXPECT_THAT(failure_of([&] { comp.render("good"); }),
                testing::AllOf(testing::StartsWith("node \"bad\": "), testing::HasSubstr(":3:22: error: "),
                               testing::HasSubstr("return c * 0.5 + oops;")));
}

ON_EVERY_DEVICE(Fusing);

} // namespace
} // namespace pragmatte::test
