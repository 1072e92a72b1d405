// A view with all that it needs, safe to take to another thread, and the work that is done for one.
#pragma once

#include "host/viewer/frame_cache.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

namespace pragmatte {

struct ViewJob {
    std::shared_ptr<const Graph> graph;
    std::shared_ptr<const Library> library;
    /// It must keep its device alive.
    std::shared_ptr<Renderer> renderer;
    /// Jobs of one revision have graphs and libraries that give the same pictures.
    std::uint64_t revision = 0;
    Fusion fusion = Fusion::WhenCompiled;
    ViewRequest request;
    bool scopes = false;
    /// More like it are coming: a drag of a slider, of the view or of the time.
    bool continuous = false;
};

/// Whether the two would give the same picture at every frame, but for its quality.
bool same_sequence(const ViewJob& a, const ViewJob& b);

using FindFrame = std::function<SharedFrame(const Hash& key)>;

/// The job's picture, from `find` if it has it. A failure is a frame too; only Cancelled is thrown.
SharedFrame render_frame(const ViewJob& job, const FindFrame& find, const Cancellation& cancellation);

/// The key that the job's picture would have; nothing if it has none.
std::optional<Hash> frame_key(const ViewJob& job);

/// Brings the parts of the picture that are out of sight into the renderer's cache, if there is room. Throws Cancelled.
void prepare_for_panning(const ViewJob& job, const Cancellation& cancellation);

} // namespace pragmatte
