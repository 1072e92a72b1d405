// A stage that is a real `__global__` kernel. It never fuses. It may write anywhere, and so is computed whole, unless
// it has a tile.
#pragma once

#include "host/engine/codegen/raw_launch.h"
#include "host/engine/stage/stage.h"

#include <string>

namespace pragmatte {

struct RawKernel {
    /// The kernel and its operands, without the Output. Its images are all ImageOperands.
    Call call;
    /// The output's.
    Box box;
    RawShape shape;
};

/// Throws Error.
StageId add_raw_kernel(StageGraph& stages, const std::string& node, RawKernel kernel);

} // namespace pragmatte
