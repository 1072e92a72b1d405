// A program that runs beside a test, and ends with it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pragmatte::test {

class ChildProcess {
public:
    /// The command starts as it would after `env`, so it may begin with `NAME=VALUE`. All that it prints goes to a
    /// file.
    ChildProcess(const std::vector<std::string>& command, const std::string& log_file);
    ~ChildProcess();
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    /// The exit status, or 128 plus the signal; nothing while it runs.
    std::optional<int> status();
    /// Sends the signal, and waits for the end.
    void stop(int signal);
    /// Whether none of its threads is running, or ready to.
    bool is_asleep() const;

private:
    void wait(int options);

    int id_ = 0;
    std::optional<int> status_;
};

} // namespace pragmatte::test
