#include "host/cpu/fibres.h"

#include "host/cpu/stack_memory.h"

#include <boost/context/fiber.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace pragmatte {
namespace {

namespace context = boost::context;

constexpr std::size_t warp_size = 32;

/// The stacks lie side by side: a guard page for each would exhaust the process's mappings on a machine with many
/// cores. Their size is not a power of two, or the tops of all would compete for the same few cache lines.
constexpr std::size_t stack_bytes = 256 * 1024 + 768;

enum class State { Ready, AtWarp, AtBlock, Finished };

struct Thread {
    context::fiber fibre;
    State state = State::Ready;
    std::uint32_t mask = 0;
    std::uint64_t value = 0;
};

/// Runs one warp at a time, as far as it gets. When all have stopped, their threads are at the block's barrier.
class Scheduler {
public:
    void run(int count, void (*body)(const void*, int), const void* data)
    {
        threads_.resize(count);
        if (!stacks_ || stacks_->size() < threads_.size() * stack_bytes)
            stacks_ = std::make_unique<StackMemory>(threads_.size() * stack_bytes);
        for (int number = 0; number < count; ++number) {
            const auto start = [this, body, data, number](context::fiber&& scheduler) {
                scheduler_ = std::move(scheduler);
                body(data, number);
                current_->state = State::Finished;
                return std::move(scheduler_);
            };
            threads_[number] = {
                context::fiber(std::allocator_arg, stacks_->part(number * stack_bytes, stack_bytes), start)};
        }
        do {
            for (std::size_t first = 0; first < threads_.size(); first += warp_size)
                run_warp(std::span(threads_).subspan(first, std::min(warp_size, threads_.size() - first)));
        } while (release_block());
    }

    /// A fibre's destructor would run it to unwind its stack, so the handles are overwritten.
    void abandon()
    {
        for (Thread& thread : threads_)
            std::construct_at(&thread.fibre);
        std::construct_at(&scheduler_);
        stacks_.reset();
    }

    FibreServices::Count meet_block(bool predicate)
    {
        wait(State::AtBlock, 0, predicate ? 1 : 0);
        return count_;
    }

    FibreServices::Meeting meet_warp(std::uint32_t mask, std::uint64_t value)
    {
        wait(State::AtWarp, mask, value);
        return {lane_values_.data(), current_->mask};
    }

private:
    void wait(State state, std::uint32_t mask, std::uint64_t value)
    {
        current_->state = state;
        current_->mask = mask;
        current_->value = value;
        scheduler_ = std::move(scheduler_).resume();
    }

    void run_warp(std::span<Thread> warp)
    {
        do {
            for (Thread& thread : warp) {
                if (thread.state == State::Ready) {
                    current_ = &thread;
                    thread.fibre = std::move(thread.fibre).resume();
                }
            }
            // Lanes that wait for others which are at the block's barrier go on without them, rather than hang.
        } while (release_lanes(warp, Company::Complete) || release_lanes(warp, Company::Any));
    }

    enum class Company { Complete, Any };

    template <class Test>
    static std::uint32_t lanes_where(std::span<Thread> warp, Test test)
    {
        std::uint32_t lanes = 0;
        for (std::size_t lane = 0; lane < warp.size(); ++lane)
            lanes |= std::uint32_t{test(warp[lane])} << lane;
        return lanes;
    }

    /// Lanes that wait with the same mask belong together. Each learns, in its `mask`, who came.
    bool release_lanes(std::span<Thread> warp, Company company)
    {
        const std::uint32_t alive =
            lanes_where(warp, [](const Thread& thread) { return thread.state != State::Finished; });
        bool released = false;
        for (const Thread& first : warp) {
            if (first.state != State::AtWarp)
                continue;
            const std::uint32_t mask = first.mask;
            const std::uint32_t present = lanes_where(
                warp, [&](const Thread& thread) { return thread.state == State::AtWarp && thread.mask == mask; });
            if (company == Company::Complete && (mask & alive & ~present) != 0)
                continue;
            for (std::size_t lane = 0; lane < warp.size(); ++lane) {
                if ((present >> lane & 1) != 0) {
                    lane_values_[lane] = warp[lane].value;
                    warp[lane].mask = present;
                    warp[lane].state = State::Ready;
                }
            }
            released = true;
        }
        return released;
    }

    bool release_block()
    {
        count_ = {};
        for (Thread& thread : threads_) {
            if (thread.state == State::AtBlock) {
                ++count_.threads;
                count_.holding += static_cast<int>(thread.value);
                thread.state = State::Ready;
            }
        }
        return count_.threads > 0;
    }

    std::unique_ptr<StackMemory> stacks_;
    std::vector<Thread> threads_;
    Thread* current_ = nullptr;
    context::fiber scheduler_;
    std::array<std::uint64_t, warp_size> lane_values_{};
    FibreServices::Count count_{};
};

thread_local Scheduler scheduler_of_thread;

void* shared_memory(int number, std::size_t bytes)
{
    // CUDA code takes it that an array of floats can be read four at a time.
    constexpr std::size_t alignment = 16;
    constexpr std::size_t usual_room = 64 << 10;
    thread_local std::map<std::pair<int, std::size_t>, StackMemory> mappings;
    const std::size_t room = std::bit_ceil(std::max(bytes, usual_room));
    const StackMemory& mapping = mappings.try_emplace({number, room}, room).first->second;
    return mapping.data() + (mapping.size() - bytes) / alignment * alignment;
}

} // namespace

const FibreServices& fibre_services()
{
    static constexpr FibreServices services{
        [](int threads, void (*body)(const void*, int), const void* data) {
            scheduler_of_thread.run(threads, body, data);
        },
        [](bool predicate) { return scheduler_of_thread.meet_block(predicate); },
        [](std::uint32_t mask, std::uint64_t value) { return scheduler_of_thread.meet_warp(mask, value); },
        shared_memory};
    return services;
}

void abandon_fibres()
{
    scheduler_of_thread.abandon();
}

} // namespace pragmatte
