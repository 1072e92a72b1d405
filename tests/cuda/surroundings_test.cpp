#include "host/core/base/files.h"
#include "tests/cuda/mock_gpu.h"

#include <gmock/gmock.h>

#include <map>
#include <sstream>

namespace pragmatte::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string constant = R"("last": {"op": "constant"})";
const std::string no_nvrtc = "PRAGMATTE_NVRTC=/nowhere/libnvrtc.so";

TEST_F(MockGpu, auto_and_doctor_say_why_a_gpu_is_not_used_and_cuda_fails_for_the_same_reason)
{
    save_graph(constant);
    const std::map<std::string, std::string> reasons{
        {"MOCK_CUDA_ARCHITECTURE=61", "it is sm_61, and the oldest GPU"},
        {"MOCK_CUDA_ARCHITECTURE=200", "does not compile for sm_200, only for GPUs from sm_"},
        {"MOCK_CUDA_VERSION=11080", "the NVIDIA driver is for CUDA 11.8"},
        {"MOCK_CUDA_POOLS=0", "no memory pools"},
        {"MOCK_CUDA_DEVICES=0", "no CUDA-capable device"},
        {no_nvrtc, "NVRTC (/nowhere/libnvrtc.so) is not installed"}};
    for (const auto& [setting, reason] : reasons) {
        const ProcessResult automatic = run({"render", "comp.pmat", "--stats", "stats.json"}, {setting});
        EXPECT_TRUE(succeeded(automatic));
        EXPECT_THAT(automatic.errors, AllOf(testing::StartsWith("Warning: "), HasSubstr(reason)));
        EXPECT_THAT(read_file(folder / "stats.json"), HasSubstr("\"cpu\""));
        EXPECT_THAT(run({"doctor"}, {setting}).output, HasSubstr(reason));
        const std::string empty_cache = "PRAGMATTE_CACHE=" + folder / "cache";
        EXPECT_TRUE(failed(run({"render", "comp.pmat", "--device", "cuda"}, {setting, empty_cache}), 3, reason));
    }
}

TEST_F(MockGpu, a_gpu_newer_than_nvrtc_runs_the_kernels_of_its_generation)
{
    save_graph(constant);
    const ProcessResult result = run({"render", "comp.pmat", "--stats", "stats.json"}, {"MOCK_CUDA_ARCHITECTURE=98"});
    EXPECT_TRUE(succeeded(result));
    EXPECT_EQ(result.errors, "");
    EXPECT_THAT(read_file(folder / "stats.json"), HasSubstr("cuda:0 Mock GPU"));
}

TEST_F(MockGpu, a_kernel_from_the_cache_or_a_pack_needs_no_nvrtc)
{
    save_graph(constant);
    const std::string cache = "PRAGMATTE_CACHE=" + folder / "cache";
    ASSERT_TRUE(succeeded(
        run_pragmatte({"compile", "comp.pmat", "-o", "pack", "--target", "sm_80"}, {folder.path(), {cache}})));
    const std::string gpu = "MOCK_CUDA_ARCHITECTURE=86";
    EXPECT_TRUE(succeeded(run({"render", "comp.pmat", "--device", "cuda"}, {gpu, no_nvrtc, cache})));

    const std::string empty_cache = "PRAGMATTE_CACHE=" + folder / "empty";
    const ProcessResult packed =
        run({"render", "comp.pmat", "--kernels", "pack", "--stats", "stats.json"}, {gpu, no_nvrtc, empty_cache});
    EXPECT_EQ(packed.errors, "");
    EXPECT_THAT(read_file(folder / "stats.json"), HasSubstr("cuda:0 Mock GPU"));

    const ProcessResult foreign =
        run({"render", "comp.pmat", "--kernels", "pack", "--device", "cuda"}, {no_nvrtc, empty_cache});
    EXPECT_TRUE(failed(foreign, 3, "NVRTC"));
    EXPECT_THAT(foreign.errors, HasSubstr("it is for sm_80, and this device runs sm_90"));
}

TEST_F(MockGpu, nvrtc_finds_its_builtins_outside_the_loaders_path)
{
    save_graph(constant);
    // Without its cache the loader knows only the system's own folders. Run as a program, it is taken for a leak.
    const ProcessResult result =
        run_process({"env", "-u", "LD_LIBRARY_PATH", "ASAN_OPTIONS=detect_leaks=0",
                     "PRAGMATTE_CACHE=" + folder / "cache", "ld.so", "--inhibit-cache", program_path("pragmatte"),
                     "compile", folder / "comp.pmat", "-o", folder / "pack", "--target", "sm_90"});
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.output, HasSubstr("1 kernel for sm_90"));
}

struct LoggedLaunch {
    std::string entry;
    int columns = 0;
    int rows = 0;
    int first_row = 0;
    int end_row = 0;
};

std::vector<LoggedLaunch> launches_of(const std::string& log, const std::string& entry)
{
    std::istringstream lines(read_file(log));
    std::vector<LoggedLaunch> launches;
    for (LoggedLaunch one; lines >> one.entry >> one.columns >> one.rows >> one.first_row >> one.end_row;)
        if (one.entry == entry)
            launches.push_back(one);
    return launches;
}

/// The rows of blocks that the pieces cover, if each starts where the one before ends; otherwise -1.
int rows_covered(const std::vector<LoggedLaunch>& pieces)
{
    int end = 0;
    for (const LoggedLaunch& piece : pieces)
        end = piece.first_row == end ? piece.end_row : -1;
    return end;
}

TEST_F(MockGpu, the_tallest_format_is_launched_in_pieces_that_cuda_accepts)
{
    save_graph(R"("board": {"op": "checkerboard"}, "soft": {"op": "blur", "inputs": ["board"], "params": {"size": 30}},
        "last": {"op": "erode", "inputs": ["soft"], "params": {"size": 30}})",
               4, 131072);
    ASSERT_TRUE(succeeded(run({"render", "comp.pmat", "--device", "cuda"}, {"MOCK_CUDA_LOG=log"})));
    std::vector<LoggedLaunch> pieces = launches_of(folder / "log", "fused");
    ASSERT_GE(pieces.size(), 2);
    pieces.resize(2);
    // A block has two rows of pixels.
    EXPECT_EQ(rows_covered(pieces), 65536);
    EXPECT_EQ(pieces[1].rows, 1);
}

TEST_F(MockGpu, only_under_a_watchdog_is_a_large_launch_split)
{
    folder.write("fill.cu", "__global__ void fill(Output out, Pixel p) { out.set(p.x, p.y, float4(1)); }");
    save_graph(R"("last": {"op": "fill"})", 2048, 2048);
    const std::vector<std::string> render{"render", "comp.pmat", "--device", "cuda", "--plugins", "."};
    ASSERT_TRUE(succeeded(run(render, {"MOCK_CUDA_LOG=whole"})));
    EXPECT_EQ(launches_of(folder / "whole", "raw").size(), 1);
    EXPECT_EQ(launches_of(folder / "whole", "fused").size(), 1);

    ASSERT_TRUE(succeeded(run(render, {"MOCK_CUDA_LOG=split", "MOCK_CUDA_WATCHDOG=1"})));
    const std::vector<LoggedLaunch> raw = launches_of(folder / "split", "raw");
    EXPECT_EQ(raw.size(), 4);
    EXPECT_EQ(rows_covered(raw), 2048 / 16);
    EXPECT_THAT(raw, testing::Each(testing::Field(&LoggedLaunch::rows, 2048 / 16))) << "an author's gridDim is whole";
    const std::vector<LoggedLaunch> fused = launches_of(folder / "split", "fused");
    EXPECT_EQ(fused.size(), 2);
    EXPECT_EQ(rows_covered(fused), 2048 / 2);
}

TEST_F(MockGpu, a_batch_has_compiled_for_every_keyed_choice_before_its_first_frame_ends)
{
    // Frame 1 alone needs none of the merges. The render ends at frame 2, whose plate is missing.
    save_graph(
        R"("bg": {"op": "constant"}, "fg": {"op": "radial"}, "gone": {"op": "read", "params": {"file": "no.exr"}},
        "a": {"op": "merge", "inputs": ["bg", "fg"], "params": {"disable": {"expr": "frame < 20"}}},
        "b": {"op": "invert", "inputs": ["a"], "params": {"disable": {"expr": "frame < 10 || frame > 25"}}},
        "last": {"op": "switch", "inputs": ["b", "gone"], "params": {"which": {"expr": "frame == 2"}}})");
    const std::string cache = "PRAGMATTE_CACHE=" + folder / "cache";
    EXPECT_TRUE(failed(run({"render", "comp.pmat", "--device", "cuda", "-F", "1-30"}, {cache}), 1, "no.exr"));
    EXPECT_THAT(folder.files(), Not(testing::Contains("out.0010.exr")));
    EXPECT_TRUE(succeeded(run({"render", "comp.pmat", "--device", "cuda", "-F", "3-30"}, {cache, no_nvrtc})));
}

} // namespace
} // namespace pragmatte::test
