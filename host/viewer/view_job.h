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
    /// The screen can take the picture straight from a GPU, so it is left there.
    bool stays_on_device = false;
};

/// Whether the two would give the same picture at every frame, but for its quality.
bool same_sequence(const ViewJob& a, const ViewJob& b);

using FindFrame = std::function<SharedFrame(const Hash& key)>;

/// The job's picture, from `find` if it has it. A failure is a frame too; only Cancelled is thrown.
SharedFrame render_frame(const ViewJob& job, const FindFrame& find, const Cancellation& cancellation);

struct ViewSequence {
    /// Gives the jobs in order, and then nothing.
    std::function<std::optional<ViewJob>()> next;
    FindFrame find;
    /// Gets each picture in order, and says whether to go on.
    std::function<bool(const ViewJob&, const SharedFrame&)> take;
    Cancellation cancellation;
};

/// The same for several jobs of one renderer, with some in flight at once.
void render_frames(const Renderer& renderer, const ViewSequence& sequence);

/// The same picture in ordinary memory, for the playback cache.
SharedFrame on_host(const SharedFrame& frame);

/// The key that the job's picture would have; nothing if it has none.
std::optional<Hash> frame_key(const ViewJob& job);

/// Brings the parts of the picture that are out of sight into the renderer's cache, if there is room. Throws Cancelled.
void prepare_for_panning(const ViewJob& job, const Cancellation& cancellation);

} // namespace pragmatte
