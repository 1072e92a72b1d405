// What a Write adds to its input: the stages that put the pixels in the form that its file takes.
#pragma once

#include "host/engine/evaluate/evaluator.h"
#include "host/engine/execute/renderer.h"
#include "host/io/image_writer.h"

#include <string>
#include <vector>

namespace pragmatte {

struct WriteOutput {
    OutputSpec spec;
    /// One for each block of the spec's channels, over the spec's box.
    std::vector<RenderTarget> targets;
};

/// Whether the box is large, and many times the size of the format.
bool has_huge_box(const OutputSpec& spec);

/// Evaluates a Write's input, and adds the colour conversion and the file's pixel type. Throws NodeError.
WriteOutput add_write_output(Evaluator& evaluator, const std::string& write, int frame);

/// The names of the Writes that are not disabled, by `order` and then by name. Throws NodeError.
std::vector<std::string> active_writes(const Graph& graph, const Library& library);

} // namespace pragmatte
