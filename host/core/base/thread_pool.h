// A few lasting threads, for jobs that block and so do not belong in `parallel_for`. Starting a thread for each job
// would build its codecs' and allocator's state anew each time, and fragment the heap over a long render.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace pragmatte {

class ThreadPool {
public:
    explicit ThreadPool(std::size_t threads);

    /// Jobs start in order. The pool's end waits for them all.
    std::future<void> start(std::packaged_task<void()> job);

private:
    void work(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any added_;
    std::deque<std::packaged_task<void()>> waiting_;
    std::vector<std::jthread> threads_;
};

} // namespace pragmatte
