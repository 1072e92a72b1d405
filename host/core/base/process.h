// Running other programs. Arguments go to them as they are: no shell ever sees them. A name without a
// folder means the program that a bundle brings, if there is one, and otherwise the one on the PATH.
#pragma once

#include <array>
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

/// Runs a program to its end, with `input` as its standard input. Throws Error if it cannot start.
/// `settings`, each `NAME=VALUE`, override the environment that it inherits.
ProcessResult run_process(const std::vector<std::string>& command, std::string_view input = {},
                          const std::vector<std::string>& settings = {});

/// Starts a program on these descriptors as its standard input, output and error, and returns its id. Throws Error.
int start_process(const std::vector<std::string>& command, const std::array<int, 3>& streams,
                  const std::vector<std::string>& settings = {});
/// Returns a status as in ProcessResult. One that is lost, because SIGCHLD is ignored, counts as a failure.
int wait_for_process(int child);

/// The path of a program.
std::optional<std::string> find_program(const std::string& name);

} // namespace pragmatte
