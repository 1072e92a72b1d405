#include "tests/codecs/fibre_kernels.h"

#include "ops/include/threads.cuh"

// The address sanitizer guards the ends of static variables and of the heap, but not those of thread-local ones.
#undef __shared__
#define __shared__ static
static void* block_memory;
#define dynamic_shared_memory() block_memory

#include "host/io/codecs/exr_gpu/kernels/dwa.cu"
#include "host/io/codecs/exr_gpu/kernels/inflate.cu"
#include "host/io/codecs/exr_gpu/kernels/piz.cu"
#include "host/io/codecs/exr_gpu/kernels/unpack.cu"
#include "host/io/codecs/exr_gpu/kernels/zip.cu"

namespace pragmatte::test {
namespace {

template <class Arguments>
void call(void (*kernel)(Arguments), const void* arguments)
{
    kernel(*static_cast<const Arguments*>(arguments));
}

template <auto kernel>
void run_thread(const void* arguments, int number)
{
    threadIdx = {uint(number), 0, 0};
    call(kernel, arguments);
}

struct Kernel {
    const char* entry;
    void (*run_thread)(const void* arguments, int number);
    /// Its threads wait for each other, and so need fibres.
    bool synchronizes = true;
};

constexpr Kernel kernels[] = {{"inflate_streams", run_thread<exr::inflate_streams>},
                              {"decode_piz_chunks", run_thread<exr::decode_piz_chunks>},
                              {"decode_huffman_streams", run_thread<exr::decode_huffman_streams>},
                              {"expand_byte_runs", run_thread<exr::expand_byte_runs>},
                              {"find_cell_starts", run_thread<exr::find_cell_starts>},
                              {"transform_cells", run_thread<exr::transform_cells>},
                              {"unpack_pixels", run_thread<exr::unpack_pixels>, false},
                              {"pack_rows", run_thread<exr::pack_rows>, false},
                              {"deflate_segments", run_thread<exr::deflate_segments>},
                              {"place_chunks", run_thread<exr::place_chunks>},
                              {"join_segments", run_thread<exr::join_segments>, false}};

} // namespace

bool run_kernel_block(const char* entry, const void* arguments, int block_x, int block_y, void* dynamic_shared_memory,
                      const void* services)
{
    blockDim = {exr::block_threads, 1, 1};
    blockIdx = {uint(block_x), uint(block_y), 0};
    block_memory = dynamic_shared_memory;
    fibres::services = static_cast<const fibres::Services*>(services);
    for (const Kernel& kernel : kernels) {
        if (__builtin_strcmp(kernel.entry, entry) != 0)
            continue;
        if (kernel.synchronizes)
            fibres::services->run_block(exr::block_threads, kernel.run_thread, arguments);
        else
            for (int number = 0; number < exr::block_threads; ++number)
                kernel.run_thread(arguments, number);
        return true;
    }
    return false;
}

} // namespace pragmatte::test
