// One operator's loop over a span of pixels, on the CPU. Its program depends on the function and the menus, and not on
// the wiring, so all graphs share it.
#pragma once

#include "host/engine/codegen/argument_block.h"
#include "host/engine/codegen/program_builder.h"

#include <functional>
#include <string>
#include <vector>

namespace pragmatte {

class SpanLoop {
public:
    /// The call must have an operator, and outlive the loop.
    SpanLoop(const StageGraph& stages, const Call& call, FloatMode float_mode, Specialization specialization);

    /// The components that it computes. It takes the others from the call's original.
    int chosen() const { return chosen_; }
    const Hash& key() const { return key_; }
    Program program() const;

    /// Appends the loop's `Arguments`. `spans` has the span of each Pack operand, and then that of the original if not
    /// all components are chosen.
    void add_arguments(ArgumentBlock& block, const Box& box, std::span<const int> spans) const;
    /// The `Arguments` and a function of this name, for a program of the builder's.
    std::string source(ProgramBuilder& builder, const std::string& entry) const;

private:
    const Call* call_;
    FloatMode float_mode_;
    Specialization specialization_;
    int chosen_;
    /// Of each Image operand, in order.
    std::vector<PixelType> image_types_;
    Hash key_;
};

ProgramBuilder span_loop_builder();

} // namespace pragmatte
