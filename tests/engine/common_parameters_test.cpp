#include "host/engine/evaluate/evaluator.h"
#include "tests/engine/operators.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::test {
namespace {

class CommonParameter : public DeviceTest {
protected:
    void SetUp() override
    {
        DeviceTest::SetUp();
        if (!IsSkipped())
            with_test_operators(comp.emplace(device())).image("plate", plate).image("matte", matte);
    }

    /// `2x + 0.5` on the plate, with further parameters.
    TestImage render(const std::string& params, const std::string& mask = {}, const std::string& layer = "rgba")
    {
        comp->node("out", "affine", {"plate"}, R"({"gain": 2, "offset": 0.5, )" + params + "}", mask);
        return comp->render("out", {.layer = layer});
    }

    Formula weighted(const std::function<double(int x, int y, int component)>& weight) const
    {
        return [this, weight](int x, int y) {
            const Color in = plate.at(x, y);
            return each([&](int c) { return std::lerp(in[c], 2 * in[c] + 0.5, weight(x, y, c)); });
        };
    }

    const TestImage plate = random_image(1, -1, 2);
    const TestImage matte = random_image(2, -0.5, 1.5, {10, 5, 50, 40});
    std::optional<Comp> comp;
};

TEST_P(CommonParameter, mask_and_mix_multiply_and_a_mask_is_zero_outside_its_box)
{
    EXPECT_TRUE(matches(render(R"("mix": 0.25)", "matte"),
                        weighted([&](int x, int y, int) { return 0.25 * matte.at(x, y)[3]; }), 1e-6));
}

TEST_P(CommonParameter, a_mask_is_clamped_and_then_inverted)
{
    EXPECT_TRUE(matches(render(R"("mask_channel": "G", "invert_mask": true)", "matte"),
                        weighted([&](int x, int y, int) { return 1 - std::clamp(matte.at(x, y)[1], 0.0, 1.0); }),
                        1e-6));
}

TEST_P(CommonParameter, a_mask_channel_without_a_wire_reads_the_first_input)
{
    EXPECT_TRUE(matches(render(R"("mask_channel": "alpha")"),
                        weighted([&](int x, int y, int) { return plate.at(x, y)[3]; }), 1e-6));
    EXPECT_TRUE(matches(render(R"("invert_mask": true)"), weighted([](int, int, int) { return 1; }), 1e-6));
}

TEST_P(CommonParameter, only_the_chosen_channels_change)
{
    EXPECT_TRUE(matches(render(R"("channels": "rgb")"), weighted([](int, int, int c) { return c < 3; }), 1e-6));
    EXPECT_TRUE(
        matches(render(R"("channels": "alpha, R")"), weighted([](int, int, int c) { return c % 3 == 0; }), 1e-6));
}

TEST_P(CommonParameter, a_layer_is_processed_alone_and_all_processes_each)
{
    comp->image("plate", plate, "diffuse");
    const Formula changed = weighted([](int, int, int) { return 1; });
    EXPECT_TRUE(matches(render(R"("channels": "diffuse")", "", "diffuse"), changed, 1e-6));
    EXPECT_TRUE(matches(render(R"("channels": "diffuse")"), plate, 0));
    EXPECT_TRUE(matches(render(R"("channels": "rgba")", "", "diffuse"), plate, 0));
    EXPECT_TRUE(matches(render(R"("channels": "all")", "", "diffuse"), changed, 1e-6));
    EXPECT_EQ(failure_of([&] { render(R"("channels": "specular")"); }),
              R"(node "out": no layer or channel "specular" (the layers are: rgba, diffuse))");
}

TEST_P(CommonParameter, unpremult_divides_and_multiplies_except_where_alpha_is_zero)
{
    const TestImage glow = make_image([](int x, int) { return Color{0.2, 0.1, 0.4, x % 2 * 0.5}; });
    comp->graph.nodes.erase("plate");
    comp->image("plate", glow);
    const auto expected = [](int x, int) { return x % 2 ? Color{0.65, 0.45, 1.05, 0.5} : Color{0.9, 0.7, 1.3, 0}; };
    EXPECT_TRUE(matches(render(R"("unpremult": true, "channels": "rgb")"), expected, 1e-6));
}

TEST_P(CommonParameter, weights_of_zero_and_one_let_no_nan_through_from_the_other_side)
{
    comp->define("swap", "__device__ float4 swap(float4 c) { return isnan(c.x) ? float4(7) : float4(NAN); }");
    comp->image("holes", make_image([](int x, int) { return x % 2 ? Color{NAN, NAN, NAN, NAN} : Color{1, 2, 3, 4}; }));
    comp->image("at_holes", make_image([](int x, int) { return Color{0, 0, 0, x % 2 * 1.0}; }));
    comp->node("out", "swap", {"holes"}, "{}", "at_holes");
    EXPECT_TRUE(matches(
        comp->render("out"),
        [](int x, int) {
            return x % 2 ? Color{7, 7, 7, 7} : Color{1, 2, 3, 4};
        },
        0));
}

TEST_P(CommonParameter, a_mix_brings_back_the_first_input_outside_the_operators_box)
{
    comp->node("out", "sum", {"plate", "matte"}, R"({"overlap": true})");
    EXPECT_EQ(comp->render("out").box, matte.box);
    comp->node("out", "sum", {"plate", "matte"}, R"({"overlap": true, "mix": 0.75})");
    const auto expected = [&](int x, int y) {
        const Color in = plate.at(x, y);
        return each(
            [&](int c) { return std::lerp(in[c], matte.box.contains(x, y) ? in[c] + matte.at(x, y)[c] : 0, 0.75); });
    };
    EXPECT_TRUE(matches(comp->render("out"), expected, 1e-6));
}

TEST_P(CommonParameter, a_disabled_node_is_its_first_input_and_evaluates_no_other)
{
    comp->node("broken", "no_such_operator").node("out", "sum", {"plate", "broken"}, R"({"disable": true})");
    EXPECT_TRUE(matches(comp->render("out"), plate, 0));
}

ON_EVERY_DEVICE(CommonParameter);

} // namespace
} // namespace pragmatte::test
