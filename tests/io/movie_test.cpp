#include "host/core/base/files.h"
#include "host/core/base/frame_range.h"
#include "host/core/base/process.h"
#include "host/io/image_file.h"
#include "tests/io/file_test.h"

#include <cmath>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;

class Movies : public FileTest {
protected:
    void SetUp() override
    {
        FileTest::SetUp();
        REQUIRE_PROGRAM("ffmpeg");
    }

    /// Encodes frames of 64 x 48 whose Y, Cb and Cr are flat.
    std::string encode(const std::string& name, const std::vector<std::array<int, 3>>& frames,
                       const std::vector<std::string>& options)
    {
        std::string planes;
        for (const auto& frame : frames)
            for (int plane = 0; plane < 3; ++plane)
                planes.append(plane == 0 ? 64 * 48 : 32 * 24, char(frame[plane]));
        std::vector<std::string> command{"ffmpeg", "-v",         "error",    "-f",      "rawvideo", "-s", "64x48",
                                         "-r",     "24000/1001", "-pix_fmt", "yuv420p", "-i",       "-"};
        command.insert(command.end(), options.begin(), options.end());
        command.push_back(folder / name);
        const ProcessResult result = run_process(command, planes);
        EXPECT_EQ(result.status, 0) << result.errors;
        return folder / name;
    }

    /// Frame n has the luma 16 + 4n.
    std::string counting(const std::string& name, const std::vector<std::string>& options)
    {
        std::vector<std::array<int, 3>> frames;
        for (int frame = 1; frame <= 50; ++frame)
            frames.push_back({16 + 4 * frame, 128, 128});
        return encode(name, frames, options);
    }

    int number_shown(const std::string& file, int time, std::string_view params = raw)
    {
        return int(std::lround(read(file, params, {.time = double(time)}).at(9, 9)[0] * 219 / 4));
    }

    static std::string probe(const std::string& file)
    {
        return run_process({"ffprobe", "-v", "error", "-count_frames", "-show_streams", file}).output;
    }

    /// The first sample of each plane of the first frame.
    static std::vector<int> first_codes(const std::string& file, const std::string& format, int planes, int bytes)
    {
        const std::string raw_frame =
            run_process({"ffmpeg", "-i", file, "-frames:v", "1", "-pix_fmt", format, "-f", "rawvideo", "-"}).output;
        std::vector<int> codes;
        for (int plane = 0; plane < planes; ++plane) {
            const auto byte = [&](int index) {
                return int(std::uint8_t(raw_frame.at(raw_frame.size() / planes * plane + index)));
            };
            codes.push_back(byte(0) + (bytes == 2 ? 256 * byte(1) : 0));
        }
        return codes;
    }
};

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
    EXPECT_EQ(number_shown(file, 60), 50);
    EXPECT_EQ(number_shown(file, 1053, R"({"colorspace": "raw", "offset": 1000, "after": "loop"})"), 3);
    EXPECT_THAT([&] { number_shown(file, 60, R"({"last": 70})"); }, fails_with("has no frame 60, only 1-50"));
}

TEST_P(Movies, AreReadWithTheirOwnRangeAndMatrix)
{
    // The 75% orange (0.75, 0.5, 0.25) and white, from each standard's equations.
    const auto lossless = [](const char* matrix, const char* range) {
        return std::vector<std::string>{"-c:v", "libx264", "-qp", "0", "-colorspace", matrix, "-color_range", range};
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

TEST_P(Movies, ARotatedMovieIsUpright)
{
    const std::string flat = encode("a.mp4", {{128, 128, 128}}, {});
    ASSERT_EQ(run_process({"ffmpeg", "-i", flat, "-c", "copy", "-metadata:s:v", "rotate=90", folder / "b.mp4"}).status,
              0);
    EXPECT_EQ(read("b.mp4").format, (Format{48, 64}));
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

ON_EVERY_DEVICE(Movies);

} // namespace
} // namespace pragmatte::test
