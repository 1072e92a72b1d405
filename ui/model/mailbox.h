// How other threads reach the UI thread, which sleeps until something happens.
#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace pragmatte {

/// Any thread may call it.
class Mailbox {
public:
    using Clock = std::chrono::steady_clock;

    /// Runs `message` on the UI thread before the next frame. What it captures must last as long as the editor runs,
    /// as panels do.
    void post(std::function<void()> message);
    /// Asks for a frame: now, or no later than a time.
    void wake();
    void wake_at(Clock::time_point time);

    /// For the event loop: how to interrupt its sleep, when to end it, and running what was posted.
    void on_wake(std::function<void()> interrupt);
    std::optional<Clock::time_point> next_wake() const;
    /// Returns whether a frame had been asked for by now.
    bool deliver();

private:
    mutable std::mutex mutex_;
    std::vector<std::function<void()>> messages_;
    std::optional<Clock::time_point> next_wake_;
    std::function<void()> interrupt_;
};

} // namespace pragmatte
