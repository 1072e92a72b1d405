#include "host/engine/evaluate/evaluator.h"
#include "host/engine/execute/execution.h"
#include "tests/engine/operators.h"

#include <fmt/core.h>

#include <cmath>

namespace pragmatte::test {
namespace {

using Regions = DeviceTest;

/// In two dimensions at once, with sigma 2 and the operator's radius.
Color gaussian(const TestImage& image, int x, int y)
{
    Color sum{};
    double total = 0;
    for (int j = -6; j <= 6; ++j)
        for (int i = -6; i <= 6; ++i) {
            const double weight = std::exp(-(i * i + j * j) / 8.0);
            total += weight;
            for (int c = 0; c < 4; ++c)
                sum[c] += weight * image.extended(x + i, y + j)[c];
        }
    return each([&](int c) { return sum[c] / total; });
}

TEST_P(Regions, a_blur_repeats_the_sides_at_the_formats_edge_and_grows_on_the_others)
{
    const TestImage corner = random_image(1, 0, 1, {0, 20, 30, 48});
    Comp comp(device());
    with_test_operators(comp).image("corner", corner).node("soft", "two_pass_blur", {"corner"}, R"({"size": 4.8})");
    const TestImage result = comp.render("soft");
    EXPECT_EQ(result.box, (Box{0, 14, 36, 48}));
    EXPECT_TRUE(matches(
        result, [&](int x, int y) { return gaussian(corner, x, y); }, 1e-6));
}

TEST_P(Regions, a_region_has_the_bits_of_that_part_of_the_whole)
{
    Comp comp(device());
    with_test_operators(comp)
        .image("plate", random_image(1))
        .node("soft", "two_pass_blur", {"plate"}, R"({"size": 4.8})");
    const TestImage whole = comp.render("soft");
    for (const Box& region : {Box{0, 0, 1, 1}, Box{17, 9, 40, 10}, Box{50, 30, 90, 90}, Box{100, 100, 110, 110}}) {
        comp.renderer.clear_cache();
        const TestImage part = comp.render("soft", {.region = region});
        EXPECT_EQ(part.box, intersect(region, test_format.box()));
        EXPECT_TRUE(matches(part, make_image([&](int x, int y) { return whole.at(x, y); }, part.box), 0));
    }
}

TEST_P(Regions, a_long_chain_of_filters_holds_only_the_buffers_that_it_still_needs)
{
    Comp comp(device());
    with_test_operators(comp).image("n0", random_image(1));
    for (int i = 1; i <= 20; ++i)
        comp.node(fmt::format("n{}", i), "two_pass_blur", {fmt::format("n{}", i - 1)}, R"({"size": 1})");
    Evaluator evaluator(comp.graph, comp.library);
    const StageId last = evaluator.picture("n20", 1).channel("R").stage;

    std::int64_t in_use = 0;
    const auto watch = [&](const TaskContext& task) {
        in_use = task.queue.device().counters().bytes_in_use;
        task.queue.fill_with_zeros(task.output.argument(Access::Overwrite).pixels, task.output.bytes());
    };
    const RenderTarget target{
        evaluator.stages().add({"watch", {0, 0, 1, 1}, Task{.name = "watch", .inputs = {{last}}, .run = watch}})};
    const std::int64_t before = device().counters().bytes_in_use;
    comp.renderer.render(evaluator.stages(), {&target, 1}, {.keep = Keep::Nothing});

    const std::int64_t frame = test_format.box().area() * 16;
    EXPECT_EQ(in_use - before, frame);
    EXPECT_EQ(comp.renderer.peak_bytes(evaluator.stages(), {&target, 1}), 3 * frame);
    EXPECT_EQ(device().counters().bytes_in_use, before);
}

TEST_P(Regions, a_length_in_pixels_follows_the_proxy_scale)
{
    Comp comp(device());
    with_test_operators(comp).image("patch", random_image(1, 0, 1, {20, 16, 40, 32}));
    const TestImage half =
        comp.node("soft", "two_pass_blur", {"patch"}, R"({"size": 9.6})").render("soft", {.scale = 0.5});
    EXPECT_EQ(half.format, (Format{32, 24}));
    EXPECT_EQ(half.box, (Box{4, 2, 26, 22}));
}

ON_EVERY_DEVICE(Regions);

TEST(Demand, a_source_is_asked_for_the_region_and_its_reach_and_other_layers_for_nothing)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    with_test_operators(comp).image("plate", random_image(1)).image("plate", random_image(2), "diffuse");
    comp.node("soft", "two_pass_blur", {"plate"}, R"({"size": 4.8, "channels": "all"})");
    Evaluator evaluator(comp.graph, comp.library);
    const RenderTarget target{evaluator.picture("soft", 1).channel("R").stage, {2, 20, 10, 30}};
    const Plan plan = plan_for(evaluator.stages(), {&target, 1}, Partition::Fused);
    const Schedule work = schedule(evaluator.stages(), plan, {&target, 1}, false);

    const Picture& plate = evaluator.picture("plate", 1);
    const auto loads = [&](const ScheduledStep& each) { return is_source(evaluator.stages()[each.step->result()]); };
    EXPECT_EQ(std::ranges::count_if(work.steps, loads), 1);
    EXPECT_EQ(work.regions[plate.channel("R").stage], (Box{0, 14, 16, 36}));
    EXPECT_EQ(work.regions[plate.channel("diffuse.R").stage], Box{});
}

TEST(Evaluation, a_cycle_is_an_error_that_names_a_node_on_it)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    with_test_operators(comp).node("a", "affine", {"b"}).node("b", "affine", {"a"}).node("out", "affine", {"a"});
    EXPECT_EQ(failure_of([&] { comp.render("out"); }), R"(node "a": it is its own input, through a cycle of nodes)");
}

TEST(Channels, suffixes_decide_the_places_and_a_lone_channel_takes_the_first)
{
    const std::vector<std::string> names{"A",       "depth.Z", "motion.V", "motion.u", "N.x",  "N.y",  "N.z",
                                         "a.b.red", "a.b.A",   "id.0",     "id.1",     "id.2", "id.3", "id.4"};
    const std::vector<ChannelGroup> expected{{"rgba", {"", "", "", "A"}},
                                             {"N", {"N.x", "N.y", "N.z", ""}},
                                             {"a.b", {"a.b.red", "", "", "a.b.A"}},
                                             {"depth", {"depth.Z", "", "", ""}},
                                             {"id", {"id.0", "id.1", "id.2", "id.3"}},
                                             {"id", {"id.4", "", "", ""}},
                                             {"motion", {"motion.u", "motion.V", "", ""}}};
    EXPECT_EQ(group_channels(names), expected);
}

} // namespace
} // namespace pragmatte::test
