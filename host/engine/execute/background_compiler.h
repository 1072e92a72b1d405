// Compiles programs on a thread of its own, while renders go on without them.
#pragma once

#include "host/core/device/device.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <vector>

namespace pragmatte {

struct Compiling {
    /// Whether to render now with the kernels of `Partition::Prebuilt`, rather than wait for the fused ones.
    bool uses_prebuilt = false;
    std::vector<Program> in_background;
};

/// For a render that someone is waiting for, given the programs that each way of doing it lacks.
Compiling choose_compiling(DeviceKind device, std::vector<Program> fused, std::vector<Program> prebuilt);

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
