// Tracking in the background. What has been found is held here until the run ends, and then joins the graph as one step
// of undo.
#pragma once

#include "host/nodes/track/follow.h"
#include "ui/model/editor.h"
#include "ui/model/worker.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte {

struct TrackingRun {
    /// Its node is a path.
    TrackRequest request;
    int frame = 0;
    std::vector<FollowedTrack> found;

    /// From 0 to 1.
    double progress() const;
};

class Tracking {
public:
    explicit Tracking(Editor& editor) : editor_(editor) {}
    /// Stops, and keeps what has been found.
    ~Tracking();
    Tracking(const Tracking&) = delete;
    Tracking& operator=(const Tracking&) = delete;

    /// From the current frame, which follows the run. Tracks that are not known at that frame are left out.
    void start(const std::string& node, const std::vector<int>& tracks, int to);
    /// Keeps what has been found.
    void stop();
    /// Nothing while none is under way.
    const std::optional<TrackingRun>& run() const { return run_; }

private:
    void work(const Scene& scene, const TrackRequest& request);
    /// Runs `message` on the UI thread, unless this is gone by then.
    void post(std::function<void()> message);
    void advance(int frame, const std::vector<FollowedTrack>& found);
    void finish();

    Editor& editor_;
    std::optional<TrackingRun> run_;
    /// The graph that the run belongs to.
    int graph_number_ = 0;
    std::shared_ptr<void> alive_ = std::make_shared<char>();
    Worker worker_;
};

} // namespace pragmatte
