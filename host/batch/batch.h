// Rendering a graph's Writes over a range of frames. Several frames are in flight, so that reading, computing and
// writing overlap.
#pragma once

#include "host/core/base/cancellation.h"
#include "host/engine/execute/renderer.h"
#include "host/graph/graph.h"
#include "host/graph/library.h"

#include <functional>
#include <string>
#include <vector>

namespace pragmatte {

struct WrittenFile {
    std::string path;
    /// From the start of its frame until it was written.
    double seconds = 0;
};

/// What became of one frame.
struct FrameReport {
    int frame = 0;
    /// Counts the reports, from 1 to `total`. Where a Write reads another's files, a frame is reported for each.
    int done = 0;
    int total = 0;
    std::vector<WrittenFile> written;
    /// Files that were already there.
    std::vector<std::string> skipped;
    /// Nothing was left to do.
    bool was_skipped = false;
    /// Each is given once in a batch.
    std::vector<std::string> warnings;
    /// Empty unless the frame failed.
    std::vector<std::string> errors;
};

struct BatchOptions {
    /// By default the project's range.
    std::vector<int> frames;
    /// By default all that are not disabled.
    std::vector<std::string> writes;
    /// Goes on after a frame has failed.
    bool keep_going = false;
    bool skip_existing = false;
    Fusion fusion = Fusion::Full;
    Cancellation cancellation;
    /// Called in the order of the frames, on the thread that called render_batch.
    std::function<void(const FrameReport&)> report;
};

struct BatchResult {
    /// Frames of which something was written and nothing failed.
    int rendered = 0;
    /// Frames whose files were all there.
    int skipped = 0;
    std::vector<int> failed;
};

/// Stays within the renderer's memory budget, in strips if need be. A frame's failure is reported and returned, not
/// thrown. Throws Error before anything is written if the request is unsafe or makes no sense, DeviceError, and
/// Cancelled. Whatever happens, no broken file is left.
BatchResult render_batch(const Graph& graph, const Library& library, Renderer& renderer, const BatchOptions& options);

} // namespace pragmatte
