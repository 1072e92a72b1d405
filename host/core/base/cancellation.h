// Stopping work that is no longer wanted.
#pragma once

#include <atomic>
#include <exception>
#include <memory>

namespace pragmatte {

class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

/// Copies share one flag, and any thread may set it.
class Cancellation {
public:
    void cancel() const { flag_->store(true); }
    bool cancelled() const { return flag_->load(std::memory_order_relaxed); }
    void check() const
    {
        if (cancelled())
            throw Cancelled();
    }

private:
    std::shared_ptr<std::atomic<bool>> flag_ = std::make_shared<std::atomic<bool>>(false);
};

} // namespace pragmatte
