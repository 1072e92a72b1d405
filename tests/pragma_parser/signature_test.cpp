#include "tests/pragma_parser/parsing.h"

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Signature, DeclaresInputsThenParametersThenTheCommonOnes)
{
    const OpDefinition op = defined(
        "__device__ float4 op(const float4& b, Image a, Pixel, Time t, float gain = 2, bool on = true) { return b; }");
    ASSERT_EQ(op.inputs.size(), 2);
    EXPECT_EQ(op.inputs[1].name, "a");
    EXPECT_EQ(op.min_inputs, 0);
    EXPECT_EQ(op.max_inputs, 2);
    EXPECT_TRUE(op.has_mask);
    EXPECT_THAT(parameter_names(op),
                ElementsAre("gain", "on", "mask_channel", "invert_mask", "mix", "channels", "unpremult", "disable"));
    EXPECT_EQ(op.find_parameter("channels")->default_text, "rgba");
    std::vector<ArgumentKind> kinds;
    for (const Argument& argument : op.stages.back().arguments)
        kinds.push_back(argument.kind);
    using enum ArgumentKind;
    EXPECT_THAT(kinds, ElementsAre(Color, Image, Pixel, Time, Value, Value));
}

TEST(Signature, AGeneratorGetsOnlyAFormat)
{
    const OpDefinition op = defined("float4 op(float4 color = 1) { return color; }");
    EXPECT_THAT(parameter_names(op), ElementsAre("color", "format"));
    EXPECT_FALSE(op.has_mask);
}

TEST(Signature, DefaultsMayBeScalarsListsConstructorsAndConstants)
{
    const OpDefinition op = defined(R"(
#define TAPS 3
constexpr float half = 1.0 / 2;
float4 op(float3 a = 2, float4 b = {1, /* g */ -2, 3e1, .5f}, float2 c = make_float2(half, TAPS), float d[TAPS] = {1, 2},
          float e[] = {4, 5}, float f[2] = 7, Ramp g = {{0, 1}, {0.5, 3}}, int h = -(1 + 2), float2 i = {}) { return b; })");
    const std::vector<std::vector<double>> expected{{2, 2, 2}, {1, -2, 30, 0.5}, {0.5, 3}, {1, 2, 0}, {4, 5},
                                                    {7, 7},    {0, 1, 0.5, 3},   {-3},     {0, 0}};
    for (std::size_t i = 0; i < expected.size(); ++i)
        EXPECT_EQ(op.parameters[i].default_numbers, expected[i]) << op.parameters[i].name;
}

TEST(Signature, TheEntryIsNamedLikeTheOperatorOrElseIsTheLastFunction)
{
    const std::string functions = R"(
struct Pair { float4 op(float4 x) const { return x; } };
template <int n = 2> float4 twice(float4 x) { return x * n; }
float4 operator%(float4 a, Pair) { return a; }
const float table[] = {1, 2};
__device__ float4 first(float4 a) { return a; }
__device__ __attribute__((noinline)) float4 last(float4 a, float4 b) { const char* text = "}"; return b; }
/* float4 hidden(float4 a) { return a; } */
#if 0
float4 unused(float4 a) { it's broken
#endif
)";
    EXPECT_EQ(defined(functions).name, "op");
    EXPECT_EQ(defined(functions).max_inputs, 2);
    EXPECT_EQ(defined("#pragma opname first" + functions).max_inputs, 1);
}

TEST(Signature, AMistakeIsReportedAtItsLineWithACaret)
{
    EXPECT_EQ(
        error_of("float4 op(float4 a,\n\tfloat mix = 1) { return a; }"),
        "dir/op.cu:2:8: error: the name \"mix\" is reserved for the host\n\tfloat mix = 1) { return a; }\n\t      ^");
    const std::pair<const char*, const char*> cases[] = {
        {"", "1:1: error: the file defines no function"},
        {"float4 op(float4 a) { return a;", "1:21: error: this \"{\" is never closed"},
        {"float4 op(float4 a) { return a; } }", "1:35: error: this \"}\" closes nothing"},
        {"/* float4 op() {}", "1:1: error: the comment is never closed"},
        {"#ifdef X\nfloat4 op() {}", "1:1: error: this #if has no #endif"},
        {"float op(float4 a) {}", "1:7: error: \"op\" must return float4"},
        {"float4 op(float gain) {}", "1:17: error: \"gain\" needs a default"},
        {"float4 op(double gain = 1) {}", "1:11: error: a parameter cannot be \"double\""},
        {"float4 op(Imgae a) {}", "1:11: error: the host cannot pass a \"Imgae\" (did you mean \"Image\"?)"},
        {"float4 op(float a = 1, float4 b) {}", "1:31: error: \"b\" has no default"},
        {"float4 op(float4 a, int a = 1) {}", "1:25: error: there is already an argument \"a\""},
        {"float4 op(float4 host_x) {}", "reserved"},
        {"float4 op(float3 c = {1, 2}) {}", "a float3 has 3 components, not 2"},
        {"float4 op(int n = 1.5) {}", "1.5 is not an int"},
        {"float4 op(float x = 1 / 0) {}", "must be finite"},
        {"float4 op(float x = nope) {}", "1:21: error: unknown name \"nope\""},
        {"float4 op(float k[1] = {1, 2}) {}", "holds 1 numbers, not 2"},
        {"float4 op(float k[1000000000] = {1}) {}", "from 1 to 256"},
        {"float4 op(Ramp r = {{1, 0}, {0, 1}}) {}", "from left to right"},
        {"__global__ void op(Image a) {}", "first argument is its Output"},
        {"__global__ void op(Output out, float4 a) {}", "make \"a\" an Image"},
        {"__global__ void op(Output out) { extern __shared__ int a[]; }", "add #pragma sharedmemory"},
    };
    for (const auto& [text, cause] : cases)
        EXPECT_THAT(error_of(text), HasSubstr(cause)) << text;
    EXPECT_THAT(error_of(std::string("a\0b", 3)), HasSubstr("1:2: error: the file holds a zero byte"));
    EXPECT_THAT(error_of(std::string(9 << 20, ' ')), HasSubstr("at most 8 MB"));
}

TEST(Declaration, TakesTextsObjectsReservedNamesAndMoreInputs)
{
    const OpDefinition node = parse_declaration({"declaration", R"(
#pragma opmaxinputs 3
#pragma inputlabel 3 "third"
void write(Image source, string file = "a \"b\"", object map = {"R": [1, 2]}, string channels = "all");)"},
                                                CommonParameters::MaskAndMix);
    EXPECT_EQ(node.name, "write");
    EXPECT_THAT(parameter_names(node),
                ElementsAre("file", "map", "channels", "mask_channel", "invert_mask", "mix", "disable"));
    EXPECT_EQ(node.parameters[0].default_text, "a \"b\"");
    EXPECT_EQ(node.parameters[1].default_text, R"({"R": [1, 2]})");
    EXPECT_EQ(node.inputs.at(2).label, "third");
    EXPECT_THAT(node.stages, IsEmpty());
    EXPECT_THAT(parse_declaration({"declaration", "void read();"}, CommonParameters::All).parameters, IsEmpty());
}

TEST(Vex, ASignatureSharesTypesAcrossCommasAndMayUseCppKeywords)
{
    const OpDefinition op = parse_vex({"file.vfl", R"(
#include <voptype.h>
#include "missing.h"
#pragma opname studio::tint::2.0
#pragma opmininputs 1
#pragma opmaxinputs 2
#pragma inputlabel 2 'Matte'
#pragma label class "Class"
float helper(float x; float y) { return x * y; }
cop2
tint(float a = 1, b = -2; export vector c = {1, 2, 3}, d = 0.5; string s = 'obj/null'; float k[] = {0, 1};
     int class = 3; vector2 new = set(4, 5); matrix2 m = 1; string names[] = {"a"}; float format;)
{
    R = helper(a, b);
})"});
    EXPECT_EQ(op.name, "studio::tint::2.0");
    EXPECT_EQ(op.context, "cop2");
    EXPECT_EQ(op.min_inputs, 1);
    EXPECT_EQ(op.inputs.at(1).label, "Matte");
    EXPECT_THAT(op.warnings, IsEmpty());
    ASSERT_THAT(parameter_names(op), ElementsAre("a", "b", "c", "d", "s", "k", "class", "new", "m", "names", "format"));
    const std::vector<std::vector<double>> expected{
        {1}, {-2}, {1, 2, 3}, {0.5, 0.5, 0.5}, {}, {0, 1}, {3}, {4, 5}, {1, 0, 0, 1}, {}, {0}};
    for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_EQ(op.parameters[i].default_numbers, expected[i]) << op.parameters[i].name;
        EXPECT_EQ(op.parameters[i].exported, i == 2 || i == 3);
    }
    EXPECT_EQ(op.parameters[4].default_text, "obj/null");
    EXPECT_EQ(op.parameters[6].label, "Class");
}

TEST(Vex, WhatHoudiniWouldResolveOrForgiveIsAWarning)
{
    const OpDefinition op = parse_vex({"f.vfl", "#pragma range a 0\nsurface plastic(float a = M_TWO_PI) {}"});
    EXPECT_EQ(op.name, "plastic");
    EXPECT_THAT(warnings_of(op), ElementsAre(HasSubstr("expected #pragma range PARAMETER LOW HIGH"),
                                             HasSubstr("unknown name \"M_TWO_PI\"")));
    EXPECT_THROW(parse_vex({"f.vfl", "float helper(float x) { return x; }"}), ParseError);
}

} // namespace
} // namespace pragmatte::test
