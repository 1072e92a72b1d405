#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view flat_graph = R"({"pragmatte": 1, "project": {"format": [8, 8]}, "nodes": {
    "flat": {"op": "constant"}, "out": {"op": "write", "inputs": ["flat"], "params": {"file": "out.exr"}}}})";

TEST(Usage, HelpListsTheCommandsAndEachOnesOptions)
{
    const ProcessResult all = run_pragmatte({"--help"});
    EXPECT_TRUE(succeeded(all));
    EXPECT_THAT(all.output, AllOf(HasSubstr("  render "), HasSubstr("  op test ")));
    EXPECT_THAT(run_pragmatte({"help", "check"}).output, HasSubstr("--set NODE.PARAM=VALUE"));
    EXPECT_EQ(run_pragmatte({"op"}).status, 2);
}

TEST(Usage, AMistakeHasStatusTwoAndTheNearestName)
{
    EXPECT_TRUE(failed(run_pragmatte({"rendre"}), 2, "did you mean \"render\""));
    EXPECT_TRUE(failed(run_pragmatte({"check"}), 2, "GRAPH"));
    EXPECT_TRUE(failed(run_pragmatte({"check", "a.pmat", "--plugin", "x"}), 2, "did you mean \"--plugins\""));
    EXPECT_TRUE(failed(run_pragmatte({"check", "a.pmat", "--set", "gamma"}), 2, "NODE.PARAM=VALUE"));
    EXPECT_TRUE(failed(run_pragmatte({"render", "a.pmat", "--device", "gpu"}), 2, "auto, cpu, cuda"));
    EXPECT_TRUE(failed(run_pragmatte({"render", "a.pmat", "--memory", "8X"}), 2, "512M"));
}

TEST(Usage, AGpuThatIsNotThereHasStatusThreeAndNothingIsWritten)
{
    const ScratchFolder folder;
    const std::string graph = folder.write("comp.pmat", flat_graph);
    const char* absent = shared_device(DeviceKind::Cuda) ? "cuda:999" : "cuda";
    EXPECT_TRUE(failed(run_pragmatte({"render", graph, "--device", absent}), 3, ""));
    EXPECT_THAT(folder.files(), testing::ElementsAre("comp.pmat"));
}

TEST(Check, PassesASoundGraphAndWritesNothing)
{
    const ScratchFolder folder;
    const ProcessResult result = run_pragmatte({"check", folder.write("comp.pmat", flat_graph)});
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.output, HasSubstr("2 nodes, no errors"));
    EXPECT_THAT(folder.files(), testing::ElementsAre("comp.pmat"));
}

TEST(Check, ListsEveryErrorWithItsFileAndNode)
{
    const ScratchFolder folder;
    folder.write("comp.pmat", R"({"pragmatte": 1, "nodes": {"warm": {"op": "grade", "params": {"gama": 2}},
                                                            "comp": {"op": "marge", "inputs": ["warm"]}}})");
    const ProcessResult result = run_pragmatte({"check", "comp.pmat"}, {folder.path()});
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(result.errors, "Error: comp.pmat: node \"comp\": no operator \"marge\" (did you mean \"merge\"?)\n"
                             "Error: comp.pmat: node \"warm\": no parameter \"gama\" (did you mean \"gamma\"?)\n");
    EXPECT_TRUE(failed(run_pragmatte({"check", "absent.pmat"}, {folder.path()}), 1, "absent.pmat"));
}

TEST(Check, ListsMissingFramesAfterVariablesAndInsideGroups)
{
    const ScratchFolder folder;
    const std::string graph = folder.write("comp.pmat", R"({"pragmatte": 1, "project": {"frames": [1, 5]}, "nodes": {
        "g": {"op": "group", "group": {"output": "plate", "nodes": {
            "plate": {"op": "read", "params": {"file": "${SHOT}.####.exr"}}}}}}})");
    folder.write("a b.0001.exr", "");
    folder.write("a b.0002.exr", "");
    EXPECT_TRUE(failed(run_pragmatte({"check", graph, "--var", "SHOT=a b"}), 1,
                       "node \"g/plate\": missing \"" + folder / "a b.####.exr" + "\" at frames 3-5"));
    EXPECT_TRUE(succeeded(run_pragmatte({"check", graph, "--var", "SHOT=a b", "-F", "1-2"})));
    EXPECT_TRUE(failed(run_pragmatte({"check", graph, "--var", "SHOT=a b", "-F", "-2--1"}), 1, "frames -2--1"));
    EXPECT_TRUE(failed(run_pragmatte({"check", graph}), 1, "${SHOT}"));
}

TEST(Doctor, ShowsWhatItFindsAndFailsOnlyForWhatStopsARender)
{
    const ScratchFolder folder;
    folder.write("draft.cu", "#pragma range\n");
    const ProcessResult result = run_pragmatte({"doctor", "--plugins", folder.path()});
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.output, AllOf(HasSubstr("test render    right"), HasSubstr(folder / "draft.cu:"),
                                     HasSubstr("working space"), HasSubstr("kernels")));
    EXPECT_TRUE(failed(run_pragmatte({"doctor"}, {.environment = {"OCIO=/no/such.ocio"}}), 1, "/no/such.ocio"));
}

} // namespace
} // namespace pragmatte::test
