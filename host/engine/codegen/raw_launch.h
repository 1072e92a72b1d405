// The generated entry around an author's `__global__` kernel: the same source for both back ends.
#pragma once

#include "host/core/device/device.h"
#include "host/engine/codegen/argument_block.h"

#include <array>
#include <functional>
#include <optional>

namespace pragmatte {

/// The threads of a launch: one for each pixel of `grid`, or for each `tile` of it, rounded up to whole blocks.
struct RawShape {
    Box grid;
    std::optional<std::array<int, 2>> block_size;
    double shared_bytes = 0;
    /// Tiles start at multiples of their size. They still cover the grid if a kernel moves them left and down by less
    /// than that.
    std::optional<std::array<int, 2>> tile;
};

class RawLaunch {
public:
    /// An Output is a TableOperand of that type. Throws Error for a shape that a GPU could not launch, on any device.
    RawLaunch(const StageGraph& stages, const Call& call, const RawShape& shape);

    const Program& program() const { return program_; }

    /// The program serves any `grid`. `raster` gives the pixels of each stage that an operand names.
    void run(Queue& queue, const Box& grid, const std::function<RasterArgument(StageId)>& raster,
             const Cancellation* cancellation = nullptr) const;

private:
    std::string operator_name_;
    RawShape shape_;
    /// Those of the operands, which the grid's follow.
    ArgumentBlock arguments_;
    Program program_;
};

} // namespace pragmatte
