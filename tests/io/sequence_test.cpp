#include "host/core/base/files.h"
#include "host/core/base/frame_range.h"
#include "host/graph/graph_file.h"
#include "host/io/sequence.h"
#include "tests/io/file_test.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <filesystem>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;

TEST(FrameRange, TakesSingleFramesStepsAndNegativeEnds)
{
    EXPECT_THAT(parse_frames("5"), ElementsAre(5));
    EXPECT_THAT(parse_frames("1-6x2"), ElementsAre(1, 3, 5));
    EXPECT_THAT(parse_frames("-2--1"), ElementsAre(-2, -1));
    EXPECT_THAT(parse_frames("-1-1,9 7"), ElementsAre(-1, 0, 1, 9, 7));
}

TEST(FrameRange, TakesOpenCuesForms)
{
    EXPECT_THAT(parse_frames("10-6x-1"), ElementsAre(10, 9, 8, 7, 6));
    EXPECT_THAT(parse_frames("10-5x-2"), ElementsAre(10, 8, 6));
    EXPECT_THAT(parse_frames("1-7y3"), ElementsAre(2, 3, 5, 6));
    EXPECT_THAT(parse_frames("1-4:2"), testing::UnorderedElementsAre(1, 2, 3, 4));
}

TEST(FrameRange, RefusesWhatIsNoRange)
{
    for (const char* range : {"", "a", "1-", "5-1", "1-5x0", "1-5x-1", "1.5", "1-2-3", "99999999999", "1-9000000"})
        EXPECT_THROW(parse_frames(range), std::invalid_argument) << range;
}

TEST(FrameRange, IsDescribedInFewRanges)
{
    EXPECT_EQ(describe_frames(std::vector{-3, -2, -1, 4, 10, 12, 14, 20, 21}), "-3--1,4,10-14x2,20-21");
}

TEST(FramePattern, PadsAsPrintfDoes)
{
    EXPECT_EQ(FramePattern("a.####.exr").path(12), "a.0012.exr");
    EXPECT_EQ(FramePattern("a.%04d.exr").path(-2), "a.-002.exr");
    EXPECT_EQ(FramePattern("a.###.exr").path(1000), "a.1000.exr");
    EXPECT_EQ(FramePattern("a.#.exr").path(0), "a.0.exr");
    EXPECT_EQ(FramePattern("a_%d.exr").path(999), "a_999.exr");
}

TEST(FramePattern, TakesTheMarksOfOtherProgramsWhereItHasNoneOfItsOwn)
{
    EXPECT_EQ(FramePattern("h.$F4.exr").path(12), "h.0012.exr");
    EXPECT_EQ(FramePattern("h_$F.exr").path(12), "h_12.exr");
    EXPECT_EQ(FramePattern("h@@@@.exr").path(12), "h0012.exr");
    EXPECT_EQ(FramePattern("h.@.exr").path(12), "h.12.exr");
    EXPECT_EQ(FramePattern("h.##.@@.exr").path(7), "h.07.@@.exr");
    for (const char* path : {"icon@2x.png", "me@.png", "a@@b.png", "$FILE.png", "$F4/a.png"})
        EXPECT_EQ(FramePattern(path).path(7), path);
}

TEST(FramePattern, LeavesOtherMarksAsText)
{
    for (const char* path : {"take #2.png", "50%done.png", "100% %s %n.png", "shot#/a.png", "%04d/a.png"})
        EXPECT_EQ(FramePattern(path).path(7), path);
    EXPECT_EQ(FramePattern("#/50% #1.##.png").path(7), "#/50% #1.07.png");
}

TEST(FramePattern, MatchesOnlyItsOwnPadding)
{
    const FramePattern pattern("dir/a.####.exr");
    EXPECT_EQ(pattern.frame_of("a.-002.exr"), -2);
    EXPECT_EQ(pattern.frame_of("a.12345.exr"), 12345);
    for (const char* name : {"a.12.exr", "a.00012.exr", "a.0012.exr.bak", "b.0012.exr", "a."})
        EXPECT_EQ(pattern.frame_of(name), std::nullopt) << name;
}

TEST(Folder, ListsEachSequenceAsOneEntry)
{
    const ScratchFolder folder;
    for (const char* name :
         {"a.-001.exr", "a.0000.exr", "a.0002.exr", "a.01.exr", "a.02.exr", "B_999.PNG", "B_1000.PNG", "c-1001.dpx",
          "c-1002.dpx", "lone.0001.exr", "v1.mov", "v2.mov", "n1.txt", "n2.txt", ".hidden", "z/inner.exr"})
        folder.write(name, "12345");
    std::vector<std::string> listed;
    for (const FolderEntry& entry : list_folder(folder.path()))
        listed.push_back(entry.name + " " + describe_frames(entry.frames) + " " + std::to_string(entry.bytes));
    EXPECT_THAT(listed, ElementsAre("z  0", "a.####.exr -1-0,2 15", "a.##.exr 1-2 10", "B_#.PNG 999-1000 10",
                                    "c-####.dpx 1001-1002 10", "lone.0001.exr  5", "n1.txt  5", "n2.txt  5",
                                    "v1.mov  5", "v2.mov  5"));
    EXPECT_EQ(find_sequence(folder / "B_1000.PNG").pattern, folder / "B_#.PNG");
    EXPECT_THAT(find_sequence(folder / "a.02.exr").frames, ElementsAre(1, 2));
    EXPECT_EQ(find_sequence(folder / "lone.0001.exr").pattern, folder / "lone.0001.exr");
    EXPECT_THAT([&] { list_folder(folder / "none"); }, fails_with("none"));
}

class Sequences : public FileTest {
protected:
    /// Each frame's red is its number.
    void make(const std::string& pattern, const std::vector<int>& frames)
    {
        for (const int frame : frames)
            save_image(FramePattern(folder / pattern).path(frame), flat_image({double(frame), 0, 0, 1}));
    }

    /// Black is 0.
    std::vector<int> shown(const std::string& pattern, std::string_view params, int first, int last)
    {
        std::vector<int> frames;
        for (int time = first; time <= last; ++time)
            frames.push_back(int(read(pattern, params, {.time = double(time)}).at(0, 0)[0]));
        return frames;
    }
};

TEST_P(Sequences, MayHaveNegativeFramesNoPaddingAndNoFrameOne)
{
    save_image(folder / "a.-002.exr", flat_image({-2, 0, 0, 1}));
    EXPECT_THAT(shown("a.####.exr", "{}", -2, -2), ElementsAre(-2));
    make("b.#.exr", {999, 1000});
    EXPECT_THAT(shown("b.%d.exr", "{}", 999, 1000), ElementsAre(999, 1000));
}

TEST_P(Sequences, GapsFollowTheMissingPolicy)
{
    make("a.#.exr", {2, 6});
    EXPECT_THAT(shown("a.#.exr", R"({"missing": "hold"})", 1, 7), ElementsAre(2, 2, 2, 2, 2, 6, 6));
    EXPECT_THAT(shown("a.#.exr", R"({"missing": "nearest"})", 1, 7), ElementsAre(2, 2, 2, 2, 6, 6, 6));
    EXPECT_THAT(shown("a.#.exr", R"({"missing": "black"})", 1, 7), ElementsAre(0, 2, 0, 0, 0, 6, 0));
    EXPECT_THAT([&] { shown("a.#.exr", "{}", 3, 3); },
                fails_with("a.3.exr\": there is no such file; the sequence has frames 2,6"));
}

TEST_P(Sequences, FramesBeyondTheFilesAreMissingUnlessARangeOrAPolicyIsStated)
{
    make("a.#.exr", {2, 3});
    EXPECT_THAT([&] { shown("a.#.exr", "{}", 4, 4); }, fails_with("a.4.exr"));
    EXPECT_THAT(shown("a.#.exr", R"({"first": 2, "last": 3})", 1, 4), ElementsAre(2, 2, 3, 3));
    EXPECT_THAT(shown("a.#.exr", R"({"before": "black", "after": "hold"})", 1, 4), ElementsAre(0, 2, 3, 3));
    EXPECT_THAT(shown("a.#.exr", R"({"after": "loop"})", 3, 6), ElementsAre(3, 2, 3, 2));
    const Comp& held = reading("a.#.exr", R"({"after": "hold"})");
    EXPECT_THAT(to_text(held.graph, held.library), testing::HasSubstr(R"("after": "hold")"));
}

TEST_P(Sequences, LoopAndBounceOverAnOffsetRange)
{
    make("a.####.exr", {1000, 1001, 1002, 1003, 1004});
    const std::string range = R"({"first": 1001, "last": 1003, "offset": -1000, )";
    EXPECT_THAT(shown("a.####.exr", range + R"("before": "loop", "after": "loop"})", -1, 5),
                ElementsAre(1002, 1003, 1001, 1002, 1003, 1001, 1002));
    EXPECT_THAT(shown("a.####.exr", range + R"("before": "bounce", "after": "bounce"})", -1, 6),
                ElementsAre(1003, 1002, 1001, 1002, 1003, 1002, 1001, 1002));
}

TEST_P(Sequences, ALoopListsItsFolderOnceAndAgainWhenThatChanges)
{
    make("a.#.exr", {1, 2});
    std::filesystem::last_write_time(folder.path(), *modification_time(folder.path()) - std::chrono::hours(1));
    const int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    // Equal events in a row become one, so closing is watched too.
    ASSERT_GE(inotify_add_watch(watch, folder.path().c_str(), IN_OPEN | IN_CLOSE), 0);
    EXPECT_THAT(shown("a.#.exr", R"({"after": "loop"})", 3, 6), ElementsAre(1, 2, 1, 2));
    std::string events(1 << 16, '\0');
    events.resize(std::max<ssize_t>(::read(watch, events.data(), events.size()), 0));
    close(watch);
    int listings = 0;
    for (std::size_t at = 0; at < events.size();) {
        const auto* event = reinterpret_cast<const inotify_event*>(&events[at]);
        listings += event->mask == (IN_OPEN | IN_ISDIR) ? 1 : 0;
        at += sizeof(inotify_event) + event->len;
    }
    EXPECT_EQ(listings, 1);

    make("a.#.exr", {3});
    EXPECT_THAT(shown("a.#.exr", R"({"after": "loop"})", 3, 4), ElementsAre(3, 1));
}

TEST_P(Sequences, ABlackFrameKeepsTheFormatAndCompilesNothing)
{
    make("a.#.exr", {1});
    reading("a.#.exr", R"({"missing": "black"})").node("lifted", "grade", {"in"}, R"({"add": 0.5})").render("lifted");
    const auto programs = programs_asked_for();
    const TestImage black = comp().render("lifted", {.time = 2});
    EXPECT_EQ(black.format, (Format{8, 6}));
    EXPECT_THAT(black.at(1, 1), is_color({0.5, 0.5, 0.5, 0}, 1e-6));
    EXPECT_EQ(programs_asked_for(), programs);
}

TEST_P(Sequences, ChannelsAreMatchedByNameOnEveryFrame)
{
    save_image(folder / "a.1.exr", flat_image({1, 2, 3, 4}), "half", {"R", "G", "B", "mask.A"});
    save_image(folder / "a.2.exr", flat_image({5, 6, 7, 8}), "float", {"a.X", "mask.A", "B", "A"});
    EXPECT_THAT(read("a.#.exr").at(0, 0), is_color({1, 2, 3, 1}, 0));
    EXPECT_THAT(read("a.#.exr", "{}", {.time = 2}).at(0, 0), is_color({0, 0, 7, 8}, 0));
    EXPECT_EQ(read("a.#.exr", "{}", {.time = 2, .layer = "mask.A"}).at(0, 0)[0], 6);
}

TEST_P(Sequences, AFileThatChangesIsReadAgain)
{
    save_image(folder / "a.exr", flat_image({1, 0, 0, 1}));
    EXPECT_EQ(read("a.exr").at(0, 0)[0], 1);
    write_file(folder / "a.exr", read_file(save_image(folder / "b.exr", flat_image({2, 0, 0, 1}))));
    EXPECT_EQ(read("a.exr").at(0, 0)[0], 2);
}

TEST_P(Sequences, AQuestionMarkInAPathIsText)
{
    for (const char* name : {"what?/a.png", "a?b=1.png", "what?/a.tif", "what?/a.jpg", "what?/a.dpx", "what?/a.exr"})
        EXPECT_NEAR(read(write(flat_image({1, 1, 1, 1}), name)).at(0, 0)[0], 1, 0.01) << name;
}

TEST_P(Sequences, AWindowsPathNeedsThePathMap)
{
    make("a.#.exr", {1});
    for (const char* path : {"P:/show/a.#.exr", R"(p:\Show\a.#.exr)", R"(\\nas\show\a.#.exr)"})
        EXPECT_THAT([&] { shown(path, "{}", 1, 1); }, fails_with("path_map"));
    comp().graph.project.set("path_map", Value::Object{{"P:", "/nowhere"},
                                                       {R"(P:\show\)", folder.path()},
                                                       {R"(\\nas\show)", folder.path() + "/"},
                                                       {"/Volumes/show", folder.path()}});
    for (const char* path : {"P:/show/a.#.exr", R"(p:\Show\a.#.exr)", R"(\\nas\show\a.#.exr)", "/Volumes/show/a.#.exr"})
        EXPECT_THAT(shown(path, "{}", 1, 1), ElementsAre(1)) << path;
    EXPECT_THAT([&] { shown("P:/show2/a.#.exr", "{}", 1, 1); }, fails_with("/nowhere/show2/a.1.exr"));
}

TEST_P(Sequences, AFileNamedLikeAPatternIsAStill)
{
    save_image(folder / "take #.exr", flat_image({3, 0, 0, 1}));
    EXPECT_THAT(shown("take #.exr", "{}", 5, 5), ElementsAre(3));
}

ON_EVERY_DEVICE(Sequences);

} // namespace
} // namespace pragmatte::test
