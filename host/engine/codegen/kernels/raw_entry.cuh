// The entry of a raw kernel. Generated code defines `Arguments`, and `run_thread`, which calls the author's kernel.
#pragma once

#include "host/engine/codegen/kernels/glue.cuh"

#ifdef __CUDACC__

#define PRAGMATTE_RAW_ENTRY(width, height, synchronizes, columns, rows, services)                                      \
    extern "C" __global__ void __launch_bounds__((width) * (height))                                                   \
        raw(const __grid_constant__ Arguments a, const BlockRows piece)                                                \
    {                                                                                                                  \
        if (int(blockIdx.y) >= piece.first && int(blockIdx.y) < piece.end)                                             \
            run_thread(a);                                                                                             \
    }

#else

namespace pragmatte::glue {

template <uint width, uint height, bool synchronizes, class Thread>
__attribute__((flatten)) inline void run_block(const void* services, Thread thread)
{
    blockDim = {width, height, 1};
    fibres::services = static_cast<const fibres::Services*>(services);
    if constexpr (synchronizes) {
        const auto body = [](const void* data, int number) {
            threadIdx = {uint(number) % width, uint(number) / width, 0};
            (*static_cast<const Thread*>(data))();
        };
        fibres::services->run_block(width * height, body, &thread);
    } else {
        for (uint y = 0; y < height; ++y)
            for (uint x = 0; x < width; ++x) {
                threadIdx = {x, y, 0};
                thread();
            }
    }
}

} // namespace pragmatte::glue

// The arguments are copied so that the compiler knows that no store changes them.
#define PRAGMATTE_RAW_ENTRY(width, height, synchronizes, columns, rows, services)                                      \
    extern "C" void raw(const Arguments* arguments, int block_x, int block_y)                                          \
    {                                                                                                                  \
        const Arguments a = *arguments;                                                                                \
        gridDim = {uint(columns), uint(rows), 1};                                                                      \
        blockIdx = {uint(block_x), uint(block_y), 0};                                                                  \
        glue::run_block<width, height, synchronizes>(services, [&] { run_thread(a); });                                \
    }

#endif
