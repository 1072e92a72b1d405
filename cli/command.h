// A command is one file under cli/commands/, which ends in
// `const bool registered = register_command<Check>("check", "What it does");`.
#pragma once

#include "cli/shared/flags.h"
#include "cli/shared/options.h"
#include "cli/shared/report.h"

#include <memory>
#include <string>
#include <vector>

namespace pragmatte {

class Command {
public:
    virtual ~Command() = default;

    virtual void declare(Options& options) = 0;
    /// What it throws becomes an `Error:` line and an exit status: see report_failures.
    virtual ExitStatus run() = 0;

    /// `declare` chooses which of them the command takes.
    SharedFlags flags;
    /// As typed, after the command's name.
    std::vector<std::string> arguments;
};

using CommandMaker = std::unique_ptr<Command> (*)();

/// A name may have two words, such as `op list`.
bool register_command(const std::string& name, const std::string& summary, CommandMaker make);

template <class Kind>
bool register_command(const std::string& name, const std::string& summary)
{
    return register_command(name, summary, []() -> std::unique_ptr<Command> { return std::make_unique<Kind>(); });
}

} // namespace pragmatte
