// A render's progress: a bar on a terminal, and otherwise the lines that farm managers parse.
#pragma once

#include "host/batch/batch.h"

#include <chrono>
#include <string>

namespace pragmatte {

class Progress {
public:
    /// Errors and warnings are put down to `graph_file`, unless it is empty.
    explicit Progress(std::string graph_file);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void show(const FrameReport& report);
    /// On a terminal, replaces the bar with what was done and where it is.
    void summarize(const BatchResult& result);
    double seconds() const;

private:
    void clear_bar();

    std::string prefix_;
    bool on_terminal_;
    bool bar_is_shown_ = false;
    int rendered_ = 0;
    std::vector<WrittenFile> last_written_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace pragmatte
