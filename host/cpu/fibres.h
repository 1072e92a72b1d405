// A CUDA block on one core: each of its threads is a fibre, which runs until it must wait for the others.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pragmatte {

/// What a kernel calls, through pointers because it links to nothing. ops/include/threads.cuh declares the same.
struct FibreServices {
    struct Count {
        int threads;
        int holding; ///< those whose predicate was true
    };

    struct Meeting {
        /// By lane; valid until the caller waits again.
        const std::uint64_t* values;
        std::uint32_t lanes; ///< those that took part
    };

    /// Calls `body` for each thread of a block, and returns when all have returned.
    void (*run_block)(int threads, void (*body)(const void* data, int thread), const void* data);
    /// Waits for every thread of the block that has not returned.
    Count (*meet_block)(bool predicate);
    /// Waits for the lanes of `mask` in the caller's warp, or for as many of them as can ever come.
    Meeting (*meet_warp)(std::uint32_t mask, std::uint64_t value);
    /// Memory for `__shared__` variables, which ends at a page that faults and lives as long as the calling thread.
    /// Kernels take turns on a thread, so all that ask with one `number` may get the same.
    void* (*shared_memory)(int number, std::size_t bytes);
};

const FibreServices& fibre_services();

/// Forgets the block that this thread was running when it faulted.
void abandon_fibres();

} // namespace pragmatte
