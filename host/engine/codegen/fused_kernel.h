// A step of calls as one kernel, which reads each input once and writes only the result.
//
// On CUDA the kernel is generated source, which keeps a few pixels in registers (cuda_kernel.cpp). On the CPU it keeps
// planar spans of a row in the first-level cache, and each operator is a loop over a span. So there the kernel is only
// a list of instructions, and an operator's loop is compiled once for all graphs (span_kernel.cpp).
#pragma once

#include "host/core/device/device.h"
#include "host/engine/codegen/argument_block.h"
#include "host/engine/plan/plan.h"

#include <span>

namespace pragmatte {

struct FusedKernel {
    /// The one that is launched.
    Program program;
    /// Its storages are the step's inputs and its result.
    ArgumentBlock arguments;
    Launch shape;
    /// On the CPU, the operators' loops that the arguments point to.
    std::vector<Program> loops;

    std::vector<Program> programs() const;
    /// Loads its programs, and puts it in the queue. `raster` gives the pixels of the step's inputs and its result.
    void launch(Queue& queue, const std::function<RasterArgument(StageId)>& raster,
                const Cancellation* cancellation = nullptr) const;
};

/// `regions` has, by stage, the part to compute. It decides arguments and the launch, never the programs.
FusedKernel generate_kernel(const StageGraph& stages, const Step& step, std::span<const Box> regions, DeviceKind device,
                            Partition partition);

/// The generated code as one text that compiles, for people to read.
std::string generated_source(const StageGraph& stages, const Step& step, DeviceKind device, Partition partition);

} // namespace pragmatte
