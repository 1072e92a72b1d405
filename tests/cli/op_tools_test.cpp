#include "host/core/base/files.h"
#include "host/core/base/value.h"
#include "host/io/image_file.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view vex = R"(#pragma oplabel "Old Glow"
#pragma opmaxinputs 2
#pragma inputlabel 2 'The "matte"'
#pragma label class "Class"
#pragma choice style "soft" "Soft" "hard" "Hard"
#pragma range mix 0! 2
#pragma disablewhen mix { style == hard class != 1 } { hasinput(1) == 0 }
#pragma hidewhen class { map == "" }
cop2 old_glow(float mix = 0.5; int class = 1; string style = "hard", map = ""; vector tint = 1;)
{
    R = R * mix; // a comment that ends in \

}
)";

Value shown(const std::string& op)
{
    const ProcessResult result = run_pragmatte({"op", "show", op, "--json"});
    EXPECT_TRUE(succeeded(result));
    EXPECT_EQ(result.errors, "");
    return parse_json(result.output, op);
}

/// One field of each element of an array, as JSON.
std::string column(const Value& definition, std::string_view array, std::string_view field)
{
    Value::Array values;
    for (const Value& element : *definition.find(array)->array())
        values.push_back(element.find(field) ? *element.find(field) : Value());
    return to_json(values);
}

TEST(OpShow, JsonHasInputsAndParametersInOrderWithoutTheCommonOnes)
{
    const Value op = shown("sample_merge");
    EXPECT_EQ(*op.find("label"), "SampleMerge");
    EXPECT_EQ(*op.find("min_inputs"), 0);
    EXPECT_EQ(*op.find("max_inputs"), 4);
    EXPECT_EQ(column(op, "inputs", "label"), R"(["R", "G", "B", "A"])");
    EXPECT_EQ(column(op, "params", "name"), R"(["useChannelOfR", "useChannelOfG", "useChannelOfB", "useChannelOfA"])");
    EXPECT_EQ(column(op, "params", "default"), "[0, 1, 2, 3]");
    EXPECT_EQ(column(op.find("params")->array()->front(), "choices", "token"), R"(["0", "1", "2", "3"])");
}

TEST(OpShow, TextReadsAVexFileToo)
{
    const ScratchFolder folder;
    EXPECT_THAT(run_pragmatte({"op", "show", folder.write("old.vfl", vex)}).output,
                AllOf(HasSubstr("old_glow (Old Glow)"), HasSubstr("cop2"), HasSubstr("One of soft, hard.")));
    EXPECT_TRUE(failed(run_pragmatte({"op", "show", "grde"}), 1, "did you mean \"grade\""));
}

TEST(OpList, HasPluginsByCategoryAndWarnsOfBrokenOnes)
{
    const ScratchFolder folder;
    folder.write("looks/warm.cu", "#pragma help \"Warms. More.\"\n__device__ float4 warm(float4 c) { return c; }");
    folder.write("draft.cu", "#pragma range\n");
    const ProcessResult result = run_pragmatte({"op", "list", "--plugins", folder.path()});
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.output, AllOf(testing::ContainsRegex("\nwarm +looks +Warms.\n"), Not(HasSubstr("draft"))));
    EXPECT_THAT(result.errors, HasSubstr("draft.cu:"));
}

TEST(OpList, TheNodeReferenceIsCurrent)
{
    EXPECT_TRUE(run_pragmatte({"op", "list", "--markdown"}).output == read_file(source_path("docs/nodes.md")))
        << "run: build/bin/pragmatte op list --markdown > docs/nodes.md";
}

class Templates : public testing::TestWithParam<const char*> {};

TEST_P(Templates, GiveAnOperatorThatPassesItsTest)
{
    const ScratchFolder folder;
    ASSERT_TRUE(succeeded(run_pragmatte({"op", "new", "my_look", "--template", GetParam()}, {folder.path()})));
    const ProcessResult test = run_pragmatte({"op", "test", "my_look.cu"}, {folder.path()});
    EXPECT_TRUE(succeeded(test));
    EXPECT_EQ(test.errors, "");
    EXPECT_GT(open_image(folder / "my_look_test.png")->header.format.width, 4 * 192);
    EXPECT_TRUE(succeeded(run_pragmatte({"op", "check", "my_look.cu"}, {folder.path()})));
}

INSTANTIATE_TEST_SUITE_P(, Templates, testing::Values("point", "neighbourhood", "multi-pass", "generator", "kernel"));

TEST(OpNew, NeverOverwritesAndRefusesWhatIsNoName)
{
    const ScratchFolder folder;
    const std::string mine = folder.write("mine.cu", "my work");
    EXPECT_TRUE(failed(run_pragmatte({"op", "new", "mine", "-o", folder.path()}), 1, "already exists"));
    EXPECT_EQ(read_file(mine), "my work");
    EXPECT_TRUE(failed(run_pragmatte({"op", "new", "soft glow"}, {folder.path()}), 2, "cannot name an operator"));
    EXPECT_TRUE(failed(run_pragmatte({"op", "new", "a", "-t", "pont"}, {folder.path()}), 2, "did you mean \"point\""));
}

TEST(OpNew, APortOfAVexFileHasItsPanelAndCompiles)
{
    const ScratchFolder folder;
    folder.write("old.vfl", vex);
    ASSERT_TRUE(succeeded(run_pragmatte({"op", "new", "port", "--from", "old.vfl"}, {folder.path()})));
    const Value port = shown(folder / "port.cu");
    EXPECT_EQ(*port.find("inputs")->array()->back().find("label"), "The \"matte\"");
    EXPECT_EQ(column(port, "params", "name"), R"(["mix_", "class_", "style", "tint"])");
    EXPECT_EQ(column(port, "params", "default"), "[0.5, 1, 1, [1, 1, 1]]");
    EXPECT_EQ(column(port, "params", "disable_when"),
              R"(["style == 1 && class_ != 1 || hasinput1 == 0", null, null, null])");
    EXPECT_TRUE(succeeded(run_pragmatte({"op", "check", "port.cu"}, {folder.path()})));
}

TEST(OpCheck, ReportsTheCompilersErrorAtTheAuthorsLine)
{
    const ScratchFolder folder;
    folder.write("slip.cu", "__device__ float4 slip(float4 c)\n{\n    return c * gian;\n}\n");
    EXPECT_TRUE(failed(run_pragmatte({"op", "check", "slip.cu"}, {folder.path()}), 1, "slip.cu:3:16: error:"));
}

TEST(OpCheck, FindsWhatOnlyCudaRefuses)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    const ScratchFolder folder;
    folder.write("slip.cu", "__global__ void slip(Output out)\n{\n#ifdef __CUDACC__\n    gian();\n#endif\n}\n");
    const ProcessResult result = run_pragmatte({"op", "check", "slip.cu"}, {folder.path()});
    EXPECT_THAT(result.output, HasSubstr("compiles for the CPU"));
    EXPECT_TRUE(failed(result, 1, "slip.cu:4:"));
}

TEST(OpTest, FailsAnOperatorThatReadsBeyondItsReachAndStillDrawsTheSheet)
{
    const ScratchFolder folder;
    folder.write("far.cu", "#pragma reach source 1\n"
                           "__device__ float4 far(Image source, Pixel p) { return source.at(p.x + 2, p.y); }");
    const ProcessResult result = run_pragmatte({"op", "test", "far.cu", "-o", "sheet.png"}, {folder.path()});
    EXPECT_TRUE(failed(result, 1, "far failed its test"));
    EXPECT_THAT(result.output, AllOf(HasSubstr("FAILED  a region"), HasSubstr("#pragma reach")));
    EXPECT_THAT(folder.files(), testing::Contains("sheet.png"));
}

} // namespace
} // namespace pragmatte::test
