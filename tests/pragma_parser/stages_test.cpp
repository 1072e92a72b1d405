// Indexed, nested and conditional stages: how they unroll, and what mistakes in them are told.
#include "pragma_parser/unroll.h"
#include "tests/pragma_parser/parsing.h"

#include <fmt/core.h>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string functions = R"(
float4 f(float4 a, float x = 0) { return a; }
float4 g(Image a, int step) { return 0; }
float4 w(Images all) { return 0; }
float4 op(float4 source, float4 r, int n = 2) { return r; })";

/// Each instance as its callee and the values of its variables.
std::vector<std::string> unrolled(const std::string& pragmas, double n)
{
    const OpDefinition definition = defined(pragmas + functions);
    std::vector<std::string> instances;
    for (const StageInstance& instance : unroll(definition, numbers({{"n", n}})).instances) {
        std::string text = instance.stage->kind == StageKind::Alias ? "copy" : instance.stage->callee;
        for (const auto& [name, value] : instance.variables)
            text += fmt::format(" {}={}", name, value[0]);
        instances.push_back(text);
    }
    instances.pop_back();
    return instances;
}

TEST(Unrolling, FollowsTheRecurrenceToItsFixedCaseWhateverTheOrderOfTheLines)
{
    const std::string pragmas =
        "#pragma stage r = a[n]\n#pragma stage a[i] = g(f(a[i - 1]), i)\n#pragma stage a[0] = source";
    EXPECT_THAT(unrolled(pragmas, 0), ElementsAre("copy"));
    EXPECT_THAT(unrolled(pragmas, 1.6), ElementsAre("copy", "f i=1", "g i=1", "f i=2", "g i=2"));
    EXPECT_EQ(unrolled(pragmas, 4000).size(), 8001);
}

TEST(Unrolling, MakesEachInstanceOnceAndOnlyThoseThatTheChosenCaseReads)
{
    const std::string pragmas = R"(
#pragma stage a[k] = f(source[k])
#pragma stage unused = g(source, 1)
#pragma stage r = unused
#pragma stage r = two(a[n == 1], w(a[0 .. 1])) when n > 0
float4 two(float4 a, float4 b) { return a; })";
    EXPECT_THAT(unrolled(pragmas, 1), ElementsAre("f k=1", "f k=0", "w", "two"));
    EXPECT_THAT(unrolled(pragmas, 0), ElementsAre("g"));
}

TEST(Unrolling, ANestedCallRunsOnceForAllRepeatsWhoseIndexItDoesNotRead)
{
    const std::string pragmas = R"(
#pragma stage a[k, 0] = source
#pragma stage a[k, i] = two(a[k, i - 1], g(gaussian(source, 3), k))
#pragma stage r = two(a[0, n], a[1, n])
float4 two(float4 a, float4 b) { return a; })";
    EXPECT_THAT(unrolled(pragmas, 2), ElementsAre("copy k=0", "gaussian", "g k=0", "two k=0 i=1", "two k=0 i=2",
                                                  "copy k=1", "g k=1", "two k=1 i=1", "two k=1 i=2", "two"));
}

TEST(StageMistakes, AreErrorsAtTheirOwnLineAndColumn)
{
    const std::string chain = "stage a[0] = source\n#pragma stage a[i] = f(a[i - 1])\n#pragma ";
    const std::string plain = "stage r = f(source)\n#pragma ";
    const std::pair<std::string, std::string> mistakes[] = {
        {chain + "stage r = a", "3:19: error: the stage \"a\" needs 1 index, as in a[0]"},
        {chain + "stage r = a[j]", "3:21: error: no parameter or earlier derived value \"j\""},
        {chain + "stage r = a[]", "3:21: error: "},
        {chain + "stage r = a[-1]", "2:15: error: a[-9999] is past the limit of 10000 stages"},
        {chain + "stage r = a[1 / 0]", "3:15: error: the index \"1 / 0\" is inf"},
        {chain + "stage r = a[0 .. 2]", "error: \"r\" is a range here, which only an Images argument takes"},
        {chain + "stage r = w(a[1])", "3:21: error: an Images argument takes a range"},
        {chain + "stage r = w(a[0 .. 65])", "3:15: error: a range has at most 65 images, not 66"},
        {chain + "stage a[m] = source\n#pragma stage r = a[1]", "3:15: error: a[i] and a[m] are the same case"},
        {chain + "stage a[1, 2] = source\n#pragma stage r = a[1]", "3:15: error: a[0] and a[1, 2] differ in their"},
        {chain + "stage a[1] = statistics(source)\n#pragma stage r = a[1]", "differ in type: Image and Stats"},
        {chain + "stage r = a[1]\n#pragma bounds a", "4:16: error: an indexed image needs a name of its own"},
        {chain + "stage r = a[1]\n#pragma reach a[i] 1", "4:15: error: #pragma reach takes a name without indices"},
        {chain + "stage r = a[1]\n#pragma stagescale a[k] 2", "4:20: error: no #pragma stage is written as \"a[k]\""},
        {chain + "stage r = a[1]\n#pragma stagescale a[0] 2", "4:20: error: only a stage that calls a function"},
        {"stage a[0] = source\n#pragma stage r = a[n]", "1:15: error: no case defines a[2]"},
        {"stage a[i] = f(f(a[i]))\n#pragma stage r = a[n]", "1:15: error: the stages form a cycle: a[2] -> a[2]"},
        {"stage a[source] = source\n#pragma stage r = a[n]", "1:17: error: the name \"source\" is taken"},
        {"stage r = source when n > 2", "1:15: error: no case defines r"},
        {"stage r = source when m", "1:31: error: no parameter or earlier derived value \"m\""},
        {"stage r = source[1, 2]", "1:29: error: an input takes one index"},
        {"stage r = source[1", "1:19: error: expected #pragma stage NAME = CALL"},
        {"stage r = source[-1] + source", "1:19: error: \"source\" is an image, and a pragma does no arithmetic"},
        {"stage r = f(1 - source[-1])", "1:25: error: \"source\" is an image"},
        {"stage r = g(source * 2, 1)", "1:21: error: \"source\" is an image"},
        {"stage r = f(sorce[-1])", "1:21: error: no input or stage \"sorce\" (did you mean \"source\"?)"},
        {"stage r = f(gausian(source, 1))",
         "1:21: error: no function or primitive \"gausian\" (did you mean \"gaussian"},
        {"stage r = f(statistics(source))", "1:21: error: the stage \"statistics\" is of type Stats, not an image"},
        {"stage r = f(source, source[1])", "1:29: error: \"source\" is an input or a stage, so it cannot be passed"},
        {"stage r = f(source, source.wide)",
         "1:29: error: \"source\" is an input: an expression can read source.width"},
        {plain + "stage s = r[-1]", "2:19: error: the stage \"r\" has no index; to have it at other frames"},
        {plain + "stage r = source", "2:15: error: another pragma already defines \"r\""},
        {plain + "stagescale r 0.5\n#pragma stagesize r 1 1", "3:19: error: a stage cannot have both"},
        {"stage r = g(source, 1)\n#pragma reach g.b step",
         "2:15: error: \"g.b\" is not an Image argument of a function"},
        {"stage r = g(source, 1)\n#pragma reach source step", "2:22: error: no parameter or earlier derived value"},
        {plain + "output s layer", "2:16: error: no input or stage \"s\""},
        {plain + "output source layer", "2:16: error: an output comes from a stage"},
        {plain + "output r", "2:17: error: expected #pragma output STAGE LAYER"},
        {plain + "output r layer u u", "2:26: error: there is already a channel \"u\""},
        {plain + "format n", "2:16: error: expected #pragma format INPUT, or WIDTH HEIGHT"},
        {plain + "format sorce.width 2",
         "2:16: error: no parameter or earlier derived value \"sorce\" (did you mean \"source"},
    };
    for (const auto& [pragmas, message] : mistakes)
        EXPECT_THAT(error_of(fmt::format("#pragma {}{}", pragmas, functions)), HasSubstr(message)) << pragmas;
    EXPECT_THAT(error_of("float4 op(Images frames) { return 0; }"), HasSubstr("1:18: error: Images come from a range"));
    EXPECT_THAT(
        error_of("#pragma repeat b\n#pragma stage c = b[1]\nfloat4 op(float4 a, float4 b, float4 c) { return c; }"),
        HasSubstr("an operator that reads other frames cannot repeat an input"));
}

TEST(StageMistakes, ATileIsTwoWholeSizesOfAKernelWithoutAGrid)
{
    const std::string kernel = "\n#pragma stage r = k(source)\n__global__ void k(Output out, Image a) {}" + functions;
    const std::pair<std::string, std::string> mistakes[] = {
        {"tile r 8", "error: expected #pragma tile STAGE X Y"},
        {"tile r 8 8 8", "error: expected #pragma tile STAGE X Y"},
        {"tile r 0 8", "1:16: error: "},
        {"tile r 8 n", "1:18: error: "},
        {"tile op 8 8", "1:14: error: "},
        {"tile r 8 8\n#pragma grid r source", "2:14: error: a kernel cannot have both a grid and a tile"},
        {"grid r source\n#pragma tile r 8 8", "2:14: error: a kernel cannot have both a grid and a tile"}};
    for (const auto& [pragmas, message] : mistakes)
        EXPECT_THAT(error_of(fmt::format("#pragma {}{}", pragmas, kernel)), HasSubstr(message)) << pragmas;
}

TEST(StageMistakes, AStageThatIsMisspeltInTheSignatureIsAWarningAtItsLine)
{
    const OpDefinition op = defined("#pragma stage soft = gaussian(source, size)\n"
                                    "float4 op(float4 source, float4 sfot, float size = 3) { return sfot; }");
    EXPECT_THAT(warnings_of(op), ElementsAre(HasSubstr("op.cu:1:15: warning: nothing reads the stage \"soft\"; the "
                                                       "signature's inputs are source, sfot")));
}

} // namespace
} // namespace pragmatte::test
