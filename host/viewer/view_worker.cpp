#include "host/viewer/view_worker.h"

#include <cmath>
#include <utility>

namespace pragmatte {
namespace {

/// A still costs no memory, so the budget alone would not end the reading ahead of a long one.
constexpr int most_frames_ahead = 2000;

int frame_of(const ViewJob& job)
{
    return static_cast<int>(std::lround(job.request.time));
}

ViewJob draft_at(ViewJob job, int frame)
{
    job.request.time = frame;
    job.request.quality = Quality::Draft;
    job.stays_on_device = false;
    return job;
}

} // namespace

ViewWorker::ViewWorker(std::size_t cache_budget, std::function<void()> notify)
    : notify_(std::move(notify)), cache_(cache_budget), thread_([this] { run(); })
{
}

ViewWorker::~ViewWorker()
{
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
        cancellation_.cancel();
    }
    changed_.notify_all();
    thread_.join();
}

void ViewWorker::show(ViewJob job)
{
    const std::lock_guard lock(mutex_);
    const bool same_drag = running_ == Work::Show && running_continuous_ && job.continuous && job_ &&
                           job_->request.node == job.request.node;
    if (!same_drag)
        cancellation_.cancel();
    if (!job_ || !same_sequence(*job_, job)) {
        cache_.forget_frames();
        checked_.clear();
    }
    job_ = std::move(job);
    job_waits_ = true;
    full_ = false;
    changed_.notify_all();
}

std::optional<ViewOutcome> ViewWorker::take()
{
    const std::lock_guard lock(mutex_);
    return std::exchange(outcome_, std::nullopt);
}

void ViewWorker::stop()
{
    const std::lock_guard lock(mutex_);
    cancellation_.cancel();
    cache_.forget_frames();
    job_.reset();
    outcome_.reset();
    changed_.notify_all();
}

void ViewWorker::set_playhead(std::optional<Playhead> playhead)
{
    const std::lock_guard lock(mutex_);
    if (playhead == playhead_)
        return;
    if (!playhead_)
        checked_.clear();
    if (running_ == (playhead ? Work::Prepare : Work::ReadAhead))
        cancellation_.cancel();
    playhead_ = playhead;
    full_ = false;
    changed_.notify_all();
}

SharedFrame ViewWorker::cached(int frame) const
{
    const std::lock_guard lock(mutex_);
    return cache_.at_frame(frame);
}

std::vector<int> ViewWorker::cached_frames() const
{
    const std::lock_guard lock(mutex_);
    return cache_.frames();
}

void ViewWorker::clear_cache()
{
    const std::lock_guard lock(mutex_);
    cache_.clear();
    full_ = false;
    changed_.notify_all();
}

void ViewWorker::wait() const
{
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return running_ == Work::None && next_work() == Work::None; });
}

std::optional<int> ViewWorker::next_to_read(const std::set<int>& under_way) const
{
    // One frame at a time finds out whether the cache has room. Several are under way only where it is sure to.
    const int most_steps =
        under_way.empty() ? most_frames_ahead : std::min(cache_.pictures_that_fit() - 1, most_frames_ahead);
    std::optional<Playhead> ahead = playhead_->next();
    for (int steps = 0; ahead && steps < most_steps; ++steps, ahead = ahead->next()) {
        if (!under_way.contains(ahead->frame) && (!checked_.contains(ahead->frame) || !cache_.at_frame(ahead->frame)))
            return ahead->frame;
    }
    return std::nullopt;
}

ViewWorker::Work ViewWorker::next_work() const
{
    if (!job_)
        return Work::None;
    if (job_waits_)
        return Work::Show;
    if (playhead_)
        return !full_ && next_to_read() ? Work::ReadAhead : Work::None;
    if (job_->continuous)
        return Work::None;
    if (!to_recall_.empty())
        return Work::Recall;
    return needs_preparing_ ? Work::Prepare : Work::None;
}

void ViewWorker::run()
{
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closing_ || next_work() != Work::None; });
        if (closing_)
            return;
        running_ = next_work();
        running_continuous_ = job_->continuous;
        cancellation_ = Cancellation();
        perform(running_, lock);
        running_ = Work::None;
        changed_.notify_all();
    }
}

void ViewWorker::perform(Work work, std::unique_lock<std::mutex>& lock)
{
    ViewOutcome outcome{.job = *job_};
    if (work == Work::Show) {
        job_waits_ = false;
    } else if (work == Work::Recall) {
        outcome.job = draft_at(*job_, to_recall_.front());
        to_recall_.pop_front();
    } else if (work == Work::Prepare) {
        needs_preparing_ = false;
    }
    const ViewJob& job = outcome.job;
    const Cancellation cancellation = cancellation_;
    const FindFrame find = [this](const Hash& key) {
        const std::lock_guard guard(mutex_);
        return cache_.with_key(key);
    };

    lock.unlock();
    try {
        if (work == Work::Prepare)
            prepare_for_panning(job, cancellation);
        else if (work == Work::ReadAhead)
            read_ahead(job, find, cancellation);
        else if (work == Work::Show)
            outcome.frame = render_frame(job, find, cancellation);
        else if (const std::optional<Hash> key = frame_key(job))
            outcome.frame = find(*key);
    } catch (const Cancelled&) {
        // Whoever cancelled has left other work.
    }
    lock.lock();

    if (outcome.frame && job_)
        record(work, outcome, lock);
}

/// Goes on for as long as there are frames to read and nothing more urgent. The lock is not held.
void ViewWorker::read_ahead(const ViewJob& job, const FindFrame& find, const Cancellation& cancellation)
{
    std::set<int> under_way;
    const auto next = [&]() -> std::optional<ViewJob> {
        const std::lock_guard lock(mutex_);
        const std::optional<int> frame = cancellation.cancelled() || full_ ? std::nullopt : next_to_read(under_way);
        if (!frame)
            return std::nullopt;
        under_way.insert(*frame);
        return draft_at(job, *frame);
    };
    const auto take = [&](const ViewJob& done, const SharedFrame& frame) {
        std::unique_lock lock(mutex_);
        under_way.erase(frame_of(done));
        if (job_)
            record(Work::ReadAhead, {done, frame}, lock);
        return !cancellation.cancelled();
    };
    render_frames(*job.renderer, {next, find, take, cancellation});
}

void ViewWorker::record(Work work, const ViewOutcome& outcome, std::unique_lock<std::mutex>& lock)
{
    // A drag that keeps emptying the sequence is a slider's, whose pictures would only push out frames that an undo
    // could use.
    const bool passing = outcome.job.continuous && !playhead_ && cache_.frames().empty();
    SharedFrame picture = outcome.frame;
    if (work == Work::Show) {
        needs_preparing_ = !picture->failure;
        outcome_ = outcome;
    }
    // The screen need not wait for the cache's copy.
    if (!passing && picture->pixels.device) {
        lock.unlock();
        notify_();
        picture = on_host(picture);
        lock.lock();
    }
    if (job_ && same_sequence(outcome.job, *job_) && !passing) {
        const int frame = frame_of(outcome.job);
        const Playhead resting{.frame = frame, .first = -coordinate_limit, .last = coordinate_limit};
        full_ = !cache_.store(frame, picture, playhead_.value_or(resting));
        checked_.insert(frame);
    }
    if (work == Work::Show) {
        const std::vector<int> former = cache_.former_frames();
        to_recall_.assign(former.begin(), former.end());
    }
    lock.unlock();
    notify_();
    lock.lock();
}

} // namespace pragmatte
