// An author's ordinary slips, as `op check`, `op test` and a render answer them.
#include "cuda/devices.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"
#include "tests/support/program.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

constexpr std::string_view divides = R"(#pragma range size 0 32
__device__ float4 slip(Image source, Pixel p, int size = 8) { return source.at(p.x / size * size, p.y); })";

constexpr std::string_view overruns = R"(__device__ float4 slip(Image source, Pixel p, int size = 2)
{
    float v[25];
    int n = 0;
    for (int j = -size; j <= size; ++j)
        for (int i = -size; i <= size; ++i)
            v[n++] = source.at(p.x + i, p.y + j).x;
    return v[n / 2];
})";

constexpr std::string_view loops = R"(#pragma range size 0 4
__device__ float4 slip(Image source, Pixel p, float size = 1)
{
    float4 sum = 0;
    for (float x = -4; x < 4; x += size)
        sum += source.sample(p.center + float2(x, 0));
    return sum;
})";

constexpr std::string_view strays_on_a_fibre = R"(__global__ void slip(Output out, Image source, Pixel p, int size = 0)
{
    __syncthreads();
    if (size > 0 && threadIdx.x == 3)
        *(volatile int*)(long long)size = 1;
    __syncthreads();
    out.set(p.x, p.y, source.at(p.x, p.y));
})";

class Mistakes : public testing::Test {
protected:
    /// Runs `pragmatte op COMMAND slip.cu ...` on this source.
    ProcessResult op(const std::string& command, std::string_view source, std::vector<std::string> more = {},
                     const std::string& variable = "PRAGMATTE_KERNEL_TIMEOUT=0.3") const
    {
        folder.write("slip.cu", source);
        more.insert(more.begin(), {"op", command, "slip.cu"});
        return run_pragmatte(more, {folder.path(), {variable}});
    }

    ScratchFolder folder;
};

class MistakesWith : public Mistakes, public testing::WithParamInterface<const char*> {
protected:
    void SetUp() override { REQUIRE_PROGRAM(GetParam()); }

    /// The last line keeps another compiler's result in the cache from serving.
    ProcessResult check(std::string_view source) const
    {
        return op("check", fmt::format("{}\n// {}\n", source, GetParam()), {},
                  std::string("PRAGMATTE_CXX=") + GetParam());
    }
};

TEST_P(MistakesWith, AFunctionThatAlwaysReturnsNeedNotShowIt)
{
    const ProcessResult valid = check(R"(
__device__ float sign_of(float x) { if (x < 0) return -1; else if (x >= 0) return 1; }
__device__ float pick(bool on) { if (on) { return 1; } if (!on) { return 0; } }
__device__ float first_above(float x) { for (int i = 0; i < 9; ++i) if (i > x || i == 8) return i; }
__device__ float halved(float x) { while (true) { if (!(x > 1)) return x; x /= 2; } }
__device__ float overlapping(float x) { if (x < 1) return 2; if (x > 0) return 3; }
__device__ float4 slip(float4 c) { return {sign_of(c.x), pick(c.y > 0), first_above(c.z), halved(overlapping(c.w))}; })");
    EXPECT_EQ(valid.status, 0) << valid.errors;
    EXPECT_THAT(valid.errors, ContainsRegex("slip.cu:6:[0-9]+: warning:"));
}

TEST_P(MistakesWith, AHelperWithoutAReturnOrWithALoneOneUnderAnIfIsAnError)
{
    const ProcessResult result =
        check(R"(float mean(float4 c) { float sum = 0; for (int i = 0; i < 4; ++i) sum += c[i]; }
float share(float a, float b) { while (a > 9) a /= 2; if (b > 0) return a / b; }
float4 slip(float4 c) { return share(mean(c), c.w); })");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors,
                AllOf(ContainsRegex("slip.cu:1:[0-9]+: error:"), ContainsRegex("slip.cu:2:[0-9]+: error:")));
}

TEST_P(MistakesWith, AFunctionThatIsDeclaredAndNeverDefinedIsNamed)
{
    EXPECT_TRUE(failed(check("extern \"C\" float forgotten(float);\nfloat4 slip(float4 c) { return forgotten(c.x); }"),
                       1, "forgotten"));
}

TEST_P(MistakesWith, EveryErrorIsShownAtItsLineAndColumnAndAMissingReturnIsOne)
{
    const ProcessResult result = check(R"(__device__ float4 slip(float4 c)
{
    c.rgb = c.bgr * 0.5 * gian;
    c.g = c.green;
    return frobnicate(c);
})");
    EXPECT_TRUE(failed(result, 1, "slip.cu:3:27: error:"));
    EXPECT_THAT(result.errors, AllOf(HasSubstr("slip.cu:4:13: error:"), HasSubstr("slip.cu:5:12: error:")));

    const ProcessResult open_end =
        check("__device__ float4 slip(float4 c)\n{\n    if (c.x > 0.5)\n        return 1;\n}");
    EXPECT_TRUE(failed(open_end, 1, "slip.cu:5:1: error:"));
    EXPECT_THAT(open_end.errors, Not(HasSubstr("warning:")));
}

TEST_P(MistakesWith, WarningsAreOnTheAuthorsLinesOnlyAndComeAgainWhenTheKernelIsCached)
{
    for (int round = 0; round < 2; ++round) {
        const ProcessResult result = check(R"(__device__ float4 slip(float4 c, float gain = 1)
{
    float forgotten = 2;
    if (gain = 0)
        return 0;
    return c * gain;
})");
        EXPECT_TRUE(succeeded(result));
        EXPECT_THAT(result.errors, AllOf(HasSubstr("slip.cu:3:11: warning: unused variable"),
                                         ContainsRegex("slip.cu:4:[0-9]+: warning:"), Not(HasSubstr(".cuh")),
                                         Not(HasSubstr("generated"))));
    }
}

TEST_P(MistakesWith, DynamicSharedMemoryIsNoReasonToWarn)
{
    const ProcessResult result = check(R"(#pragma sharedmemory 64
__global__ void slip(Output out, Pixel p)
{
    extern __shared__ float line[];
    extern __shared__ float rows[][4];
    out.set(p.xy, line[1] + rows[1][2]);
})");
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.errors, Not(HasSubstr("warning:")));
}

TEST_P(MistakesWith, AShortVectorAndADroppedResultWarnOnceEachAtTheirLines)
{
    const ProcessResult result = check(R"(float4 slip(float4 c)
{
    c += float4(c.r, c.g, c.b);
    c.rgb += make_float3(c.g, 1);
    clamp(c, 0, 1);
    return float4(c.rgb, 1) + float4(c.xy, 0, 1) + float4(c.a);
})");
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.errors, AllOf(ContainsRegex("slip.cu:3:[0-9]+: warning: a vector of 4 has too few numbers"),
                                     ContainsRegex("slip.cu:4:[0-9]+: warning: a vector of 3 has too few numbers"),
                                     ContainsRegex("slip.cu:5:[0-9]+: warning: ignoring return value"),
                                     Not(ContainsRegex("slip.cu:3:.*slip.cu:3:")), Not(HasSubstr("slip.cu:6:"))));
}

TEST_P(MistakesWith, AMatrixWithANumberForEachLineIsAnError)
{
    const ProcessResult result = check("float4 slip(float4 c)\n{ return {mat3(1, 2, 3) * c.rgb, 1}; }");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, ContainsRegex("slip.cu:2:[0-9]+: error:"));
}

INSTANTIATE_TEST_SUITE_P(, MistakesWith, testing::Values("clang++-14", "g++-12"));

TEST_F(Mistakes, AWholeNumberOfPixelsIsValid)
{
    const ProcessResult result = op("check", "#pragma hint radius pixels\n"
                                             "__device__ float4 slip(float4 c, int radius = 4) { return c * radius; }");
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.errors, Not(HasSubstr("slip.cu")));
}

TEST_F(Mistakes, AMisspeltStageAndAVectorWithoutAValueWarnAtTheirLines)
{
    EXPECT_THAT(op("show", R"(#pragma stage soft = gaussian(source, 3)
__device__ float4 slip(float4 source, float4 sfot)
{
    float4 sum;
    vec3 total;
    float2 fine;
    sum += sfot;
    total = total + source.rgb;
    fine = 0;
    fine += 1;
    return sum;
})")
                    .errors,
                AllOf(HasSubstr("slip.cu:1:15: warning: nothing reads the stage \"soft\""),
                      HasSubstr("slip.cu:7:5: warning: \"sum\" has no value"),
                      HasSubstr("slip.cu:8:5: warning: \"total\" has no value"), Not(HasSubstr("\"fine\""))));
}

TEST_F(Mistakes, AVariableOutsideTheFunctionsWarnsOnlyIfOneChangesIt)
{
    EXPECT_THAT(op("show", R"(vec3 glow = 0;
static int calls;
float weights[2] = {1, 2}, other;
float hidden = 1;
__device__ int counted;
void gather(vec3 c) { glow.rg += c.gb * weights[0]; ++calls; atomicAdd(&counted, 1); }
float4 slip(float4 c) { float hidden = weights[1] == 2; hidden *= 2; gather(c.rgb); return c * hidden; })")
                    .errors,
                AllOf(HasSubstr("slip.cu:1:6: warning: all pixels share \"glow\""),
                      HasSubstr("slip.cu:2:12: warning: all pixels share \"calls\""), Not(HasSubstr("\"weights\"")),
                      Not(HasSubstr("\"hidden\"")), Not(HasSubstr("\"counted\""))));
}

TEST_F(Mistakes, AConstantThatAGpuCannotComputeIsAnErrorWithARemedy)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    EXPECT_TRUE(failed(op("check", "const vec4 sun = normalize(vec4(1, 2, 3, 4));\n"
                                   "float4 slip(float4 c) { return c * sun; }"),
                       1, "slip.cu:1:12: error: a GPU cannot compute a value outside a function: move it"));
}

TEST_F(Mistakes, ACrashOrAnEndlessLoopIsAnErrorWithTheNodeAndTheOperatorAndLeavesNoFile)
{
    save_image(folder / "in.exr", random_image(1));
    folder.write("comp.pmat", R"({"pragmatte": 1, "nodes": {
        "plate": {"op": "read", "params": {"file": "in.exr"}},
        "mine": {"op": "slip", "inputs": ["plate"]},
        "after": {"op": "invert", "inputs": ["mine"]},
        "out": {"op": "write", "inputs": ["after"], "params": {"file": "out.exr"}}}})");
    const auto render = [&](std::string_view source, int size) {
        folder.write("slip.cu", source);
        return run_pragmatte(
            {"render", "comp.pmat", "--plugins", ".", "--device", "cpu", "--set", fmt::format("mine.size={}", size)},
            {folder.path(), {"PRAGMATTE_KERNEL_TIMEOUT=0.3"}});
    };
    const std::string culprit = R"(node "mine": the operator "slip" )";
#ifdef __x86_64__
    EXPECT_TRUE(failed(render(divides, 0), 1, culprit + "divided a whole number by zero"));
#endif
    for (const int size : {3, 6, 400})
        EXPECT_TRUE(failed(render(overruns, size), 1, culprit)) << size;
    EXPECT_TRUE(
        failed(render("float4 slip(float4 c, int size = 1) { if (size < 0) return 0; if (size > 0) return c; }", 0), 1,
               culprit + "reached the end of a function"));
    EXPECT_TRUE(failed(render(loops, 0), 1, culprit + "was stopped after 0.3 s"));
    EXPECT_THAT(folder.files(), testing::ElementsAre("comp.pmat", "in.exr", "slip.cu"));
}

TEST_F(Mistakes, OpTestFindsAnEndlessLoopAtTheEndOfARange)
{
    const ProcessResult result = op("test", loops, {"--device", "cpu"});
    EXPECT_TRUE(failed(result, 1, "slip failed its test"));
    EXPECT_THAT(result.output, ContainsRegex("FAILED  the ends of ranges work: with size = 0 .*was stopped"));
}

TEST_F(Mistakes, AGroupsFileServesAsItsNameDoesAndAPlainGraphIsRefused)
{
    folder.write("looks/warm.pmat", R"({"pragmatte": 1,
        "group": {"inputs": ["gain"], "output": "gain", "promoted": {"amount": "gain.value"}},
        "nodes": {"gain": {"op": "multiply", "params": {"value": 2}}}})");
    const auto run = [&](const std::vector<std::string>& words) { return run_pragmatte(words, {folder.path()}); };
    const ProcessResult shown = run({"op", "show", "looks/warm.pmat"});
    EXPECT_THAT(shown.output, HasSubstr("amount"));
    EXPECT_TRUE(succeeded(run({"op", "check", "looks/warm.pmat"})));
    const ProcessResult tested = run({"op", "test", "looks/warm.pmat"});
    EXPECT_TRUE(succeeded(tested));
    EXPECT_EQ(tested.output, run({"op", "test", "warm", "--plugins", "looks"}).output);
    folder.write("comp.pmat", R"({"pragmatte": 1, "nodes": {}})");
    EXPECT_TRUE(failed(run({"op", "check", "comp.pmat"}), 1, "not a saved group"));
}

TEST(Faults, AmongFusedOperatorsTheGuiltyOneIsNamed)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.define("stray", "__device__ float4 stray(float4 c, int at = 8) { return c + *(volatile float*)(long)at; }")
        .define("fine", "__device__ float4 fine(float4 c) { return c * 2; }");
    comp.image("plate", random_image(1)).node("a", "fine", {"plate"}).node("b", "stray", {"a"});
    comp.node("c", "fine", {"b"});
    EXPECT_THAT([&] { comp.render("c"); },
                ThrowsMessage<NodeError>(StartsWith(R"(node "b": the operator "stray" used a bad address)")));
}

TEST(Faults, AnOverrunOfSharedMemoryNamesItsOperatorAndDamagesNothing)
{
    const TestImage plate = random_image(1);
    for (const char* declaration : {"__shared__ float4 line[256];", "extern __shared__ float4 line[];"}) {
        Comp comp(*shared_device(DeviceKind::Cpu));
        comp.define("slip", fmt::format(R"(#pragma sharedmemory 4096
__global__ void slip(Output out, Image source, Pixel p, int count = 1)
{{
    {}
    const int thread = Grid::tid_in_block();
    for (int i = 0; i < count; ++i)
        line[256 * i + thread] = source.at(p.xy);
    __syncthreads();
    out.set(p.xy, line[256 * (count - 1) + thread]);
}})",
                                        declaration));
        comp.image("plate", plate).node("out", "slip", {"plate"}, R"({"count": 13})");
        EXPECT_THAT([&] { comp.render("out"); },
                    ThrowsMessage<NodeError>(HasSubstr(R"(the operator "slip" used a bad address)")));
        EXPECT_TRUE(matches(comp.node("out", "slip", {"plate"}).render("out"), plate, 0)) << declaration;
    }
}

TEST(Faults, AfterOneBetweenBarriersTheSameKernelRendersRight)
{
    const TestImage plate = random_image(1);
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.define("slip", std::string(strays_on_a_fibre)).image("plate", plate);
    comp.node("out", "slip", {"plate"}, R"({"size": 8})");
    EXPECT_THAT([&] { comp.render("out"); }, ThrowsMessage<NodeError>(HasSubstr(R"(the operator "slip" used a bad)")));
    EXPECT_TRUE(matches(comp.node("out", "slip", {"plate"}).render("out"), plate, 0));
}

} // namespace
} // namespace pragmatte::test
