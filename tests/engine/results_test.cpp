// The result cache, and tasks, as renders see them.
#include "host/engine/evaluate/evaluator.h"
#include "tests/engine/operators.h"

#include <gmock/gmock.h>

#include <future>
#include <thread>
#include <utility>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;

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

    static void fill(const Raster& raster, float value)
    {
        std::fill_n(reinterpret_cast<float*>(raster.buffer->on_host(Access::Overwrite)), raster.box.area() * 4, value);
    }

    /// A task that notes its name in `ran`, calls `meanwhile`, and adds a number to its input.
    StageId add_step(StageGraph& stages, const std::string& name, StageId input, float added,
                     const std::function<void(const TaskContext&)>& meanwhile = {})
    {
        const auto run = [=, this](const TaskContext& context) {
            ran.push_back(name);
            if (meanwhile)
                meanwhile(context);
            fill(context.output, added + (input == no_stage ? 0 : context.inputs[0].at(0, 0)[0]));
        };
        Task task{.name = name, .is_source = input == no_stage, .run = run};
        if (input != no_stage)
            task.inputs = {{input}};
        return stages.add({name, test_format.box(), task});
    }

    std::optional<Comp> comp;
    std::vector<std::string> ran;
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

TEST_P(Results, a_render_cancelled_half_way_keeps_what_it_finished_and_nothing_half_done)
{
    StageGraph stages;
    const RenderOptions cancelled;
    bool cancels = true;
    const StageId first = add_step(stages, "first", no_stage, 1);
    const StageId second = add_step(stages, "second", first, 2, [&](const TaskContext& context) {
        if (std::exchange(cancels, false))
            cancelled.cancellation.cancel();
        context.cancellation.check();
    });
    const RenderTarget target{add_step(stages, "third", second, 3)};
    EXPECT_THROW(comp->renderer.render(stages, {&target, 1}, cancelled), Cancelled);
    EXPECT_THAT(ran, ElementsAre("first", "second"));
    EXPECT_EQ(comp->renderer.render(stages, {&target, 1})[0].at(3, 3)[0], 6);
    EXPECT_THAT(ran, ElementsAre("first", "second", "second", "third"));
}

TEST_P(Results, two_renders_that_ask_at_once_compute_once)
{
    StageGraph stages;
    std::future<float> other;
    RenderTarget target;
    const auto render = [&] { return comp->renderer.render(stages, {&target, 1})[0].at(0, 0)[0]; };
    target.stage = add_step(stages, "costly", no_stage, 7, [&](const TaskContext&) {
        if (ran.size() > 1)
            return;
        other = std::async(std::launch::async, render);
        // The pause only gives a render that fails to wait the time to show it.
        other.wait_for(std::chrono::milliseconds(100));
    });
    EXPECT_EQ(render(), 7);
    EXPECT_EQ(other.get(), 7);
    EXPECT_THAT(ran, ElementsAre("costly"));
}

TEST_P(Results, after_a_shot_has_played_a_change_at_the_end_recomputes_only_the_end_on_every_frame)
{
    comp->define("clock", "__device__ float4 clock(Time t) { return t.frame; }").node("now", "clock");
    comp->node("soft", "two_pass_blur", {"now"}, R"({"size": 3})");
    for (int frame = 1; frame <= 30; ++frame)
        EXPECT_EQ(launches({.time = 1.0 * frame, .is_draft = true}), 3);
    comp->graph.nodes.at("out").params.set("offset", 2);
    for (int frame = 1; frame <= 30; ++frame)
        EXPECT_EQ(launches({.time = 1.0 * frame, .is_draft = true}), 1) << frame;
}

TEST_P(Results, a_claimed_result_stays_exactly_as_long_as_a_frame_needs_it)
{
    StageGraph stages;
    const RenderTarget target{add_step(stages, "still", no_stage, 1)};
    const std::int64_t before = device().counters().bytes_in_use;
    std::vector<Claim> frames{comp->renderer.claim(stages), comp->renderer.claim(stages)};
    for (; !frames.empty(); frames.pop_back())
        comp->renderer.render(stages, {&target, 1}, {.keep = Keep::Shared});
    EXPECT_THAT(ran, ElementsAre("still"));
    EXPECT_EQ(device().counters().bytes_in_use, before);
}

TEST_P(Results, a_window_of_frames_is_not_in_memory_at_once)
{
    StageGraph stages;
    std::vector<StageId> frames;
    frames.reserve(100);
    for (int frame = 0; frame < 100; ++frame)
        frames.push_back(add_step(stages, std::to_string(frame), no_stage, 1));
    RenderTarget target{frames[0]};
    for (const StageId frame : std::span(frames).subspan(1))
        target.stage = stages.add({"sum", test_format.box(), Task{.name = "sum", .inputs = {{target.stage}, {frame}}}});
    const std::size_t image = test_format.box().area() * 16;
    EXPECT_LE(comp->renderer.peak_bytes(stages, {&target, 1}), 10 * image);
}

TEST_P(Results, one_run_of_a_task_fills_the_outputs_that_are_needed)
{
    const auto run = [&](const TaskContext& context) {
        ran.emplace_back();
        for (std::size_t i = 0; i < context.outputs.size(); ++i)
            if (const Raster& output = context.outputs[i]; !output.box.empty()) {
                ran.back() += std::to_string(i);
                fill(output, 10.0f * static_cast<float>(i));
            }
    };
    StageGraph stages;
    std::vector<TaskOutput> outputs;
    for (const char* layer : {"beauty", "depth", "motion"})
        outputs.push_back({.box = test_format.box(), .settings = hash_of(layer)});
    const StageId first = stages.add_task("layers", {.name = "layers", .run = run}, outputs);
    const std::vector<Raster> rasters =
        comp->renderer.render(stages, std::array{RenderTarget{first + 2}, RenderTarget{first}});
    EXPECT_THAT(ran, ElementsAre("02"));
    EXPECT_EQ(rasters[0].at(1, 1)[0], 20);
    EXPECT_EQ(rasters[1].at(1, 1)[0], 0);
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
