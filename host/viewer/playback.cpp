#include "host/viewer/playback.h"

#include <algorithm>
#include <limits>

namespace pragmatte {

std::optional<Playhead> Playhead::next() const
{
    const int start = direction > 0 ? first : last;
    const int end = direction > 0 ? last : first;
    Playhead moved = *this;
    if (frame < first || frame > last || (frame == end && mode == LoopMode::Loop)) {
        moved.frame = start;
    } else if (frame != end) {
        moved.frame += direction;
    } else if (mode == LoopMode::Bounce) {
        moved.direction = -direction;
        moved.frame = first == last ? frame : frame - direction;
    } else {
        return std::nullopt;
    }
    return moved;
}

std::int64_t Playhead::steps_to(int other) const
{
    constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();
    if (other == frame)
        return 0;
    if (other < first || other > last)
        return never;
    if (frame < first || frame > last)
        return 1 + next()->steps_to(other);

    const std::int64_t ahead = (std::int64_t{other} - frame) * direction;
    const std::int64_t to_end = direction > 0 ? std::int64_t{last} - frame : std::int64_t{frame} - first;
    if (ahead > 0)
        return ahead;
    if (mode == LoopMode::Loop)
        return ahead + last - first + 1;
    return mode == LoopMode::Bounce ? 2 * to_end - ahead : never;
}

Metronome::Metronome(double fps, Clock::time_point now)
    : period_(std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / std::max(fps, 1e-3)))),
      due_(now + period_)
{
}

void Metronome::tick(Clock::time_point now)
{
    // A little lateness is the screen's refresh, and averages out.
    due_ = now - due_ < period_ ? due_ + period_ : now + period_;
    ticks_.push_back(now);
    while (ticks_.size() > 2 && now - ticks_[1] >= std::chrono::seconds(1))
        ticks_.pop_front();
}

std::optional<double> Metronome::achieved_fps() const
{
    if (ticks_.size() < 2 || ticks_.back() == ticks_.front())
        return std::nullopt;
    return static_cast<double>(ticks_.size() - 1) /
           std::chrono::duration<double>(ticks_.back() - ticks_.front()).count();
}

} // namespace pragmatte
