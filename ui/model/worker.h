// A background thread for work of which only the newest matters.
#pragma once

#include "host/core/base/cancellation.h"

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace pragmatte {

class Worker {
public:
    /// It may throw Cancelled, and must catch anything else.
    using Job = std::function<void(const Cancellation&)>;

    Worker();
    /// Cancels, and waits for the running job.
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// Cancels the running job, and replaces a waiting one.
    void restart(Job job);
    /// Lets the running job finish, and replaces a waiting one.
    void follow(Job job);
    void cancel();
    void wait() const;

private:
    void run();

    mutable std::mutex mutex_;
    mutable std::condition_variable changed_;
    Job waiting_;
    Cancellation cancellation_;
    bool running_ = false;
    bool closing_ = false;
    std::thread thread_;
};

} // namespace pragmatte
