#include "host/core/base/thread_pool.h"

namespace pragmatte {

ThreadPool::ThreadPool(std::size_t threads)
{
    while (threads_.size() < threads)
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

std::future<void> ThreadPool::start(std::packaged_task<void()> job)
{
    const std::lock_guard lock(mutex_);
    added_.notify_one();
    return waiting_.emplace_back(std::move(job)).get_future();
}

void ThreadPool::work(const std::stop_token& stop)
{
    std::unique_lock lock(mutex_);
    while (added_.wait(lock, stop, [this] { return !waiting_.empty(); })) {
        std::packaged_task<void()> job = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        job();
        lock.lock();
    }
}

} // namespace pragmatte
