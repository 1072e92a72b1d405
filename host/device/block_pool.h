// Host memory for images. Fresh memory costs a page fault for every page, or a slow call to pin it, which takes longer
// than most kernels; so blocks are used again.
#pragma once

#include "host/device/device.h"

#include <atomic>
#include <functional>
#include <memory>

namespace pragmatte {

/// Counts the bytes in use, and the most there ever were.
class MemoryMeter {
public:
    void add(std::int64_t bytes);
    std::int64_t in_use() const { return in_use_; }
    std::int64_t peak() const { return peak_; }

private:
    std::atomic<std::int64_t> in_use_ = 0;
    std::atomic<std::int64_t> peak_ = 0;
};

class BlockPool {
public:
    /// `obtain` returns null when there is no more.
    BlockPool(std::function<void*(std::size_t size)> obtain, std::function<void(void*, std::size_t size)> release);

    /// Throws OutOfMemory.
    Memory allocate(std::size_t size);
    const MemoryMeter& meter() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace pragmatte
