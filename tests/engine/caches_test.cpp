#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/device/kernel_cache.h"
#include "host/engine/evaluate/evaluator.h"
#include "tests/engine/operators.h"
#include "tests/support/files.h"

#include <fmt/core.h>

#include <filesystem>
#include <thread>

namespace pragmatte::test {
namespace {

namespace fs = std::filesystem;

TEST(KernelsOnDisk, a_damaged_entry_is_not_used_and_can_be_replaced)
{
    const ScratchFolder folder;
    const KernelCache cache(folder.path());
    cache.store({1, 2}, "machine code");
    EXPECT_EQ(cache.find({1, 2}), "machine code");
    EXPECT_EQ(cache.find({1, 3}), std::nullopt);

    const std::string entry = read_file(folder / folder.files().front());
    for (const std::string& damaged : {entry.substr(0, entry.size() - 1), entry + "x", std::string()}) {
        folder.write(folder.files().front(), damaged);
        EXPECT_EQ(cache.find({1, 2}), std::nullopt);
    }
    cache.store({1, 2}, "machine code");
    EXPECT_EQ(cache.find({1, 2}), "machine code");
}

TEST(KernelsOnDisk, past_the_cap_the_entry_used_longest_ago_goes)
{
    const ScratchFolder folder;
    const KernelCache cache(folder.path(), 2500);
    cache.store({1, 0}, std::string(1000, 'a'));
    cache.store({2, 0}, std::string(1000, 'b'));
    for (const std::string& file : folder.files())
        fs::last_write_time(folder / file, fs::file_time_type::clock::now() - std::chrono::hours(1));
    ASSERT_TRUE(cache.find({1, 0}));
    cache.store({3, 0}, std::string(1000, 'c'));
    EXPECT_TRUE(cache.find({1, 0}));
    EXPECT_FALSE(cache.find({2, 0}));
    EXPECT_TRUE(cache.find({3, 0}));
}

TEST(KernelsOnDisk, a_folder_that_cannot_be_made_or_that_others_can_write_is_done_without)
{
    const ScratchFolder folder;
    const KernelCache blocked(folder.write("file", "") + "/below");
    blocked.store({1, 2}, "machine code");
    EXPECT_EQ(blocked.find({1, 2}), std::nullopt);

    KernelCache(folder / "cache").store({1, 2}, "machine code");
    const fs::path own = fs::directory_iterator(folder / "cache")->path();
    EXPECT_EQ(fs::status(own).permissions(), fs::perms::owner_all);
    fs::permissions(own, fs::perms::all);
    EXPECT_EQ(KernelCache(folder / "cache").find({1, 2}), std::nullopt);
}

class Results : public DeviceTest {
protected:
    void SetUp() override
    {
        DeviceTest::SetUp();
        if (IsSkipped())
            return;
        with_test_operators(comp.emplace(device())).image("plate", random_image(1));
        comp->node("soft", "two_pass_blur", {"plate"}, R"({"size": 3})").node("out", "affine", {"soft"});
    }

    std::int64_t launches(const RenderRequest& request = {})
    {
        const std::int64_t before = device().counters().kernels_launched;
        comp->render("out", request);
        return device().counters().kernels_launched - before;
    }

    std::optional<Comp> comp;
};

TEST_P(Results, a_result_serves_any_region_inside_it_and_any_frame_that_does_not_change_it)
{
    EXPECT_EQ(launches({.region = {5, 5, 30, 30}}), 2);
    EXPECT_EQ(launches({.region = {10, 10, 20, 20}}), 0);
    EXPECT_EQ(launches(), 2);
    EXPECT_EQ(launches({.time = 9}), 0);
}

TEST_P(Results, a_change_recomputes_only_the_kernels_after_it_and_a_drag_does_not_pile_up_results)
{
    launches();
    std::int64_t after_ten = 0;
    for (int step = 1; step <= 30; ++step) {
        comp->graph.nodes.at("out").params.set("offset", step);
        EXPECT_EQ(launches(), 1);
        after_ten = step == 10 ? device().counters().bytes_in_use : after_ten;
    }
    EXPECT_EQ(device().counters().bytes_in_use, after_ten);
}

TEST_P(Results, drafts_hold_the_memory_of_one_and_push_out_no_other_result)
{
    launches();
    std::int64_t after_one = 0;
    for (int step = 1; step <= 8; ++step) {
        comp->graph.nodes.at("out").params.set("offset", step);
        EXPECT_EQ(launches({.is_draft = true}), 1);
        after_one = step == 1 ? device().counters().bytes_in_use : after_one;
    }
    EXPECT_EQ(device().counters().bytes_in_use, after_one);
    comp->graph.nodes.at("out").params.set("offset", 0);
    EXPECT_EQ(launches(), 0);
}

TEST_P(Results, playback_finds_the_drafts_of_the_frames_just_before)
{
    comp->define("clock", "__device__ float4 clock(Time t) { return t.frame; }").node("now", "clock");
    comp->node("out", "two_pass_blur", {"now"}, R"({"size": 3})");
    for (const double time : {1, 2, 3})
        EXPECT_GT(launches({.time = time, .is_draft = true}), 0);
    EXPECT_EQ(launches({.time = 1, .is_draft = true}), 0);
}

TEST_P(Results, only_an_operator_that_takes_the_time_is_computed_anew_on_each_frame)
{
    comp->define("clock", "__device__ float4 clock(Time t) { return t.frame; }").node("now", "clock");
    comp->node("out", "time_offset", {"now"}, R"({"offset": 2.5})");
    EXPECT_EQ(comp->render("out", {.time = 10}).at(3, 3)[0], 7.5);
    EXPECT_EQ(comp->render("out", {.time = 11}).at(3, 3)[0], 8.5);
}

TEST_P(Results, cached_results_give_way_to_the_memory_budget)
{
    const std::int64_t before = device().counters().bytes_in_use;
    const std::int64_t budget = before + 4 * test_format.box().area() * 16;
    Renderer small(device(), budget);
    for (int size = 1; size < 10; ++size) {
        comp->graph.nodes.at("soft").params.set("size", size);
        Evaluator evaluator(comp->graph, comp->library);
        const RenderTarget target{evaluator.picture("out", 1).channel("R").stage};
        small.render(evaluator.stages(), {&target, 1});
        EXPECT_LE(device().counters().bytes_in_use, budget);
    }
}

TEST_P(Results, a_cancelled_render_stops_and_leaves_nothing_half_done_in_the_cache)
{
    Evaluator evaluator(comp->graph, comp->library);
    const RenderTarget target{evaluator.picture("out", 1).channel("R").stage};
    const RenderOptions options;
    options.cancellation.cancel();
    EXPECT_THROW(comp->renderer.render(evaluator.stages(), {&target, 1}, options), Cancelled);
    EXPECT_EQ(launches(), 2);
}

TEST_P(Results, threads_share_a_renderer)
{
    comp->graph.nodes.at("out").params.set("offset", Value::Object{{"expr", "frame"}});
    const double base = comp->render("out", {.time = 0}).at(9, 9)[0];
    std::vector<double> values(32);
    {
        std::vector<std::jthread> threads;
        threads.reserve(4);
        for (int first = 0; first < 4; ++first)
            threads.emplace_back([&, first] {
                for (int frame = first; frame < 32; frame += 4)
                    values[frame] = comp->render("out", {.time = double(frame)}).at(9, 9)[0];
            });
    }
    for (int frame = 0; frame < 32; ++frame)
        EXPECT_NEAR(values[frame], base + frame, 1e-5);
}

ON_EVERY_DEVICE(Results);

} // namespace
} // namespace pragmatte::test
