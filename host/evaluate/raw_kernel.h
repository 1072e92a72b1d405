// A pass that is a real `__global__` kernel. It never fuses.
#pragma once

#include "host/stage/stage.h"

#include <array>
#include <optional>
#include <string>

namespace pragmatte {

struct RawKernel {
    /// The kernel and its operands, without the Output. Its images are all ImageOperands.
    Call call;
    /// The output's.
    Box box;
    /// What the grid covers.
    Box grid;
    std::optional<std::array<int, 2>> block_size;
};

StageId add_raw_kernel(StageGraph& stages, const std::string& node, RawKernel kernel);

} // namespace pragmatte
