#include "host/viewer/view_worker.h"
#include "tests/viewer/viewer_support.h"

#include <gmock/gmock.h>

#include <semaphore>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;

/// A node that holds the worker up: each evaluation of it says that it has begun, and waits to be let through.
std::counting_semaphore<> arrived(0);
std::counting_semaphore<> allowed(0);

OperatorHandle gate_operator()
{
    static const NativeNode node{"test", "void gate(Image source);",
                                 [](const NodeContext&, std::span<const Picture* const> inputs) {
                                     arrived.release();
                                     allowed.acquire();
                                     return *inputs[0];
                                 }};
    return std::make_shared<Operator>(Operator{
        .definition = parse_declaration({"gate", std::string(node.declaration)}, node.common), .native = &node});
}

class Working : public testing::Test {
protected:
    Working()
    {
        use_our_config(comp.graph);
        comp.library.add(gate_operator());
        set_color(R"({"expr": "frame / 10"})");
    }

    void set_color(const std::string& value)
    {
        comp.node("flat", "constant", {}, "{\"color\": " + value + "}");
        ++revision;
    }

    ViewJob job(const std::string& node = "flat", bool continuous = false)
    {
        return {.graph = std::make_shared<Graph>(comp.graph),
                .library = {std::shared_ptr<void>(), &comp.library},
                .renderer = {std::shared_ptr<void>(), &comp.renderer},
                .revision = revision,
                .fusion = Fusion::Full,
                .request = view_of(node),
                .continuous = continuous};
    }

    ViewOutcome finish(const ViewJob& work)
    {
        worker->show(work);
        worker->wait();
        return worker->take().value();
    }

    /// What the worker has to show once it has begun a second job, which came in the middle of the first.
    std::optional<ViewOutcome> overtake(bool first_continuous)
    {
        comp.node("held", "gate", {"flat"});
        worker->show(job("held", first_continuous));
        arrived.acquire();
        set_color("0.5");
        worker->show(job("held", true));
        allowed.release();
        arrived.acquire();
        std::optional<ViewOutcome> between = worker->take();
        allowed.release();
        worker->wait();
        EXPECT_TRUE(is_grey(worker->take().value().frame, 0.5));
        return between;
    }

    static testing::AssertionResult is_grey(const SharedFrame& frame, double value)
    {
        if (!frame)
            return testing::AssertionFailure() << "there is no frame";
        return shows(frame->pixels, [&](int, int) { return encoded({value, value, value}); });
    }

    std::int64_t launches() const { return comp.renderer.device().counters().kernels_launched; }

    Comp comp{*shared_device(DeviceKind::Cpu)};
    std::uint64_t revision = 0;
    std::optional<ViewWorker> worker{std::in_place, 1 << 20, [] {}};
};

TEST_F(Working, AStaleJobIsCancelled)
{
    EXPECT_FALSE(overtake(false));
}

TEST_F(Working, ADragThatOutrunsItsRendersStillGetsPictures)
{
    const std::optional<ViewOutcome> between = overtake(true);
    ASSERT_TRUE(between);
    EXPECT_TRUE(is_grey(between->frame, 0.1));
}

TEST_F(Working, AFailureNamesItsNodeAndTheNextJobWorks)
{
    comp.node("look", "lut", {"flat"}, R"({"file": "/no/such.cube"})").node("end", "dot", {"look"});
    const std::optional<ViewFailure> failure = finish(job("end")).frame->failure;
    ASSERT_TRUE(failure);
    EXPECT_EQ(failure->node, "look");
    EXPECT_THAT(failure->cause, testing::HasSubstr("such.cube"));
    EXPECT_TRUE(is_grey(finish(job()).frame, 0.1));
}

TEST_F(Working, APictureTooLargeForMemoryIsNoFailureOfTheDevice)
{
    comp.node("vast", "noise", {}, R"({"format": [131072, 131072]})").node("soft", "auto_levels", {"vast"});
    const std::optional<ViewFailure> failure = finish(job("soft")).frame->failure;
    ASSERT_TRUE(failure);
    EXPECT_THAT(failure->cause, testing::HasSubstr("does not fit"));
    EXPECT_FALSE(failure->of_device);
}

TEST_F(Working, ReadingAheadFollowsThePlayheadAndStopsAtTheBudget)
{
    const std::size_t frame_bytes = finish(job()).frame->bytes();
    worker.emplace(4 * frame_bytes, [] {});
    finish(job());
    worker->set_playhead(Playhead{1, -1, 1, 9});
    worker->wait();
    EXPECT_THAT(worker->cached_frames(), ElementsAre(1, 7, 8, 9));
    EXPECT_TRUE(is_grey(worker->cached(8), 0.8));
    worker->set_playhead(Playhead{8, -1, 1, 9});
    worker->wait();
    EXPECT_THAT(worker->cached_frames(), ElementsAre(5, 6, 7, 8));
}

TEST_F(Working, AnEditEmptiesTheSequenceAndUndoingItBringsTheFramesBack)
{
    finish(job());
    worker->set_playhead(Playhead{1, 1, 1, 4});
    worker->wait();
    worker->set_playhead(std::nullopt);
    set_color("0.7");
    finish(job());
    EXPECT_FALSE(worker->cached(3) && is_grey(worker->cached(3), 0.3));

    set_color(R"({"expr": "frame / 10"})");
    finish(job());
    EXPECT_THAT(worker->cached_frames(), ElementsAre(1, 2, 3, 4));
    EXPECT_TRUE(is_grey(worker->cached(3), 0.3));
}

TEST_F(Working, OnceItHasRestedAPanComputesNothingUpstream)
{
    ViewJob close = job();
    close.request.viewport = {.width = 16, .height = 16, .fit = false, .center = {8, 8}};
    finish(close);
    close.request.viewport.center = {50, 40};
    const std::int64_t before = launches();
    finish(close);
    // The zoom and the display.
    EXPECT_EQ(launches() - before, 2);
}

} // namespace
} // namespace pragmatte::test
