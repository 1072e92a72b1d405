#include "host/device/block_pool.h"

#include "host/base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <mutex>

namespace pragmatte {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t idle_allowance = std::size_t{192} << 20;
constexpr std::size_t most_idle_blocks = 256;

/// Sixteen sizes to an octave, so that a box that changes a little finds its old block.
std::size_t size_class(std::size_t size)
{
    const std::size_t step = std::max(page, std::bit_floor(size) / 16);
    return std::max(page, (size + step - 1) / step * step);
}

} // namespace

void MemoryMeter::add(std::int64_t bytes)
{
    const std::int64_t now = in_use_ += bytes;
    for (std::int64_t peak = peak_; peak < now && !peak_.compare_exchange_weak(peak, now);) {
    }
}

struct BlockPool::State {
    struct Block {
        void* memory;
        std::size_t size;
    };

    std::function<void*(std::size_t)> obtain;
    std::function<void(void*, std::size_t)> release;
    MemoryMeter meter;
    std::mutex mutex;
    /// The oldest first.
    std::deque<Block> idle;
    std::size_t idle_bytes = 0;

    ~State() { trim(0); }

    void trim(std::size_t most_bytes)
    {
        for (; idle_bytes > most_bytes || idle.size() > most_idle_blocks; idle.pop_front()) {
            release(idle.front().memory, idle.front().size);
            idle_bytes -= idle.front().size;
        }
    }

    void* take(std::size_t size)
    {
        const std::lock_guard lock(mutex);
        const auto found = std::find_if(idle.rbegin(), idle.rend(), [&](const Block& b) { return b.size == size; });
        if (found != idle.rend()) {
            void* memory = found->memory;
            idle.erase(std::next(found).base());
            idle_bytes -= size;
            return memory;
        }
        // All that is held, idle or not, stays within the allowance of the most that was ever in use.
        const auto below_peak = std::max<std::int64_t>(0, meter.peak() - meter.in_use() - std::int64_t(size));
        trim(idle_allowance + below_peak);
        if (void* memory = obtain(size))
            return memory;
        trim(0);
        return obtain(size);
    }

    void give_back(void* memory, std::size_t size)
    {
        meter.add(-std::int64_t(size));
        const std::lock_guard lock(mutex);
        idle.push_back({memory, size});
        idle_bytes += size;
    }
};

BlockPool::BlockPool(std::function<void*(std::size_t)> obtain, std::function<void(void*, std::size_t)> release)
    : state_(std::make_shared<State>())
{
    state_->obtain = std::move(obtain);
    state_->release = std::move(release);
}

Memory BlockPool::allocate(std::size_t size)
{
    const std::size_t rounded = size_class(size);
    void* memory = state_->take(rounded);
    if (!memory)
        throw OutOfMemory(fmt::format("out of memory: cannot get another {} MB", (rounded >> 20) + 1));
    state_->meter.add(std::int64_t(rounded));
    return {static_cast<std::byte*>(memory),
            [state = state_, rounded](std::byte* block) { state->give_back(block, rounded); }};
}

const MemoryMeter& BlockPool::meter() const
{
    return state_->meter;
}

} // namespace pragmatte
