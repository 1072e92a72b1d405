#include "tests/io/movie_test.h"
#include "host/core/base/files.h"
#include "host/core/base/frame_range.h"
#include "host/io/image_file.h"

#include <fmt/core.h>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;

class Movies : public MovieTest {};

TEST_P(Movies, AnyFrameIsTheRightOneInAnyOrder)
{
    const std::vector<std::string> long_groups{
        "-c:v", "libx264", "-crf", "4", "-x264-params", "keyint=7:bframes=3:b-adapt=0:scenecut=0:open-gop=1"};
    std::vector<std::string> late_start = long_groups;
    late_start.insert(late_start.end(), {"-output_ts_offset", "10"});
    for (const std::string& file : {counting("a.mp4", long_groups), counting("a.mkv", late_start),
                                    counting("a.avi", long_groups), counting("a.MOV", {"-c:v", "prores_ks"})}) {
        EXPECT_EQ(open_image(file)->header.movie_frames, 50) << file;
        for (const int frame : {42, 43, 41, 50, 1, 2, 28, 14})
            EXPECT_EQ(number_shown(file, frame), frame) << file;
    }
}

TEST_P(Movies, FramesThatAnEditListHidesDoNotCount)
{
    const std::string whole = counting("a.mp4", {"-c:v", "libx264", "-crf", "4", "-g", "30"});
    ASSERT_EQ(run_process({"ffmpeg", "-ss", "0.4170833", "-i", whole, "-c", "copy", folder / "cut.mp4"}).status, 0);
    EXPECT_EQ(open_image(folder / "cut.mp4")->header.movie_frames, 40);
    EXPECT_EQ(number_shown("cut.mp4", 1), 11);
    EXPECT_EQ(number_shown("cut.mp4", 40), 50);
}

TEST_P(Movies, HoldOrLoopBeyondTheirEnds)
{
    const std::string file = counting("a.mov", {"-c:v", "prores_ks"});
    EXPECT_THAT([&] { number_shown(file, 51); }, fails_with("has no frame 51, only 1-50"));
    EXPECT_THAT([&] { number_shown(file, 0); }, fails_with("has no frame 0"));
    EXPECT_EQ(number_shown(file, 60, R"({"colorspace": "raw", "after": "hold"})"), 50);
    EXPECT_EQ(number_shown(file, 1053, R"({"colorspace": "raw", "offset": 1000, "after": "loop"})"), 3);
    EXPECT_THAT([&] { number_shown(file, 60, R"({"last": 70})"); }, fails_with("has no frame 60, only 1-50"));
}

TEST_P(Movies, AreReadWithTheirOwnRangeAndMatrix)
{
    // The 75% orange (0.75, 0.5, 0.25) and white, from each standard's equations.
    const auto lossless = [](const char* matrix, const char* range) {
        // From 7.1 on, FFmpeg converts frames whose tags differ from the stream's.
        const std::string tags = fmt::format("setparams=colorspace={}:range={}", matrix, range);
        return std::vector<std::string>{"-vf", tags,          "-c:v", "libx264",      "-qp",
                                        "0",   "-colorspace", matrix, "-color_range", range};
    };
    for (const std::string& file : {encode("709.mp4", {{133, 94, 159}, {235, 128, 128}}, lossless("bt709", "tv")),
                                    encode("601.mp4", {{136, 91, 161}, {235, 128, 128}}, lossless("smpte170m", "tv")),
                                    encode("full.mp4", {{136, 89, 163}, {255, 128, 128}}, lossless("bt709", "pc"))}) {
        EXPECT_THAT(read(file, raw).at(9, 9), is_color({0.75, 0.5, 0.25, 1}, 0.006)) << file;
        EXPECT_THAT(read(file, raw, {.time = 2}).at(9, 9), is_color({1, 1, 1, 1}, 1e-6)) << file;
    }
}

TEST_P(Movies, H264IsWrittenAsTaggedVideoRangeRec709)
{
    comp().graph.project.set("fps", 23.976);
    comp().image("in", flat_image({0.75, 0.5, 0.25, 1}, {64, 48}));
    const std::string file = write("a.mp4", raw, {1, 2, 3});
    EXPECT_THAT(first_codes(file, "yuv444p", 3, 1), testing::Pointwise(testing::DoubleNear(1), {133, 94, 159}));
    for (const char* fact : {"codec_name=h264", "pix_fmt=yuv420p", "color_space=bt709", "color_range=tv",
                             "r_frame_rate=24000/1001", "nb_read_frames=3"})
        EXPECT_THAT(probe(file), HasSubstr(fact));
}

TEST_P(Movies, ProResKeepsStraightAlpha)
{
    const TestImage image = flat_image({0.375, 0.25, 0.125, 0.5}, {64, 48});
    const std::string file = write(image, "a.mov", raw);
    EXPECT_THAT(probe(file), testing::AllOf(HasSubstr("profile=4444"), HasSubstr("color_space=bt709")));
    EXPECT_THAT(first_codes(file, "yuva444p10le", 4, 2),
                testing::Pointwise(testing::DoubleNear(1), {533, 374, 634, 512}));
    EXPECT_TRUE(matches(read(write(image, "b.mov")), image, 0.003));
    EXPECT_THAT(probe(write(image, "c.mov", R"({"channels": "rgb"})")), HasSubstr("profile=HQ"));
}

TEST_P(Movies, EveryCodecKeepsOddSizesOrderAndOrientation)
{
    comp().define("count", "__device__ float4 count(Pixel p, Time t) { return {t.frame / 8, p.y / 40.0, 0.5, 1}; }");
    for (const auto& [name, codec] : {std::pair("a.mp4", "h264"),
                                      {"b.mp4", "h265"},
                                      {"c.mov", "prores422"},
                                      {"d.webm", "vp9"},
                                      {"e.mkv", "ffv1"},
                                      {"f.mxf", "auto"}}) {
        comp().node("in", "count", {}, R"({"format": [257, 121]})");
        write(name, std::string(R"({"colorspace": "raw", "codec": ")") + codec + "\"}", parse_frames("1-6"));
        for (const int frame : {1, 4, 6}) {
            const TestImage image = read(name, raw, {.time = double(frame)});
            EXPECT_EQ(image.format, (Format{257, 121})) << name;
            EXPECT_THAT(image.at(30, 8), is_color({frame / 8.0, 0.2, 0.5, 1}, 0.03)) << name;
        }
    }
}

TEST_P(Movies, ATurnedOrMirroredMovieIsUpright)
{
    // The pixel at the top left is white.
    std::string frame(std::size_t{64} * 48 * 3, '\0');
    frame.replace(0, 3, 3, '\xff');
    ASSERT_EQ(run_process({"ffmpeg", "-f", "rawvideo", "-s", "64x48", "-pix_fmt", "rgb24", "-i", "-", "-c:v", "qtrle",
                           folder / "a.mov"},
                          frame)
                  .status,
              0);
    struct Case {
        /// QuickTime shows (x, y) at (a x + c y, b x + d y), with y pointing down.
        std::array<int, 4> matrix;
        Format format;
        int x, y;
    };
    for (const Case& each : {Case{{0, 1, -1, 0}, {48, 64}, 47, 63},
                             {{0, -1, 1, 0}, {48, 64}, 0, 0},
                             {{-1, 0, 0, -1}, {64, 48}, 63, 0},
                             {{-1, 0, 0, 1}, {64, 48}, 63, 47}}) {
        std::string movie = read_file(folder / "a.mov");
        const std::size_t matrix = movie.find("tkhd") + 44;
        for (int index = 0; index < 4; ++index)
            movie.replace(matrix + std::array{0, 4, 12, 16}[index], 2,
                          {char(each.matrix[index] >> 8), char(each.matrix[index])});
        const TestImage image = read(folder.write(fmt::format("{}-{}.mov", each.x, each.y), movie), raw);
        EXPECT_EQ(image.format, each.format);
        EXPECT_EQ(image.at(each.x, each.y)[0], 1) << each.x << ", " << each.y;
    }
    EXPECT_EQ(read(sample("rot90.mp4")).format, (Format{96, 160}));
}

TEST_P(Movies, ACleanApertureIsNotCropped)
{
    EXPECT_EQ(read(sample("clap.mov")).format, (Format{160, 96}));
}

TEST_P(Movies, AFrameOfAnotherSizeIsAnError)
{
    const std::string first = read_file(counting("a.h264", {}));
    const std::string second = read_file(counting("b.h264", {"-s", "32x48"}));
    const std::string file = folder.write("both.h264", first + second);
    EXPECT_THAT([&] { number_shown(file, 100); }, fails_with("the size of its frames changes"));
}

/// B - Y, as a code of Cb with that many bits.
double blue_code(const Color& color, double red_weight, double blue_weight, int bits)
{
    const double luma = red_weight * color[0] + (1 - red_weight - blue_weight) * color[1] + blue_weight * color[2];
    return (128 + 112 * (color[2] - luma) / (1 - blue_weight)) * (1 << (bits - 8));
}

TEST_P(Movies, ChromaIsReadWhereItLies)
{
    // Cb rises by 8 from each sample to the next, across and down, and is 128 at the sample (4, 4).
    std::string planes(std::size_t{16} * 16, char(126));
    for (int index = 0; index < 64; ++index)
        planes += char(64 + 8 * (index % 8 + index / 8));
    planes.append(64, char(128));
    for (const auto& [location, code] : {std::pair("left", 126), {"center", 124}, {"topleft", 128}}) {
        const std::string file = folder / (location + std::string(".mkv"));
        ASSERT_EQ(run_process({"ffmpeg", "-f", "rawvideo", "-s", "16x16", "-chroma_sample_location", location, "-i",
                               "-", "-c:v", "ffv1", "-chroma_sample_location", location, file},
                              planes)
                      .status,
                  0);
        EXPECT_NEAR(blue_code(read(file, raw).at(8, 7), 0.299, 0.114, 8), code, 0.6) << location;
    }
    // ProRes has no tag. Its sample n, under the pixel 2n, is 400 + 8n.
    const TestImage ramp = read(sample("chroma_ramp.mov"), raw);
    EXPECT_NEAR(blue_code(ramp.at(30, 9), 0.2126, 0.0722, 10), 520, 0.6);
}

TEST_P(Movies, ChromaIsWrittenOnTheLeftColumn)
{
    // Cb is 128 at the pixel 8, and rises by 8 with each.
    comp().define("tint", R"(__device__ float4 tint(Pixel p) {
        float cb = (floorf(p.x) - 8) / 28;
        return {0.5f, 0.5f - 0.1873f * cb, 0.5f + 1.8556f * cb, 1}; })");
    comp().node("in", "tint", {}, R"({"format": [16, 16]})");
    for (const auto& [name, format] : {std::pair("a.mp4", "yuv420p"), {"a.mov", "yuv422p"}}) {
        const std::string file = write(name, R"({"colorspace": "raw", "quality": 100, "channels": "rgb"})");
        const std::string planes =
            run_process({"ffmpeg", "-i", file, "-pix_fmt", format, "-f", "rawvideo", "-"}).output;
        EXPECT_NEAR(std::uint8_t(planes.at(16 * 16 + 8 * 3 + 4)), 128, 1) << name;
    }
}

TEST_P(Movies, FieldsKeepTheirOwnChroma)
{
    const TestImage image = read(sample("tff.mp4"), raw);
    const double top = blue_code(image.at(9, 31), 0.2126, 0.0722, 8);
    const double bottom = blue_code(image.at(9, 30), 0.2126, 0.0722, 8);
    EXPECT_NEAR(top, 90, 2);
    EXPECT_NEAR(bottom, 166, 2);
    for (int y = 0; y < 32; ++y)
        EXPECT_NEAR(blue_code(image.at(9, y), 0.2126, 0.0722, 8), y % 2 == 1 ? top : bottom, 0.6) << y;
}

TEST_P(Movies, GreyFollowsItsRange)
{
    EXPECT_THAT(read(sample("grey_tv.mp4"), raw).at(9, 9), is_color({0, 0, 0, 1}, 1e-6));
    const std::string deep = folder / "deep.mkv";
    std::string white;
    for (int index = 0; index < 16 * 16; ++index)
        white += {char(940 % 256), char(940 / 256)};
    ASSERT_EQ(run_process({"ffmpeg", "-f", "rawvideo", "-s", "16x16", "-pix_fmt", "gray10le", "-color_range", "tv",
                           "-i", "-", "-c:v", "ffv1", "-color_range", "tv", deep},
                          white)
                  .status,
              0);
    EXPECT_THAT(read(deep, raw).at(9, 9), is_color({1, 1, 1, 1}, 0.002));
}

TEST_P(Movies, WebmHasItsAlpha)
{
    EXPECT_NEAR(read(sample("overlay.webm")).at(9, 9)[3], 0.25, 0.005);
}

TEST_P(Movies, ARateUnlikeTheProjectsWarnsAndOpRunKeepsIt)
{
    reading(sample("ntsc.mp4"));
    write("a.exr");
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("has 29.97 frames a second, and plays at the project's 24")));
    const ProcessResult result = run_pragmatte({"op", "run", "grade", sample("ntsc.mp4"), "-o", folder / "a.mov"});
    EXPECT_EQ(result.errors, "");
    EXPECT_THAT(probe(folder / "a.mov"), HasSubstr("r_frame_rate=30000/1001"));
}

TEST_P(Movies, NamesAreNeverOptionsOrProtocols)
{
    const TestImage image = flat_image({0.5, 0.5, 0.5, 1}, {16, 16});
    for (const char* name : {"-y.mov", "pipe:1.mov", "a'b\" 100% $x;.mov"})
        EXPECT_TRUE(matches(read(write(image, name)), image, 0.003)) << name;
}

TEST_P(Movies, AFailedFrameLeavesNoMovie)
{
    for (const char* name : {"a.1.exr", "a.2.exr", "a.4.exr"})
        save_image(folder / name, flat_image({0, 0, 0, 1}, {16, 16}));
    reading("a.#.exr").node("out", "write", {"in"}, R"({"file": "out.mov"})");
    const BatchResult result =
        render_batch(comp().graph, comp().library, comp().renderer, {.frames = {1, 2, 3, 4}, .keep_going = true});
    EXPECT_EQ(result.rendered, 0);
    EXPECT_THAT(result.failed, testing::ElementsAre(3));
    EXPECT_THAT(folder.files(), testing::ElementsAre("a.1.exr", "a.2.exr", "a.4.exr"));
}

TEST_P(Movies, ATruncatedMovieIsAnError)
{
    for (const char* flags : {"+faststart", "-faststart"}) {
        const std::string whole =
            read_file(counting(flags + std::string(".mov"), {"-c:v", "prores_ks", "-movflags", flags}));
        const std::string cut = folder.write(flags + std::string("cut.mov"), whole.substr(0, whole.size() / 2));
        EXPECT_THAT([&] { number_shown(cut, 50); }, fails_with("cannot read \"" + cut));
    }
}

TEST_P(Movies, WhatIsLeftOfATruncatedMatroskaFileDoesNotPassForAll)
{
    reading(sample("cut.mkv"));
    write("a.exr", "{}", {12});
    EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("is truncated after frame 12")));
    EXPECT_THAT([&] { write("a.exr", "{}", {13}); }, fails_with("only 1-12: the file is truncated"));
}

ON_EVERY_DEVICE(Movies);

} // namespace
} // namespace pragmatte::test
