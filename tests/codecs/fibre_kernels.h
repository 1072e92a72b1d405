// The GPU's codec kernels, compiled for the CPU. Kernel headers clash with the host's, so this one includes neither.
#pragma once

namespace pragmatte::test {

/// Runs one block of a kernel on the fibres of `services`. Only one thread may do so at a time, as the block's shared
/// memory is static. Returns false if there is no such kernel.
bool run_kernel_block(const char* entry, const void* arguments, int block_x, int block_y, void* dynamic_shared_memory,
                      const void* services);

} // namespace pragmatte::test
