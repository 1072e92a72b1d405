// Compiles programs on a thread of its own, while renders go on without them.
#pragma once

#include "host/core/device/device.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace pragmatte {

class BackgroundCompiler {
public:
    explicit BackgroundCompiler(Device& device) : device_(device) {}

    /// The latest request goes first, and one that has waited behind many others is dropped as stale.
    void request(const Program& program);

private:
    void work(const std::stop_token& stop);

    Device& device_;
    std::mutex mutex_;
    std::condition_variable_any requested_;
    std::deque<Program> waiting_;
    std::jthread thread_;
};

} // namespace pragmatte
