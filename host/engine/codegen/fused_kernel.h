// A step of calls as one kernel. The generated function is the same for both back ends: it loads, computes, blends and
// stores whole `Values`, which are a few pixels in registers on CUDA (cuda/kernels/pixels.cuh) and a planar span in
// the first-level cache on the CPU (host/cpu/kernels/pixels.cuh).
#pragma once

#include "host/core/device/device.h"
#include "host/engine/codegen/argument_block.h"
#include "host/engine/plan/plan.h"

#include <span>

namespace pragmatte {

struct FusedKernel {
    Program program;
    /// Its storages are the step's inputs and its result.
    ArgumentBlock arguments;
    Launch shape;
};

/// `regions` has, by stage, the part to compute. It decides arguments and the launch, never the program.
FusedKernel generate_kernel(const StageGraph& stages, const Step& step, std::span<const Box> regions, DeviceKind device,
                            Partition partition);

} // namespace pragmatte
