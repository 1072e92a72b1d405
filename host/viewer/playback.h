// The order and the pace in which frames are played. The caller tells the time, so tests need no clock.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>

namespace pragmatte {

enum class LoopMode { Loop, Bounce, Once };

struct Playhead {
    int frame = 1;
    /// 1 or -1.
    int direction = 1;
    /// The in and out points.
    int first = 1;
    int last = 1;
    LoopMode mode = LoopMode::Loop;

    /// From outside the range, its start. Nothing at the end of a single pass.
    std::optional<Playhead> next() const;
    /// How many frames are played before `other` is; more than any that will be, if it never is.
    std::int64_t steps_to(int other) const;

    bool operator==(const Playhead&) const = default;
};

/// Every frame is shown: when one is late the others follow at the usual pace, and do not catch up.
class Metronome {
public:
    using Clock = std::chrono::steady_clock;

    Metronome(double fps, Clock::time_point now);

    Clock::time_point due() const { return due_; }
    /// The frame that was due has been shown.
    void tick(Clock::time_point now);
    /// Over about the last second; nothing before the second frame.
    std::optional<double> achieved_fps() const;

private:
    Clock::duration period_;
    Clock::time_point due_;
    std::deque<Clock::time_point> ticks_;
};

} // namespace pragmatte
