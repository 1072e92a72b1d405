#include "host/viewer/frame_cache.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

std::vector<int> played(std::optional<Playhead> playhead, std::size_t count)
{
    std::vector<int> frames;
    for (; playhead && frames.size() < count; playhead = playhead->next())
        frames.push_back(playhead->frame);
    return frames;
}

SharedFrame picture(int number)
{
    return std::make_shared<ViewFrame>(ViewFrame{.key = Hasher().add(number).finish()});
}

const std::size_t picture_bytes = picture(0)->bytes();

TEST(Playhead, LoopsBouncesOrEnds)
{
    EXPECT_THAT(played(Playhead{2, 1, 1, 3, LoopMode::Loop}, 5), ElementsAre(2, 3, 1, 2, 3));
    EXPECT_THAT(played(Playhead{2, -1, 1, 3, LoopMode::Bounce}, 6), ElementsAre(2, 1, 2, 3, 2, 1));
    EXPECT_THAT(played(Playhead{9, 1, -1, 1, LoopMode::Once}, 9), ElementsAre(9, -1, 0, 1));
    EXPECT_THAT(played(Playhead{4, 1, 4, 4, LoopMode::Bounce}, 3), ElementsAre(4, 4, 4));
}

TEST(Playhead, KnowsHowSoonEachFrameIsPlayed)
{
    for (const LoopMode mode : {LoopMode::Loop, LoopMode::Bounce, LoopMode::Once}) {
        for (int index = 0; index < 2 * 7 * 7; ++index) {
            const Playhead playhead{index % 7, index < 49 ? 1 : -1, 1, 5, mode};
            const int frame = index / 7 % 7;
            const std::vector<int> frames = played(playhead, 20);
            EXPECT_EQ(std::min<std::int64_t>(playhead.steps_to(frame), std::ssize(frames)),
                      std::find(frames.begin(), frames.end(), frame) - frames.begin());
        }
    }
}

TEST(Metronome, KeepsTheRateThroughJitterAndDoesNotRushAfterAStall)
{
    const Metronome::Clock::time_point start;
    Metronome metronome(25, start);
    for (int frame = 1; frame <= 50; ++frame)
        metronome.tick(metronome.due() + (frame % 5) * 3ms);
    EXPECT_EQ(metronome.due(), start + 51 * 40ms);
    EXPECT_NEAR(metronome.achieved_fps().value_or(0), 25, 0.4);

    for (int frame = 0; frame < 10; ++frame)
        metronome.tick(start + 3s + frame * 200ms);
    EXPECT_EQ(metronome.due(), start + 4840ms);
    EXPECT_NEAR(metronome.achieved_fps().value_or(0), 5, 1e-9);
}

TEST(FrameCache, WhenFullItKeepsWhatIsPlayedSoonest)
{
    FrameCache cache(3 * picture_bytes);
    Playhead playhead{1, 1, 1, 10};
    for (const int frame : {1, 2, 3})
        EXPECT_TRUE(cache.store(frame, picture(frame), playhead));
    EXPECT_FALSE(cache.store(4, picture(4), playhead));
    playhead.frame = 2;
    EXPECT_TRUE(cache.store(4, picture(4), playhead));
    EXPECT_THAT(cache.frames(), ElementsAre(2, 3, 4));
    EXPECT_EQ(cache.bytes(), 3 * picture_bytes);
}

TEST(FrameCache, TheFramesOfAStillShareOnePicture)
{
    FrameCache cache(picture_bytes);
    for (const int frame : {1, 2, 3})
        EXPECT_TRUE(cache.store(frame, picture(0), {1, 1, 1, 3}));
    EXPECT_THAT(cache.frames(), ElementsAre(1, 2, 3));
}

TEST(FrameCache, PicturesFromBeforeAChangeStayUntilTheirRoomIsNeeded)
{
    FrameCache cache(2 * picture_bytes);
    const Playhead playhead{1, 1, 1, 10};
    cache.store(2, picture(2), playhead);
    cache.store(1, picture(1), playhead);
    cache.forget_frames();
    EXPECT_FALSE(cache.at_frame(1));
    EXPECT_THAT(cache.former_frames(), ElementsAre(1, 2));
    EXPECT_TRUE(cache.store(9, picture(19), playhead));
    EXPECT_THAT(cache.former_frames(), ElementsAre(1));
}

TEST(FrameCache, TheNextFrameIsKeptHoweverSmallTheBudget)
{
    FrameCache cache(0);
    const Playhead playhead{1, 1, 1, 10};
    cache.store(1, picture(1), playhead);
    EXPECT_TRUE(cache.store(2, picture(2), playhead));
    EXPECT_FALSE(cache.store(3, picture(3), playhead));
    EXPECT_THAT(cache.frames(), ElementsAre(2));
}

} // namespace
} // namespace pragmatte::test
