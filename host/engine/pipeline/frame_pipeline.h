// Several frames in flight, so that reading, computing and writing overlap. Batches, playback and tracking all go
// through it. A frame is made and concluded in order on the caller's thread, and in between it runs on a thread and a
// queue of its own.
#pragma once

#include "host/engine/execute/renderer.h"

#include <functional>
#include <future>
#include <memory>

namespace pragmatte {

class PipelinedFrame {
public:
    virtual ~PipelinedFrame() = default;

    /// The most device memory that it will hold. It is asked once, when the next few frames have been made, and so
    /// have claimed their stages.
    virtual std::size_t peak_bytes() = 0;
    /// `previous`, if valid, is ready when the frame before it has run. What it throws ends the pipeline, in the
    /// frame's turn.
    virtual void run(Queue& queue, const std::shared_future<void>& previous) = 0;
    /// Returns whether to go on.
    virtual bool conclude() = 0;
};

/// Gives the frames in order, and then null.
using NextFrame = std::function<std::unique_ptr<PipelinedFrame>()>;

/// Keeps as many frames in flight as the cores and the renderer's memory budget allow. After a frame has stopped it,
/// those in flight finish running, but are not concluded.
void run_frames(const Renderer& renderer, const NextFrame& next);

} // namespace pragmatte
