// Renders views off the UI thread. The newest job always comes first. Once it is done the worker reads ahead of the
// playhead, or else gets ready for a pan; and then it sleeps.
#pragma once

#include "host/viewer/view_job.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <thread>
#include <vector>

namespace pragmatte {

struct ViewOutcome {
    ViewJob job;
    SharedFrame frame;
};

class ViewWorker {
public:
    /// `notify` is called on the worker's thread when there is an outcome to take, or another frame in the cache.
    ViewWorker(std::size_t cache_budget, std::function<void()> notify);
    ~ViewWorker();
    ViewWorker(const ViewWorker&) = delete;
    ViewWorker& operator=(const ViewWorker&) = delete;

    /// Replaces a waiting job, and cancels the running one. But one continuous job lets another finish: otherwise a
    /// drag that is faster than its renders would show nothing.
    void show(ViewJob job);
    /// The newest outcome, once.
    std::optional<ViewOutcome> take();
    /// Drops the job and all work for it.
    void stop();

    /// While there is a playhead, drafts of the job's frames are rendered ahead of it until the cache is full.
    void set_playhead(std::optional<Playhead> playhead);
    /// Of the last job's sequence; null if it is not cached.
    SharedFrame cached(int frame) const;
    std::vector<int> cached_frames() const;
    void clear_cache();

    /// Returns when there is nothing left to do.
    void wait() const;

private:
    enum class Work { None, Show, ReadAhead, Recall, Prepare };

    Work next_work() const;
    std::optional<int> next_to_read(const std::set<int>& under_way = {}) const;
    void read_ahead(const ViewJob& job, const FindFrame& find, const Cancellation& cancellation);
    void run();
    void perform(Work work, std::unique_lock<std::mutex>& lock);
    void record(Work work, const ViewOutcome& outcome, std::unique_lock<std::mutex>& lock);

    std::function<void()> notify_;
    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    FrameCache cache_;
    std::optional<ViewJob> job_;
    std::optional<ViewOutcome> outcome_;
    std::optional<Playhead> playhead_;

    bool job_waits_ = false;
    bool needs_preparing_ = false;
    /// Frames whose pictures may still be stored from before the last change.
    std::deque<int> to_recall_;
    /// Frames that have been looked at since playback began: their files may have changed before that.
    std::set<int> checked_;
    /// The cache has refused a frame, and the playhead has not moved since.
    bool full_ = false;

    Work running_ = Work::None;
    bool running_continuous_ = false;
    Cancellation cancellation_;
    bool closing_ = false;
    std::thread thread_;
};

} // namespace pragmatte
