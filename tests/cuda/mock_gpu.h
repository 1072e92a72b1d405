// Running the real `pragmatte` on the mock driver, whose settings mock/driver.cpp lists.
#pragma once

#include "host/core/base/installation.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <string>
#include <vector>

namespace pragmatte::test {

class MockGpu : public testing::Test {
protected:
    /// `settings`, such as `MOCK_CUDA_FREE_MB=100`, go into its environment.
    ProcessResult run(const std::vector<std::string>& arguments, std::vector<std::string> settings = {}) const
    {
        settings.push_back("LD_LIBRARY_PATH=" + private_path("../mock"));
        return run_pragmatte(arguments, {folder.path(), settings});
    }

    /// As `comp.pmat`, with a Write of the node `last`.
    void save_graph(const std::string& nodes, int width = 8, int height = 8) const
    {
        folder.write("comp.pmat", R"({"pragmatte": 1, "project": {"format": [)" + std::to_string(width) + ", " +
                                      std::to_string(height) + R"(]}, "nodes": {)" + nodes + R"(,
            "out": {"op": "write", "inputs": ["last"], "params": {"file": "out.####.exr", "compression": "none"}}}})");
    }

    ScratchFolder folder;
};

} // namespace pragmatte::test
