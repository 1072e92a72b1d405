#include "ui/model/worker.h"

#include <utility>

namespace pragmatte {

Worker::Worker() : thread_([this] { run(); }) {}

Worker::~Worker()
{
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
        cancellation_.cancel();
    }
    changed_.notify_all();
    thread_.join();
}

void Worker::restart(Job job)
{
    cancel();
    follow(std::move(job));
}

void Worker::follow(Job job)
{
    const std::lock_guard lock(mutex_);
    waiting_ = std::move(job);
    changed_.notify_all();
}

void Worker::cancel()
{
    const std::lock_guard lock(mutex_);
    waiting_ = nullptr;
    cancellation_.cancel();
    changed_.notify_all();
}

void Worker::wait() const
{
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !running_ && !waiting_; });
}

void Worker::run()
{
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closing_ || waiting_; });
        if (closing_)
            return;
        Job job = std::exchange(waiting_, nullptr);
        const Cancellation cancellation = cancellation_ = Cancellation();
        running_ = true;
        lock.unlock();
        try {
            job(cancellation);
        } catch (const Cancelled&) {
            // Nobody wants its result any more.
        }
        job = nullptr;
        lock.lock();
        running_ = false;
        changed_.notify_all();
    }
}

} // namespace pragmatte
