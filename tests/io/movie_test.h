// Making movies with ffmpeg, and looking into those that we write.
#pragma once

#include "host/core/base/process.h"
#include "tests/io/file_test.h"

#include <cmath>

namespace pragmatte::test {

class MovieTest : public FileTest {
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

    static std::string sample(const std::string& name) { return source_path("tests/io/samples/movies/" + name); }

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

} // namespace pragmatte::test
