// Compiling a pass's kernels side by side before its first frame, so that no later frame waits for a compiler.
#pragma once

#include "host/batch/batch.h"
#include "host/batch/passes.h"
#include "host/engine/evaluate/prepared_graph.h"

namespace pragmatte {

/// It evaluates a few frames, which between them make every keyed choice that any frame makes. Faults of the graph are
/// left for the frames to report. Throws DeviceError or Cancelled.
void precompile(const std::shared_ptr<const PreparedGraph>& graph, const BatchPass& pass, Device& device,
                const BatchOptions& options);

} // namespace pragmatte
