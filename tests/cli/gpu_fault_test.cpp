#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

// In a process of its own, as the fault ends the CUDA context.
TEST(Gpu, a_kernel_that_faults_is_a_device_failure_that_names_its_node_and_leaves_no_file)
{
    if (!shared_device(DeviceKind::Cuda))
        GTEST_SKIP() << "no CUDA device";
    const ScratchFolder folder;
    folder.write("stray.cu",
                 "__global__ void stray(Output out, int address = 8) { *(volatile int*)(long long)address = 1; }");
    const std::string graph = folder.write("comp.pmat", R"({"pragmatte": 1, "nodes": {
        "culprit": {"op": "stray"},
        "after": {"op": "invert", "inputs": ["culprit"]},
        "out": {"op": "write", "inputs": ["after"], "params": {"file": "out.exr"}}}})");
    EXPECT_TRUE(failed(run_pragmatte({"render", graph, "--plugins", folder.path(), "--device", "cuda"}), 3,
                       "node \"culprit\": "));
    EXPECT_THAT(folder.files(), testing::ElementsAre("comp.pmat", "stray.cu"));
}

} // namespace
} // namespace pragmatte::test
