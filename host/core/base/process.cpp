#include "host/core/base/process.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/base/installation.h"
#include "host/core/base/memory_file.h"

#include <fmt/core.h>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <sstream>
#include <system_error>

namespace pragmatte {
namespace {

/// The bundle's programs are not on the PATH, where the system's programs that we start would find them too.
std::optional<std::string> bundled_program(const std::string& name)
{
    const std::string path = private_path("bin/" + name);
    return name.find('/') == std::string::npos && access(path.c_str(), X_OK) == 0 ? std::optional(path) : std::nullopt;
}

} // namespace

int start_process(const std::vector<std::string>& command, const std::array<int, 3>& streams,
                  const std::vector<std::string>& settings)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream)
        posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);

    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command)
        arguments.push_back(const_cast<char*>(word.c_str()));
    arguments.push_back(nullptr);

    // A program finds the first of two variables with one name.
    std::vector<char*> variables;
    variables.reserve(settings.size());
    for (const std::string& setting : settings)
        variables.push_back(const_cast<char*>(setting.c_str()));
    for (char** inherited = environ; *inherited; ++inherited)
        variables.push_back(*inherited);
    variables.push_back(nullptr);

    pid_t child = 0;
    const std::string program = bundled_program(command[0]).value_or(command[0]);
    const int problem = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), variables.data());
    posix_spawn_file_actions_destroy(&actions);
    if (problem != 0)
        throw Error(fmt::format("cannot run {}: {}", command[0], std::generic_category().message(problem)));
    return child;
}

int wait_for_process(int child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return 128 + SIGCHLD;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

ProcessResult run_process(const std::vector<std::string>& command, std::string_view input,
                          const std::vector<std::string>& settings)
{
    // Files in memory, unlike pipes, never fill up, so nothing has to read while the program runs.
    const MemoryFile streams[] = {MemoryFile(input), MemoryFile(), MemoryFile()};
    const int status = wait_for_process(
        start_process(command, {streams[0].descriptor(), streams[1].descriptor(), streams[2].descriptor()}, settings));
    return {status, read_file(streams[1].path()), read_file(streams[2].path())};
}

std::optional<std::string> find_program(const std::string& name)
{
    if (name.find('/') != std::string::npos)
        return access(name.c_str(), X_OK) == 0 ? std::optional(name) : std::nullopt;
    if (auto own = bundled_program(name))
        return own;
    std::istringstream folders(environment("PATH").value_or("/usr/bin:/bin"));
    for (std::string folder; std::getline(folders, folder, ':');)
        if (std::string path = fmt::format("{}/{}", folder, name); access(path.c_str(), X_OK) == 0)
            return path;
    return std::nullopt;
}

} // namespace pragmatte
