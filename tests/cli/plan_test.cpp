#include "tests/support/files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view grouped_write = R"({"pragmatte": 1, "project": {"format": [8, 8]}, "nodes": {
    "board": {"op": "checkerboard"},
    "warm": {"op": "grade", "inputs": ["board"]},
    "delivery": {"op": "group", "inputs": ["warm"], "group": {"inputs": ["soft"], "output": "out", "nodes": {
        "soft": {"op": "blur"},
        "grey": {"op": "saturation", "inputs": ["soft"]},
        "out": {"op": "write", "inputs": ["grey"], "params": {"file": "out.exr"}}}}}}})";

TEST(Planning, NodesFuseUpToABlurAlsoForAWriteInsideAGroup)
{
    const ScratchFolder folder;
    const ProcessResult result = run_pragmatte({"plan", folder.write("comp.pmat", grouped_write)});
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.output, AllOf(HasSubstr("kernel 1: board, warm\n"), HasSubstr("delivery/grey, delivery/out\n"),
                                     HasSubstr("2 kernels, 1 other step\n")));
}

TEST(Planning, TheSourceOfOneNodeHasNothingFromDownstream)
{
    const ScratchFolder folder;
    const ProcessResult result =
        run_pragmatte({"plan", folder.write("comp.pmat", grouped_write), "--node", "warm", "--source"});
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.output, AllOf(HasSubstr("// grade\n"), HasSubstr("// 1 kernel, 0 other steps\n"),
                                     testing::Not(HasSubstr("// saturation\n"))));
}

} // namespace
} // namespace pragmatte::test
