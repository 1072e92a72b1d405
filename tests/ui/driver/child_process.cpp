#include "tests/ui/driver/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace pragmatte::test {

ChildProcess::ChildProcess(const std::vector<std::string>& command, const std::string& log_file)
{
    std::vector<std::string> words{"/usr/bin/env"};
    words.insert(words.end(), command.begin(), command.end());
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);
    const int log = open(log_file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    id_ = fork();
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        execv(arguments.front(), arguments.data());
        _exit(127);
    }
    close(log);
    if (id_ < 0)
        throw std::runtime_error("cannot start a process");
}

ChildProcess::~ChildProcess()
{
    stop(SIGTERM);
}

void ChildProcess::wait(int options)
{
    if (int raw = 0; !status_ && waitpid(id_, &raw, options) == id_)
        status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
}

std::optional<int> ChildProcess::status()
{
    wait(WNOHANG);
    return status_;
}

void ChildProcess::stop(int signal)
{
    if (!status_)
        kill(id_, signal);
    wait(0);
}

bool ChildProcess::is_asleep() const
{
    for (const auto& task : std::filesystem::directory_iterator("/proc/" + std::to_string(id_) + "/task")) {
        std::string line;
        std::getline(std::ifstream(task.path() / "stat"), line);
        if (line.find(") R ") != std::string::npos)
            return false;
    }
    return true;
}

} // namespace pragmatte::test
