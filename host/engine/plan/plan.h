// Which stages share a kernel. The plan depends on wiring, menus and pixel types, never on numbers, boxes or what is
// cached, so dragging a slider or changing frame compiles nothing.
#pragma once

#include "host/core/device/device.h"
#include "host/engine/stage/stage.h"

#include <span>
#include <string>
#include <vector>

namespace pragmatte {

enum class Partition {
    Fused,
    /// Only the stages of one node share a kernel.
    ByNode,
    /// Into kernels that depend on nothing but the operators, and so are built in advance. Menus are arguments, and on
    /// CUDA each call is a kernel of its own.
    Prebuilt,
};

/// One task, or calls that run as one kernel.
struct Step {
    /// In order. The last one's result is the step's, and the only one that gets a buffer.
    std::vector<StageId> stages;
    /// The results of earlier steps that it reads, each once.
    std::vector<StageId> inputs;

    StageId result() const { return stages.back(); }
};

/// In an order in which they can run.
using Plan = std::vector<Step>;

/// Splits what the outputs depend on into steps. A call joins its consumers' kernel, unless something samples it or
/// they are in different kernels. On CUDA, where each shape of kernel must be compiled, `Stage::ends_kernel` counts
/// too.
Plan fuse(const StageGraph& stages, std::span<const StageId> outputs, Partition partition,
          DeviceKind device = DeviceKind::Cpu);

/// The nodes that a step computes, in order, each once.
std::vector<std::string> nodes_of(const Step& step, const StageGraph& stages);

/// A task's name, or `fused`.
std::string kind_of(const Step& step, const StageGraph& stages);

/// The input that a step merely copies within a region, if it is nothing but copies that change no value there.
/// This does depend on numbers, and only saves a launch.
std::optional<StageId> aliased_input(const Step& step, const StageGraph& stages, const Box& region);

/// The strictest of its calls'.
FloatMode float_mode_of(const Step& step, const StageGraph& stages);

} // namespace pragmatte
