#include "cuda/devices.h"
#include "host/core/base/error.h"
#include "host/engine/codegen/raw_launch.h"
#include "tests/support/comp.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using RawKernels = DeviceTest;

constexpr Box odd_box{-3, 5, 34, 28};

TEST_P(RawKernels, ThreadsCoverTheOutputsBoxAndWritesBeyondItAreDropped)
{
    const TestImage plate = random_image(1, 0, 1, odd_box);
    Comp comp(device());
    comp.define("flip", R"(
#pragma bounds source
__global__ void flip(Output out, Image source, Pixel p, float gain = 1)
{
    const Box box = out.box();
    if (p.x % 2 == 0)
        out.set(p.x, box.y + box.t - 1 - p.y, source.at(p.x, p.y) * gain);
    out.set(p.x - 100000, p.y, 9);
})");
    comp.image("plate", plate).node("out", "flip", {"plate"}, R"({"gain": 2})");
    const auto expected = [&](int x, int y) {
        const Color c = x % 2 == 0 ? plate.at(x, 32 - y) : Color{};
        return Color{2 * c[0], 2 * c[1], 2 * c[2], 2 * c[3]};
    };
    EXPECT_TRUE(matches(comp.render("out"), expected, 0));

    const auto programs = programs_asked_for();
    comp.node("out", "flip", {"plate"}, R"({"gain": 4})");
    EXPECT_EQ(comp.render("out", {.region = {2, 6, 3, 7}}).at(2, 6)[0], 4 * plate.at(2, 26)[0]);
    EXPECT_EQ(programs_asked_for(), programs);
}

TEST_P(RawKernels, ShiftedTilesCoverAnyRegionOnceAndOnlyThatIsComputed)
{
    Comp comp(device());
    comp.define("tiles", R"(
#pragma tile      tiles 5 3
#pragma blocksize 2 1
#pragma bounds    source
__global__ void tiles(Output out, Image source, Pixel p, int2 shift = 0)
{
    for (int i = 0; i < 15; ++i)
        out.add(p.x - shift.x + i % 5, p.y - shift.y + i / 5, {p.x, p.y, out.box().width(), 1});
})");
    comp.image("plate", random_image(1, 0, 1, odd_box));
    for (const std::array<int, 2> shift : {std::array{0, 0}, {4, 2}}) {
        comp.node("out", "tiles", {"plate"}, fmt::format(R"({{"shift": [{}, {}]}})", shift[0], shift[1]));
        for (const Box& region : {odd_box, Box{-2, 7, 7, 8}, Box{10, 9, 20, 15}}) {
            comp.renderer.clear_cache();
            const auto expected = [&](int x, int y) {
                const Color tile{std::floor((x + shift[0]) / 5.0) * 5, std::floor((y + shift[1]) / 3.0) * 3,
                                 1.0 * region.width(), 1};
                return region.contains(x, y) ? tile : Color{};
            };
            EXPECT_TRUE(matches(comp.render("out", {.region = region}), expected, 0)) << to_string(region);
        }
    }
}

TEST_P(RawKernels, StagesThatDifferOnlyInTheirTilesAreNotTheSame)
{
    Comp comp(device());
    comp.define("corners", R"(
#pragma stage fine = mark()
#pragma stage coarse = mark()
#pragma tile  fine 2 2
#pragma tile  coarse 4 4
__global__ void mark(Output out, Pixel p) { out.set(p.xy, 1); }
__device__ float4 corners(float4 fine, float4 coarse) { return {fine.x, coarse.x, 0, 0}; })");
    const auto expected = [](int x, int y) { return Color{(x | y) % 2 ? 0.0 : 1.0, (x | y) % 4 ? 0.0 : 1.0, 0, 0}; };
    EXPECT_TRUE(matches(comp.node("out", "corners").render("out"), expected, 0));
}

/// Each thread reads what its mirror image in the block wrote.
const std::string declarations = R"(
#pragma blocksize 8 1
template <class A, class B> struct Pair { A a; B b; };
__shared__ float outside[8];
template <class T> __device__ T mirrored(T value)
{
    static __shared__ T slots[8];
    slots[threadIdx.x] = value;
    __syncthreads();
    return slots[7 - threadIdx.x];
}
__global__ void declarations(Output out, Pixel p)
{
    const int own = threadIdx.x, other = 7 - own;
    __shared__ Pair<int, float> pairs[8], last;
    volatile __shared__ char bytes[2][8];
    __shared__ float *pointers[8];
    outside[own] = own;
    pairs[own] = {own, 0.5f};
    bytes[1][own] = sizeof(bytes) + own;
    pointers[own] = &outside[own];
    if (own == 7)
        last = pairs[7];
    __syncthreads();
    out.set(p.xy, {*pointers[other], pairs[other].a + last.b, bytes[1][other], mirrored(own) + mirrored(0.25f)});
})";

TEST_P(RawKernels, SharedVariablesAreDeclaredInAnyOfCudasWays)
{
    Comp comp(device());
    const auto expected = [](int x, int) {
        const double other = 7 - x % 8;
        return Color{other, other + 0.5, other + 16, other + 0.25};
    };
    comp.define("declarations", declarations).node("out", "declarations");
    EXPECT_TRUE(matches(comp.render("out"), expected, 0));
}

TEST_P(RawKernels, SharedVariablesMeanWhatTheyDoInCuda)
{
    // Each leaves in `result` what the thread's mirror image in the block has as `own`.
    const std::string swap = "line[own] = own; __syncthreads(); result = line[7 - own];";
    const std::pair<std::string, std::string> cases[] = {
        {"", "__shared__ int line[8], zero; zero = 0;" + swap + "decltype(zero) copy = zero; result = copy += result;"},
        {"", "switch (mode) { case 0: result = 1; __shared__ int line[8]; break; case 1:" + swap + "}"},
        {"", "if (mode) goto used; __shared__ int line[8]; result = 1; used:" + swap},
        {"#define EIGHT [8]", "__shared__ int line EIGHT;" + swap},
        {"", "__shared__ struct Item { int n; } items[8]; items[own] = Item{own}; __syncthreads();"
             "result = items[7 - own].n;"},
        {"template <int n> __device__ constexpr int count(int (&)[n]) { return n; }",
         "__shared__ int line[8]; static_assert(count(line) == 8);" + swap}};
    for (const auto& [before, body] : cases) {
        Comp comp(device());
        comp.define("swap",
                    fmt::format("#pragma blocksize 8 1\n{}\n__global__ void swap(Output out, Pixel p, int mode = 1)"
                                "{{ int own = threadIdx.x, result = 0; {} out.set(p.xy, result); }}",
                                before, body));
        const auto expected = [](int x, int) { return Color{7.0 - x % 8, 7.0 - x % 8, 7.0 - x % 8, 7.0 - x % 8}; };
        EXPECT_TRUE(matches(comp.node("out", "swap").render("out"), expected, 0)) << body;
    }
}

TEST_P(RawKernels, AFunctionBesideAKernelCanHaveSharedVariablesToo)
{
    Comp comp(device());
    comp.define("beside", R"(
#pragma stage ones = fill()
__global__ void fill(Output out, Pixel p) { out.set(p.xy, 1); }
__device__ float4 beside(float4 ones)
{
    volatile __shared__ float factor;
    factor = 2;
    return ones * float(factor);
})");
    EXPECT_TRUE(matches(
        comp.node("out", "beside").render("out"),
        [](int, int) {
            return Color{2, 2, 2, 2};
        },
        0));
}

TEST_P(RawKernels, AGridOverAnInputGathersIntoASmallStageWithAtomics)
{
    TestImage plate = random_image(2, -4, 4, odd_box);
    plate.pixels[7][1] = NAN;
    Comp comp(device());
    comp.define("gather", R"(
#pragma blocksize 8 4
#pragma stage     totals = count(source)
#pragma stagesize totals 3 1
#pragma grid      totals source
__global__ void count(Output out, Image source)
{
    const Box box = source.box();
    for (int i : Grid::stride(box.width() * box.height())) {
        const float4 color = source.at(box.x + i % box.width(), box.y + i / box.width());
        out.add(0, 0, {1, i, Grid::tid() == i, 0});
        out.min(1, 0, color);
        out.max(2, 0, color);
    }
}
__device__ float4 gather(Image source, float4 totals) { return totals; })");
    const TestImage result = comp.image("plate", plate).node("out", "gather", {"plate"}).render("out");

    Color least{};
    Color greatest{};
    for (const Color& pixel : plate.pixels) {
        for (int c = 0; c < 4; ++c) {
            least[c] = std::fmin(least[c], pixel[c]);
            greatest[c] = std::fmax(greatest[c], pixel[c]);
        }
    }
    const auto count = static_cast<double>(odd_box.area());
    EXPECT_EQ(result.at(0, 0), (Color{count, count * (count - 1) / 2, count, 0}));
    EXPECT_EQ(result.at(1, 0), least);
    EXPECT_EQ(result.at(2, 0), greatest);
}

/// A block is one row of 48 threads, so its second warp is half full. Each row of the frame tries something else.
const std::string cooperation = R"(
#pragma blocksize    48
#pragma sharedmemory 48 * 4
extern "C" __global__ void __launch_bounds__(48) cooperation(Output out)
{
    const int thread = threadIdx.x, lane = thread % warpSize, row = blockIdx.y;
    const uint all = thread < 32 ? 0xffffffff : 0xffff;
    extern __shared__ int numbers[];
    __shared__ int slots[4];
    float4 result = 0;
    if (row == 0) {
        result = {__shfl_sync(all, thread, 3), __shfl_up_sync(all, thread, 2), __shfl_down_sync(all, thread, 3, 8),
                  __shfl_xor_sync(all, float2(0, thread), 5).y};
    } else if (row == 1) {
        result = {__ballot_sync(all, lane % 3 == 0) & 0xffff, __any_sync(all, thread == 40), __all_sync(all, thread != 40),
                  __popc(__match_any_sync(all, thread / 10))};
    } else if (row == 2) {
        result = {__syncthreads_count(thread < 7), __syncthreads_or(thread == 47) != 0, __syncthreads_and(thread < 47) != 0, 0};
    } else if (row == 3) {
        numbers[thread] = thread;
        for (int step = 1; step < 48; step *= 2) {
            __syncthreads();
            const int before = thread >= step ? numbers[thread - step] : 0;
            __syncthreads();
            numbers[threadIdx.x] += before;
        }
        result.x = numbers[thread];
    } else if (row == 4) {
        const uint odd = __ballot_sync(all, lane % 2);
        if (lane % 2)
            result.x = __shfl_sync(odd, thread, 1);
        __syncwarp(all);
        result.y = __shfl_xor_sync(all, result.x, 1);
    } else if (row == 5) {
        if (thread < 4)
            slots[thread] = thread == 3 ? -1 : 0;
        __syncthreads();
        atomicAdd(&slots[0], thread);
        atomicMax(&slots[1], thread % 11);
        atomicOr(&slots[2], 1 << thread % 5);
        const bool is_first = atomicCAS(&slots[3], -1, thread) == -1;
        const int firsts = __syncthreads_count(is_first);
        result = {slots[0], slots[1], slots[2], firsts};
    }
    out.set(thread, row, result);
})";

Color expected_cooperation(int thread, int row)
{
    const auto color = [](int r, int g, int b, int a) { return Color{1.0 * r, 1.0 * g, 1.0 * b, 1.0 * a}; };
    const int warp = thread / 32 * 32;
    int same_tens = 0;
    for (int other = warp; other < std::min(warp + 32, 48); ++other)
        same_tens += other / 10 == thread / 10 ? 1 : 0;
    const Color rows[] = {
        color(warp + 3, thread - warp < 2 ? thread : thread - 2, thread % 8 < 5 ? thread + 3 : thread, thread ^ 5),
        color(0b1001001001001001, warp == 32, warp == 0, same_tens),
        color(7, 1, 0, 0),
        color(thread * (thread + 1) / 2, 0, 0, 0),
        thread % 2 == 1 ? color(warp + 1, 0, 0, 0) : color(0, warp + 1, 0, 0),
        color(47 * 48 / 2, 10, 31, 1)};
    return rows[row];
}

TEST_P(RawKernels, ThreadsCooperateThroughShufflesVotesBarriersAndSharedMemory)
{
    Comp comp(device());
    comp.define("cooperation", cooperation).node("out", "cooperation", {}, R"({"format": [48, 6]})");
    EXPECT_TRUE(matches(comp.render("out"), expected_cooperation, 0));
}

TEST_P(RawKernels, ABarrierDoesNotWaitForThreadsThatHaveReturned)
{
    Comp comp(device());
    comp.define("early", R"(
#pragma blocksize 32 32
__global__ void early(Output out, Pixel p)
{
    __shared__ float rows[32];
    if (threadIdx.y >= 20)
        return;
    if (threadIdx.x == 0)
        rows[threadIdx.y] = p.y;
    __syncthreads();
    out.set(p.x, p.y, rows[19 - threadIdx.y]);
})");
    const auto expected = [](int, int y) {
        const double value = y % 32 < 20 ? y - y % 32 + 19 - y % 32 : 0;
        return Color{value, value, value, value};
    };
    EXPECT_TRUE(matches(comp.node("out", "early").render("out"), expected, 0));
}

TEST_P(RawKernels, AskingForMoreSharedMemoryThanAGpuHasIsAnErrorOnEveryDevice)
{
    Comp comp(device());
    comp.define("greedy", "#pragma sharedmemory size\n__global__ void greedy(Output out, float size = 49153) {}");
    EXPECT_THAT([&] { comp.node("out", "greedy").render("out"); },
                ThrowsMessage<NodeError>(HasSubstr("sharedmemory is 49153 bytes")));
}

const std::string misspelt =
    "#pragma help text\n__global__ void misspelt(Output out)\n{\n\tout.set(0, 0, 0.5 * 2. * oops);\n}";

TEST_P(RawKernels, ACompilersErrorIsAtTheAuthorsLineAndColumn)
{
    Comp comp(device());
    comp.define("misspelt", misspelt).node("out", "misspelt");
    EXPECT_THAT([&] { comp.render("out"); }, ThrowsMessage<Error>(HasSubstr("misspelt.cu:4:27: error: ")));
}

ON_EVERY_DEVICE(RawKernels);

Program program_of(const std::string& name, const std::string& source, std::vector<Operand> operands = {})
{
    const OperatorHandle op = generated_operator(name, source);
    operands.insert(operands.begin(), TableOperand{no_stage, "Output"});
    const Call call{op, op->definition.stages.back().callee, operands};
    return RawLaunch(StageGraph(), call, {{0, 0, 1, 1}, op->definition.block_size}).program();
}

TEST(RawKernelsWithoutAGpu, CompileForCudaWithErrorsAtTheAuthorsLineAndColumn)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    EXPECT_THAT(compile_for_cuda(program_of("cooperation", cooperation)), testing::StartsWith("\177ELF"));
    EXPECT_THAT(compile_for_cuda(program_of("declarations", declarations, {PixelOperand{}})),
                testing::StartsWith("\177ELF"));
    EXPECT_THAT([&] { compile_for_cuda(program_of("misspelt", misspelt)); },
                ThrowsMessage<Error>(HasSubstr("misspelt.cu:4:27: error: ")));
}

} // namespace
} // namespace pragmatte::test
