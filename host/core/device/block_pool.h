// Host memory for images. Fresh memory costs a page fault for every page, or a slow call to pin it, which takes longer
// than most kernels; so blocks are used again.
#pragma once

#include "host/core/device/device.h"

#include <atomic>
#include <functional>
#include <memory>
#include <span>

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
    using Hook = std::function<void(std::span<std::byte> block)>;
    static constexpr std::size_t page = 4096;

    BlockPool();
    /// `prepare` gets each fresh block, and holds up no other thread. `retire` gets it before it is unmapped.
    BlockPool(Hook prepare, Hook retire);

    /// Throws OutOfMemory.
    Memory allocate(std::size_t size);
    void release_idle();
    const MemoryMeter& meter() const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace pragmatte
