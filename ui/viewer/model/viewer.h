// The viewer without its window. It turns the editor's state into jobs for the worker: drafts while things keep
// changing, and the full picture once they rest.
#pragma once

#include "host/viewer/view_worker.h"
#include "ui/viewer/model/prober.h"
#include "ui/viewer/model/transport.h"

#include <memory>
#include <optional>
#include <string>

namespace pragmatte {

class Viewer {
public:
    using Clock = Transport::Clock;

    explicit Viewer(Editor& editor);
    /// The one that an editor's panels share.
    static std::shared_ptr<Viewer> of(Editor& editor);

    Viewport viewport;
    Look look;
    /// Without a mode, or without both nodes, `editor.shown` says which one is seen.
    std::optional<CompareMode> compare;
    /// Nothing is the middle of the format.
    std::optional<Point> wipe_at;
    double wipe_angle = 0;
    double proxy = 1;
    bool overlays = true;
    bool scopes = false;
    /// See ViewJob::stays_on_device.
    bool screen_takes_from_device = false;
    /// The timeline is being dragged.
    bool scrubbing = false;

    Transport transport;
    Prober prober;

    /// Once for each frame of the interface, after its edits: plays, takes what has been rendered and asks for more.
    void update(Clock::time_point now = Clock::now());
    /// Renders afresh, in case files have changed.
    void refresh();
    /// Returns when the workers have nothing left to do.
    void wait() const;

    /// What the state asks for, in full. Its node is empty if none is viewed.
    ViewRequest request() const;
    /// The last picture that could be rendered, or null; and what went wrong since, if anything.
    const SharedFrame& picture() const { return picture_; }
    const std::optional<ViewFailure>& failure() const { return failure_; }
    /// The picture's, or before there is one the project's.
    Format format() const;
    /// Where the picture is to be now, which may be ahead of what has been rendered.
    Framing framing() const { return frame_picture(viewport, format()); }
    /// What is shown is the present state, in full.
    bool settled() const;
    std::vector<int> cached_frames() const { return worker_.cached_frames(); }

    /// For the values of the node that is seen at a point, at the scale that it is seen at.
    ProbeRequest probe_at(Point point) const;

private:
    ViewJob wanted_job() const;
    void submit(ViewJob job, Clock::time_point now);
    void play(Clock::time_point now);
    void receive(const ViewOutcome& outcome);
    void present(const SharedFrame& frame);

    Editor& editor_;
    SharedFrame picture_;
    std::optional<ViewFailure> failure_;
    /// The last job, and whether its outcome is in.
    std::optional<ViewJob> job_;
    bool answered_ = false;
    Clock::time_point changed_at_;
    ViewWorker worker_;
};

} // namespace pragmatte
