// Rendering with the real program, in a scratch folder.
#pragma once

#include "host/core/base/files.h"
#include "host/core/base/value.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

namespace pragmatte::test {

class ProgramTest : public DeviceTest {
protected:
    std::string device_name() const { return GetParam() == DeviceKind::Cpu ? "cpu" : "cuda"; }

    ProcessResult run(std::vector<std::string> arguments, const std::vector<std::string>& environment = {}) const
    {
        arguments.insert(arguments.end(), {"--device", device_name()});
        return run_pragmatte(arguments, {folder.path(), environment});
    }

    void save_graph(const std::string& nodes) const
    {
        folder.write("comp.pmat", R"({"pragmatte": 1, "project": {"format": [8, 6]}, "nodes": {)" + nodes + "}}");
    }

    ProcessResult render(std::vector<std::string> arguments = {}) const
    {
        arguments.insert(arguments.begin(), {"render", "comp.pmat"});
        return run(arguments);
    }

    double stat(const std::string& key) const
    {
        return *parse_json(read_file(folder / "stats.json"), "stats").find(key)->number();
    }

    ScratchFolder folder;
};

} // namespace pragmatte::test
