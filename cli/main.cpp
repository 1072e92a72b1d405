// Finds the command that the first words name, and runs it.
#include "cli/command.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <map>
#include <span>

namespace pragmatte {
namespace {

struct Registration {
    std::string summary;
    CommandMaker make;
};

std::map<std::string, Registration>& commands()
{
    static std::map<std::string, Registration> registered;
    return registered;
}

/// Whether a word, such as `op`, is the first of some commands' two.
bool is_family(const std::string& word)
{
    return std::any_of(commands().begin(), commands().end(),
                       [&](const auto& command) { return command.first.starts_with(word + ' '); });
}

void list_commands(std::FILE* stream, const std::string& prefix)
{
    fmt::print(stream, "Usage: pragmatte {}COMMAND [ARGUMENTS]\n\n", prefix);
    for (const auto& [name, command] : commands()) {
        if (name.starts_with(prefix))
            fmt::print(stream, "  {:<10} {}\n", name, command.summary);
    }
    fmt::print(stream, "\nRun \"pragmatte {}COMMAND --help\" for a command's options.\n", prefix);
}

ExitStatus run_command(const std::string& name, std::span<const std::string> arguments)
{
    const auto found = commands().find(name);
    if (found == commands().end()) {
        std::vector<std::string> names;
        for (const auto& command : commands())
            names.push_back(command.first);
        print_error(fmt::format("no command \"{}\"{}", name, did_you_mean(name, names)));
        return ExitStatus::BadUsage;
    }
    const std::unique_ptr<Command> command = found->second.make();
    command->arguments.assign(arguments.begin(), arguments.end());
    const auto work = [&] {
        Options options;
        command->declare(options);
        return options.parse("pragmatte " + name, found->second.summary, arguments) ? command->run()
                                                                                    : ExitStatus::Success;
    };
    return report_failures(work, command->flags.graph_file);
}

ExitStatus dispatch(std::vector<std::string> words)
{
    if (!words.empty() && words.front() == "--version") {
        fmt::print("pragmatte {}\n", PRAGMATTE_VERSION);
        return ExitStatus::Success;
    }
    if (!words.empty() && words.front() == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    std::span<const std::string> rest = words;
    std::string prefix;
    if (!rest.empty() && is_family(rest.front())) {
        prefix = rest.front() + ' ';
        rest = rest.subspan(1);
    }
    if (rest.empty()) {
        list_commands(stderr, prefix);
        return ExitStatus::BadUsage;
    }
    if (rest.front() == "--help" || rest.front() == "-h") {
        list_commands(stdout, prefix);
        return ExitStatus::Success;
    }
    return run_command(prefix + rest.front(), rest.subspan(1));
}

} // namespace

bool register_command(const std::string& name, const std::string& summary, CommandMaker make)
{
    return commands().emplace(name, Registration{summary, make}).second;
}

} // namespace pragmatte

int main(int count, char** arguments)
{
    // Some farm managers pass it on ignored, which hides how the compiler or FFmpeg ended.
    std::signal(SIGCHLD, SIG_DFL);
    return static_cast<int>(pragmatte::dispatch({arguments + 1, arguments + count}));
}
