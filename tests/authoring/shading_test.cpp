// What shader writers type, with every kernel compiler. The expected values are worked out by the rules of GLSL and
// HLSL.
#include "cuda/devices.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/tools/verify/properties.h"
#include "tests/support/comp.h"
#include "tests/support/program.h"
#include "tests/support/scoped_variable.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <span>

namespace pragmatte::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Statements that see the colour (1, 2, 3, 4) as `c`, and the value that they leave in it.
struct Snippet {
    std::string_view code;
    Color result;
};

/// One operator, with a snippet for each row of pixels, so that it compiles once.
struct Probe {
    std::string_view header;
    std::vector<Snippet> snippets;

    std::string source() const
    {
        std::string text = fmt::format("{}\n__device__ float4 probe(float4 c, Pixel p)\n{{\n", header);
        for (std::size_t row = 0; row < snippets.size(); ++row)
            text += fmt::format("    if (p.y == {}) {{ {} }}\n", row, snippets[row].code);
        return text + "    return c;\n}\n";
    }
};

const Probe shader{
    "#define FLIPPED(v) v.yx\n#define TWICE(v) ((v) + (v))",
    {{"c = {c.a, c.b, c.g, c.r};", {4, 3, 2, 1}},
     {"c.r = 7; c.a += c.x;", {7, 2, 3, 11}},
     {"c = c.wwxy;", {4, 4, 1, 2}},
     {"c.rgb = c.gbr;", {2, 3, 1, 4}},
     {"c.ar = {8, 9};", {9, 2, 3, 8}},
     {"c.zx *= 2; c.yw -= c.xx;", {2, 0, 6, 2}},
     {"c.xy = c.zw = 5;", {5, 5, 5, 5}},
     {"c.rgb() = c.rgb() * 2;", {2, 4, 6, 4}},
     {"c.xy = FLIPPED(c.zw) + TWICE(c.abgr.xy);", {12, 9, 3, 4}},
     {"float4* q = &c; q->gb = q->ra;", {1, 1, 4, 4}},
     {"c = vec4(c.a, mix(c.rgb, vec3(5), 0.25));", {4, 2, 2.75, 3.5}},
     {"c = mix(c, -c, c > 2);", {1, 2, -3, -4}},
     {"ivec2 q = int2(c.zw) * 3; q.yx %= int2(5, 7); c.xy = q;", {2, 2, 3, 4}},
     {"c.zw = p.xy - int2(p.x, 0);", {1, 2, 0, 13}},
     {"c.xy = mat2(1, 2, 3, 4) * c.zw;", {15, 22, 3, 4}},
     {"c.xy = float2x2(1, 2, 3, 4) * c.zw;", {11, 25, 3, 4}},
     {"c.zw *= mat2(1, 2, 3, 4);", {1, 2, 11, 25}},
     {"mat2 m = mat2(c.xy, c.zw) * mat2(5, 6, 7, 8); c = {m[0], m[1]};", {23, 34, 31, 46}},
     {"auto m = float2x2(c.xy, c.zw) * float2x2(5, 6, 7, 8); c = {m[0], m[1]};", {19, 22, 43, 50}},
     {"mat2 m = inverse(transpose(mat2(c.xy, c.zw))); c = {m[0], m[1]};", {-2, 1.5, 1, -0.5}},
     {"float3x3 m(c.rgb, {0, 1, 4}, {5, 6, 0}); c = {inverse(m)[0], determinant(m)};", {-24, 18, 5, 1}},
     {"float4x4 m(c, {2, 1, 0, 1}, {0, 3, 1, 1}, {1, 0, 2, 5}); c = inverse(m) * float4(30, 8, 13, 27);", {1, 2, 3, 4}},
     {"c = {vec2(c.wzy), -mat2(1, 2, 3, 4) * vec2(c)};", {4, 3, -7, -10}},
     {"c = {atan(c.yy, vec2(-2, 2)), atan(c.x), inversesqrt(c.w)};", {2.35619, 0.78540, 0.78540, 0.5}},
     {"c.xyz = reflect(c.xyz, vec3(0, -0.6, -0.8));", {1, -2.32, -2.76, 4}},
     {"vec2 ray = {0.8, -0.6}, up = {0, 1}; c = {refract(ray, up, 0.75), refract(ray, up, 1.5)};", {0.6, -0.8, 0, 0}},
     {"mat4 m(c, c + 4, c + 8, c + 12); c = {mat3(m)[2], mat2(m)[1].y};", {9, 10, 11, 6}},
     {"c = {float3x3(mat2(c))[0], mat3(mat2(c))[2].z};", {1, 3, 0, 1}},
     {"mat4 m(2); m[3].xyz = c.rgb; c = {(m * c).xyz, determinant(m)};", {6, 12, 18, 16}}}};

/// All this was valid before those names existed.
const Probe own_names{
    R"(
struct float3x3 { float m[9]; };
struct Sample { float3 rgb; float2 xy() const { return 9; } };
#define MEMBER(name) float name
struct Tagged { MEMBER(bar); };
typedef struct __attribute__((aligned(16))) { float3 bgr; float (gab)[2]; float (*rag)(float); } Packed;
struct Images { float4 a, b; };
struct Components { float r, g, b, a; };
typedef float mat2;
template <class T> __device__ T mix(T a, T b, float) { return a + b; }
__device__ float3 operator*(const float3x3& m, float3 v) { return v * m.m[0]; }
__device__ float3x3 transpose(float3x3 m) { m.m[0] = -m.m[0]; return m; }
__device__ float atan(float y, float x) { return y + x; }
template <class T> __device__ T reflect(T v, T axis) { return 2 * axis - v; }
__device__ int2 operator%(int2 a, int2 b) { return a - b; }
__device__ float chosen(int mode) { switch (mode) { case 0: return 5; case 1: return 6; } }
)",
    {{"c = mix(c, c, 0.5);", {2, 4, 6, 8}},
     {"c = {transpose(float3x3{{2}}) * c.xyz(), 0};", {-2, -4, -6, 0}},
     {"Sample s; s.rgb = c.xyz(); c = {s.xy(), s.rgb.z, Tagged{7}.bar};", {9, 9, 3, 7}},
     {"mat2 vec3 = 5; float printf = 6, mat4 = 7; c = {vec3, printf, mat4, 0};", {5, 6, 7, 0}},
     {"auto [r, g, b, a] = c; c = {a, b, g, r};", {4, 3, 2, 1}},
     {"constexpr float2 k = {3, 4}; static_assert(k.y == 4 && sizeof(float3) == 12); c = k.x;", {3, 3, 3, 3}},
     {"Packed q; q.bgr = 3; q.gab[1] = 4; q.rag = nullptr; c = {q.bgr, q.gab[1]};", {3, 3, 3, 4}},
     {"Components k{.r = 5, .a = 6}; c = Images{c, k.a}.b + k.r;", {11, 11, 11, 11}},
     {"if (c.x > 0) goto inside; while (c.y < 9) { c.y += 4; inside: c.y += 1; }", {1, 13, 3, 4}},
     {"switch (int(c.x)) { case 0: do { c.y += 2; case 1: c.z += 2; } while (c.z < 6); }", {1, 4, 7, 4}},
     {"c = {reflect(c.xy(), c.zw()), atan(c.x, c.y), (int2(9) % int2({2, 3})).y};", {5, 6, 3, 6}},
     {"c = chosen(int(c.x));", {6, 6, 6, 6}},
     {"if (c.x > 9) while (c.x < 20) c.x += 1; else do c.y += 4; while (c.y < 9);", {1, 10, 3, 4}}}};

/// These always return, for reasons that a compiler cannot see.
const Probe endings{
    R"(
#define CASE(n, value) case n: return value;
#define STEP(name, edge) __device__ float name(float x) { if (x < edge) return 0; if (x >= edge) return 1; }
STEP(above_two, 2)
__device__ float overlapping(float x) { if (x < 1) return 5; if (x > 0) return 6; }
__device__ float by_menu(int mode) { switch (mode) { CASE(0, 7) CASE(1, 8) } }
__device__ float never_called(float x) { if (x > 0) return x; }
template <class T> __device__ T nested(T x) { if (x > 2) { if (x > 1) return x; } else { return -x; } }
struct alignas(8) Pair {
    float low, high;
    __device__ Pair(float a, float b) : low(a), high{b} {}
    __device__ float operator[](int i) const { if (i <= 0) return low; else if (i >= 1) return high; }
    __device__ float sum() const { return low + high; }
};
__device__ void raise(float& x) { x += 1; }
__device__ auto raise_some(float& x) { if (x > 8) return raise(x); if (x > 7) return raise(x); }
)",
    {{"c = {overlapping(c.x), overlapping(-c.x), above_two(c.x), above_two(c.z)};", {6, 5, 0, 1}},
     {"c = {by_menu(c.x), nested(c.x), nested(c.z), Pair(8, 9)[c.y]};", {8, -1, 3, 9}},
     {"c = [&]() -> float { if (c.x < 2) return 7; if (c.x > 1) return 8; }();", {7, 7, 7, 7}},
     {"struct Local { static int f(int i) { if (i % 2) return 1; if (~i & 1) return 2; } }; c = Local::f(c.y);",
      {2, 2, 2, 2}},
     {"raise_some(c.x); [&] { if (c.y > 8) return raise(c.y); if (c.y > 7) return raise(c.y); }();", {1, 2, 3, 4}}}};

void expect_results(const Probe& probe, Device& device, std::string_view remark = {})
{
    Comp comp(device);
    comp.define("probe", fmt::format("// {}\n{}", remark, probe.source()));
    comp.image("plate", make_image([](int, int) { return Color{1, 2, 3, 4}; }));
    const TestImage result = comp.node("out", "probe", {"plate"}).render("out");
    for (int row = 0; const Snippet& snippet : probe.snippets)
        EXPECT_THAT(result.at(5, row++), testing::Pointwise(testing::DoubleNear(1e-4), snippet.result)) << snippet.code;
}

using Shading = DeviceTest;

TEST_P(Shading, SwizzlesMixAndMatricesMeanWhatTheyDoInShaders)
{
    expect_results(shader, device());
}

TEST_P(Shading, AnOperatorsOwnNamesWin)
{
    expect_results(own_names, device());
}

TEST_P(Shading, AFunctionThatAlwaysReturnsNeedNotShowIt)
{
    expect_results(endings, device());
}

TEST_P(Shading, AParameterMayHaveANameThatPragmasOrTheHostUseToo)
{
    Comp comp(device());
    comp.define("own", R"(#pragma derive sum = frame + proxy + when
#pragma stage more = scaled(source, when)
float4 scaled(float4 c, float by) { return c * by; }
float4 own(float4 source, float4 more, float sum, float frame = 3, float proxy = 4, float when = 5, float2 input_ranges = {6, 7})
{ return {more.x, sum, input_ranges.x, input_ranges.y}; })");
    comp.image("plate", make_image([](int, int) { return Color{1, 2, 3, 4}; })).node("out", "own", {"plate"});
    EXPECT_EQ(comp.render("out").at(1, 1), (Color{5, 12, 6, 7}));
}

TEST_P(Shading, AnInt2IsAParameterAndAPlaceAndGlslsTypesServeInTheSignature)
{
    const TestImage plate = random_image(1);
    Comp comp(device());
    comp.define("shift", "#pragma derive back = int2(-by.x / 2, 0)\n"
                         "vec4 shift(Image source, Pixel p, ivec2 back, int2 by = {1, 2}, vec3 gain = vec3(2))\n"
                         "{ return source.at(p.xy + by + back) * vec4(gain, 1); }");
    const auto moved_by = [&](int right, int up) {
        return [=, &plate](int x, int y) {
            const Color c = plate.extended(x + right, y + up);
            return Color{2 * c[0], 2 * c[1], 2 * c[2], c[3]};
        };
    };
    EXPECT_TRUE(matches(comp.image("plate", plate).node("out", "shift", {"plate"}).render("out"), moved_by(1, 2), 0));
    const std::size_t programs = programs_asked_for();
    comp.node("out", "shift", {"plate"}, R"({"by": [5, {"expr": "-2.6 * frame"}]})");
    EXPECT_TRUE(matches(comp.render("out"), moved_by(3, -3), 0));
    EXPECT_EQ(programs_asked_for(), programs);
    comp.node("out", "shift", {"plate"}, R"({"by": [1, 0.5]})");
    EXPECT_THAT([&] { comp.render("out"); }, ThrowsMessage<Error>(HasSubstr("a whole number")));
}

TEST_P(Shading, PrintfWritesToStandardOutput)
{
    Comp comp(device());
    comp.define("say", R"(__device__ float4 say(float4 c, Pixel p)
        { if (p.x == 3 && p.y == 4) printf("%d: %.2f %s\n", p.x, c.g, "green"); return c; })");
    comp.image("plate", make_image([](int, int y) { return Color{0, y / 8.0, 0, 1}; })).node("out", "say", {"plate"});
    testing::internal::CaptureStdout();
    comp.render("out");
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "3: 0.50 green\n");
}

TEST_P(Shading, AnAssignmentThatWouldBeLostOrMakesNoSenseIsAnErrorAtItsLine)
{
    Comp comp(device());
    comp.define("slips", R"(__device__ float4 slips(Image source, float4 c)
{
    source.at(0, 0).rgb = 1;
    source.at(0, 0) = 1;
    c.xx = 1;
    c.xy = c.rgb.xw;
    return c;
})");
    comp.image("plate", random_image(1)).node("out", "slips", {"plate"});
    EXPECT_THAT([&] { comp.render("out"); },
                ThrowsMessage<Error>(testing::AllOf(HasSubstr("(0, 0).rgb = 1;"), HasSubstr("(0, 0) = 1;"),
                                                    HasSubstr("repeats a component"), HasSubstr("c.xx = 1;"),
                                                    HasSubstr("does not have"), HasSubstr("c.rgb.xw;"))));
}

/// Each slip has a reason of its own, which must stand at its line.
void expect_reasons(const std::function<void(const std::string& source)>& compile)
{
    const std::string source = R"(float4 probe(float4 c, Pixel p)
{
    const float4 fixed = c;
    c.rgb.xy = 5;
    p.xy += 1;
    fixed.zw *= 2;
    c.xx = 1;
    return c + fixed;
})";
    EXPECT_THAT([&] { compile(source); },
                ThrowsMessage<Error>(testing::AllOf(
                    ContainsRegex(":4:[^\n]*only a variable"), ContainsRegex(":5:[^\n]*copy it to an int2"),
                    ContainsRegex(":6:[^\n]*only a variable"), ContainsRegex(":7:[^\n]*repeats a component"),
                    testing::Not(HasSubstr("swizzled")))));
}

void expect_reasons(Device& device)
{
    expect_reasons([&](const std::string& source) {
        Comp(device)
            .define("probe", source)
            .image("plate", random_image(1))
            .node("out", "probe", {"plate"})
            .render("out");
    });
}

TEST_P(Shading, ASwizzleThatTakesNoAssignmentSaysWhy)
{
    expect_reasons(device());
}

ON_EVERY_DEVICE(Shading);

class ShadingWith : public testing::TestWithParam<const char*> {};

TEST_P(ShadingWith, GivesTheSameValues)
{
    REQUIRE_PROGRAM(GetParam());
    const ScopedVariable compiler("PRAGMATTE_CXX", GetParam());
    const auto device = open_device("cpu");
    // The remark keeps another compiler's kernel in the cache from serving.
    expect_results(shader, *device, GetParam());
    expect_results(own_names, *device, GetParam());
    expect_results(endings, *device, GetParam());
}

TEST_P(ShadingWith, ShowsEachErrorInTheHeaderAtTheAuthorsLine)
{
    REQUIRE_PROGRAM(GetParam());
    const ScopedVariable compiler("PRAGMATTE_CXX", GetParam());
    expect_reasons(*open_device("cpu"));
}

INSTANTIATE_TEST_SUITE_P(, ShadingWith, testing::Values("g++-12", "clang++-22"));

void compile_with_nvrtc(const std::string& source)
{
    compile_programs({generated_operator("probe", source)}, standard_library(), DeviceKind::Cuda,
                     [](const Program& program) { compile_for_cuda(program); });
}

TEST(ShadingWithNvrtc, CompilesEvenWithoutAGpuAndRefusesSlipsAtTheirLines)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    EXPECT_NO_THROW(compile_with_nvrtc(shader.source()));
    EXPECT_NO_THROW(compile_with_nvrtc(own_names.source()));
    EXPECT_NO_THROW(compile_with_nvrtc(endings.source()));
    expect_reasons(compile_with_nvrtc);
    EXPECT_THAT([] { compile_with_nvrtc("float4 probe(float4 c)\n{\n    c.xx = 1;\n    if (c.x > 0) return c;\n}"); },
                ThrowsMessage<Error>(testing::AllOf(HasSubstr("c.xx = 1;"), HasSubstr("missing return"))));
}

} // namespace
} // namespace pragmatte::test
