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
    /// There is one target instead: the bytes that the GPU made of those blocks.
    bool is_encoded = false;
};

/// Whether the box is large, and many times the size of the format.
bool has_huge_box(const OutputSpec& spec);

/// Evaluates a Write's input, and adds the colour conversion, the file's pixel type, and the encoder if that runs on
/// the device. Throws NodeError.
WriteOutput add_write_output(Evaluator& evaluator, const std::string& write, int frame,
                             DeviceKind device = DeviceKind::Cpu);

/// Gives a writer what was rendered for a strip of the output's targets. Throws Error or Cancelled.
void write_rasters(ImageWriter& writer, const WriteOutput& output, std::span<const Raster> rasters, const Box& strip,
                   Device& device, const Cancellation& cancellation);

/// The names of the Writes that are not disabled, by `order` and then by name. Throws NodeError.
std::vector<std::string> active_writes(const Graph& graph, const Library& library);

} // namespace pragmatte
