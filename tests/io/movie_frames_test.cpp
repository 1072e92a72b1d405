// One number is one picture in any container, at a cost in step with the frames that are used.
#include "host/core/base/files.h"
#include "host/io/image_file.h"
#include "tests/io/movie_test.h"
#include "tests/support/scoped_variable.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace pragmatte::test {
namespace {

class MovieFrames : public MovieTest {
protected:
    /// Puts a script on the PATH that runs before the real program.
    void before(const std::string& program, const std::string& script)
    {
        const std::string text =
            fmt::format("#!/bin/sh\n{}\nexec {} \"$@\"\n", script, find_program(program).value_or(""));
        std::filesystem::permissions(folder.write("bin/" + program, text), std::filesystem::perms::owner_all);
        path_.emplace("PATH", fmt::format("{}:{}", folder / "bin", environment("PATH").value_or("")));
    }

    void log(const std::string& program) { before(program, fmt::format("echo \"$*\" >>{}", folder / "log")); }
    long starts() const { return std::ranges::count(read_file(folder / "log"), '\n'); }

private:
    std::optional<ScopedVariable> path_;
};

TEST_P(MovieFrames, OneNumberIsOnePictureWhereverReadingStarts)
{
    // Each is cut from frames with the luma 16 + 4n, for n from 1 to 48.
    for (const auto& [name, lost] : {std::pair("count_xavc.mxf", 0),
                                     {"count_nokey.mkv", 12},
                                     {"count_opencut.mkv", 12},
                                     {"count_h264.qt", 0},
                                     {"count_prog.mpg", 0}}) {
        EXPECT_EQ(open_image(sample(name))->header.movie_frames, 48 - lost) << name;
        for (const int frame : {30, 48 - lost, 1})
            EXPECT_EQ(number_shown(sample(name), frame), frame + lost) << name;
    }
}

TEST_P(MovieFrames, ATransportStreamMayStartAnywhereAndHaveAnyName)
{
    const std::string whole = read_file(counting("a.ts", {"-c:v", "mpeg2video", "-q", "1", "-g", "6", "-bf", "2"}));
    constexpr std::size_t packet = 188;
    const std::string file = folder.write("capture.bin", whole.substr(whole.size() / packet / 5 * packet));
    const int frames = open_image(file)->header.movie_frames;
    EXPECT_THAT(frames, testing::AllOf(testing::Gt(30), testing::Lt(45)));
    for (const int frame : {frames, 1})
        EXPECT_EQ(number_shown(file, frame), 50 - frames + frame);
    EXPECT_EQ(number_shown(file, frames + 2, R"({"colorspace": "raw", "after": "loop"})"), 52 - frames);
    EXPECT_THAT([&] { write("a.mpg"); }, fails_with("can be read, but not written"));
}

TEST_P(MovieFrames, AVaryingRateIsNotTakenForAConstantOne)
{
    const std::string file =
        counting("a.mov", {"-vf", "setpts='if(gt(N,20),PTS+9,PTS)'", "-fps_mode", "passthrough", "-c:v", "prores_ks"});
    EXPECT_EQ(open_image(file)->header.movie_frames, 50);
    EXPECT_EQ(number_shown(file, 40), 40);
}

TEST_P(MovieFrames, OpeningAQuickTimeFileDoesNotReadItThrough)
{
    const std::string files[] = {counting("a.mov", {"-c:v", "prores_ks"}),
                                 counting("a.mp4", {"-c:v", "libx264", "-x264-params", "b-adapt=0:scenecut=0"})};
    before("ffprobe", R"(case "$*" in *-read_intervals*) ;; *) exit 1 ;; esac)");
    for (const std::string& file : files)
        EXPECT_EQ(open_image(file)->header.movie_frames, 50);
}

TEST_P(MovieFrames, ManyMoviesAtOnceKeepTheirDecoders)
{
    const std::string movie = read_file(counting("a.mov", {"-c:v", "prores_ks"}));
    for (int index = 0; index < 9; ++index)
        folder.write(fmt::format("{}.mov", index), movie);
    log("ffmpeg");
    for (int frame = 1; frame <= 5; ++frame)
        for (int index = 0; index < 9; ++index)
            EXPECT_EQ(number_shown(fmt::format("{}.mov", index), frame), frame);
    EXPECT_LE(starts(), 10);
}

TEST_P(MovieFrames, PlayingBackwardsDecodesLongRuns)
{
    const std::string file = counting("a.mp4", {"-c:v", "libx264", "-crf", "4"});
    log("ffmpeg");
    for (int frame = 50; frame >= 1; --frame)
        EXPECT_EQ(number_shown(file, frame), frame);
    EXPECT_LE(starts(), 3);
}

TEST_P(MovieFrames, AnOldFfmpegIsRefusedByName)
{
    const std::string file = counting("a.mov", {"-c:v", "prores_ks"});
    // What FFmpeg 4.4 says.
    before("ffmpeg", "echo \"Unrecognized option 'fps_mode'.\" >&2; exit 1");
    EXPECT_THAT([&] { number_shown(file, 1); }, fails_with("FFmpeg 5.1 or newer"));
    before("ffprobe", "echo \"No match for section 'stream_side_data'\" >&2; exit 1");
    EXPECT_THAT([&] { open_image(folder.write("b.mov", read_file(file))); }, fails_with("FFmpeg 5.1 or newer"));
}

ON_EVERY_DEVICE(MovieFrames);

} // namespace
} // namespace pragmatte::test
