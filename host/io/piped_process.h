// A program that runs alongside this one, with a stream to or from it. No shell sees its arguments.
#pragma once

#include "host/core/base/memory_file.h"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace pragmatte {

class PipedProcess {
public:
    enum class Stream { ToInput, FromOutput };

    /// Throws Error if it cannot start.
    PipedProcess(const std::vector<std::string>& command, Stream stream);
    /// Kills it if it still runs.
    ~PipedProcess();
    PipedProcess(const PipedProcess&) = delete;
    PipedProcess& operator=(const PipedProcess&) = delete;

    /// Both are false if the program has closed its end.
    bool write(std::span<const std::byte> bytes);
    bool read(std::span<std::byte> bytes);

    /// Closes the stream, and waits for the program to end. True if its status is 0.
    bool finish();
    /// What it has printed on its standard error so far.
    std::string errors() const;

private:
    MemoryFile errors_;
    int socket_ = -1;
    int child_ = 0;
};

} // namespace pragmatte
