#include "host/core/device/block_pool.h"

#include "host/core/base/error.h"

#include <fmt/core.h>

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <mutex>

namespace pragmatte {
namespace {

constexpr std::size_t idle_allowance = std::size_t{192} << 20;
constexpr std::size_t most_idle_blocks = 256;

/// Sixteen sizes to an octave, so that a box that changes a little finds its old block.
std::size_t size_class(std::size_t size)
{
    const std::size_t step = std::max(BlockPool::page, std::bit_floor(size) / 16);
    return std::max(BlockPool::page, (size + step - 1) / step * step);
}

/// Null if there is no more.
std::byte* map_pages(std::size_t size)
{
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return nullptr;
    madvise(memory, size, MADV_HUGEPAGE);
    return static_cast<std::byte*>(memory);
}

void do_nothing(std::span<std::byte>) {}

} // namespace

void MemoryMeter::add(std::int64_t bytes)
{
    const std::int64_t now = in_use_ += bytes;
    for (std::int64_t peak = peak_; peak < now && !peak_.compare_exchange_weak(peak, now);) {
    }
}

struct BlockPool::State {
    using Block = std::span<std::byte>;

    Hook prepare;
    Hook retire;
    MemoryMeter meter;
    std::mutex mutex;
    /// The oldest first.
    std::deque<Block> idle;
    std::size_t idle_bytes = 0;

    ~State() { trim(0); }

    void trim(std::size_t most_bytes)
    {
        for (; idle_bytes > most_bytes || idle.size() > most_idle_blocks; idle.pop_front()) {
            retire(idle.front());
            munmap(idle.front().data(), idle.front().size());
            idle_bytes -= idle.front().size();
        }
    }

    std::byte* take_idle(std::size_t size)
    {
        const auto found = std::find_if(idle.rbegin(), idle.rend(), [&](Block block) { return block.size() == size; });
        if (found == idle.rend())
            return nullptr;
        std::byte* memory = found->data();
        idle.erase(std::next(found).base());
        idle_bytes -= size;
        return memory;
    }

    std::byte* take_fresh(std::size_t size)
    {
        // All that is held, idle or not, stays within the allowance of the most that was ever in use.
        const auto below_peak = std::max<std::int64_t>(0, meter.peak() - meter.in_use() - std::int64_t(size));
        trim(idle_allowance + below_peak);
        if (std::byte* memory = map_pages(size))
            return memory;
        trim(0);
        if (std::byte* memory = map_pages(size))
            return memory;
        throw OutOfMemory(fmt::format("out of memory: cannot get another {} MB", (size >> 20) + 1));
    }

    Block take(std::size_t size)
    {
        std::unique_lock lock(mutex);
        std::byte* used = take_idle(size);
        const Block block(used ? used : take_fresh(size), size);
        meter.add(std::int64_t(size));
        lock.unlock();
        if (!used)
            prepare(block);
        return block;
    }

    void give_back(Block block)
    {
        const std::lock_guard lock(mutex);
        meter.add(-std::ssize(block));
        idle.push_back(block);
        idle_bytes += block.size();
    }
};

BlockPool::BlockPool() : BlockPool(do_nothing, do_nothing) {}

BlockPool::BlockPool(Hook prepare, Hook retire) : state_(std::make_shared<State>())
{
    state_->prepare = std::move(prepare);
    state_->retire = std::move(retire);
}

Memory BlockPool::allocate(std::size_t size)
{
    const State::Block block = state_->take(size_class(size));
    return {block.data(), [state = state_, block](std::byte*) { state->give_back(block); }};
}

void BlockPool::release_idle()
{
    const std::lock_guard lock(state_->mutex);
    state_->trim(0);
}

const MemoryMeter& BlockPool::meter() const
{
    return state_->meter;
}

} // namespace pragmatte
