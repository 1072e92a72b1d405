#include "tests/ui/editor_fixture.h"
#include "ui/roto/model/roto_editor.h"
#include "ui/tracker/model/track_edits.h"

namespace pragmatte::test {
namespace {

using testing::ElementsAre;

class ShapeEdits : public EditorTest {
protected:
    void SetUp() override
    {
        load(R"("matte": {"op": "roto"},
            "tracks": {"op": "tracker", "params": {"track1": {"keys": [[1, [10, 10], "linear"], [11, [30, 20]]]}}})");
        editor.select("matte");
        roto()->add("box", rectangle_outline({0, 0}, {8, 6}));
    }

    std::shared_ptr<RotoEditor> roto() { return held_ = RotoEditor::of(editor); }

    Point lowest_corner_at(int frame)
    {
        editor.frame = frame;
        return bounds_of(roto()->outlines().at(0))[0];
    }

private:
    std::shared_ptr<RotoEditor> held_;
};

TEST_F(ShapeEdits, AChangeAtAnotherFrameIsAKeyAndOneStepToUndo)
{
    editor.frame = 11;
    roto()->reshape("Move", rectangle_outline({20, 0}, {28, 6}));
    EXPECT_EQ(lowest_corner_at(1), (Point{0, 0}));
    EXPECT_NEAR(lowest_corner_at(6).x, 10, 1e-9);
    editor.document.undo();
    EXPECT_EQ(lowest_corner_at(11), (Point{0, 0}));
}

TEST_F(ShapeEdits, AShapeThatFollowsATrackerStaysWhereItWasDrawn)
{
    roto()->follow("tracks");
    EXPECT_LT(length(lowest_corner_at(1)), 1e-6);
    EXPECT_LT(length(lowest_corner_at(11) - Point{20, 10}), 1e-6);
}

TEST_F(ShapeEdits, DeleteTakesTheSelectedPointsAndThenTheShape)
{
    roto()->points = {0};
    roto()->remove();
    EXPECT_EQ(roto()->outlines().at(0).size(), 3U);
    roto()->remove();
    EXPECT_EQ(stated("matte", "shapes"), "null");
}

TEST_F(ShapeEdits, TheSelectionGoesWithAShapeThatIsCopiedAndReordered)
{
    roto()->duplicate();
    roto()->reorder(-1);
    roto()->reorder(-1);
    EXPECT_EQ(roto()->selected(), 0U);
    EXPECT_EQ(roto()->shapes().at(0).name, "box2");
    EXPECT_EQ(roto()->shapes().at(1).name, "box1");
}

TEST_F(ShapeEdits, TracksAreAddedUpToFourAndClearedFromTheCurrentFrame)
{
    for (int click = 0; click < 4; ++click)
        place_track(editor, "tracks", {5, 5});
    EXPECT_THAT(placed_tracks(node("tracks")), ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(last_message(), testing::HasSubstr("has 4 tracks"));
    clear_tracks(editor, "tracks", {0}, Frames::Later);
    EXPECT_EQ(read_track(node("tracks"), 0), (TrackKeys{{1, {10, 10}}}));
}

} // namespace
} // namespace pragmatte::test
