// Running other programs. Arguments go to them as they are: no shell ever sees them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

struct ProcessResult {
    /// The exit status, or 128 plus the signal that ended it.
    int status = 0;
    std::string output;
    std::string errors;
};

/// Runs a program from the PATH to its end, with `input` as its standard input. Throws Error if it cannot start.
ProcessResult run_process(const std::vector<std::string>& command, std::string_view input = {});

/// Where the PATH has a program.
std::optional<std::string> find_program(const std::string& name);

} // namespace pragmatte
