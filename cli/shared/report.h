// How the programs tell of trouble. Farm managers read the exit status, and look for lines that start with `Error:`.
#pragma once

#include "host/graph/validate.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

enum class ExitStatus {
    Success = 0,
    /// A bad graph, operator or input, or a failed frame.
    Failure = 1,
    BadUsage = 2,
    /// A device or memory failure, worth retrying elsewhere.
    DeviceFailure = 3,
    /// As a shell reports Ctrl-C.
    Interrupted = 130,
};

/// Both go to standard error, after all that has been printed so far.
void print_error(std::string_view message);
void print_warning(std::string_view message);
/// Each as `file:line:column: warning: ...`, with the line and a caret.
void print_diagnostics(const std::vector<Diagnostic>& diagnostics);

/// Prints a graph's warnings. If it has errors, prints all but the last, and throws that one as Error.
void throw_errors(const std::string& graph_file, const std::vector<Problem>& problems);

/// Runs `work`, and turns what it throws into an `Error:` line and a status. A node's error is put down to
/// `graph_file`, as it is by then.
ExitStatus report_failures(const std::function<ExitStatus()>& work, const std::string& graph_file = {});

} // namespace pragmatte
