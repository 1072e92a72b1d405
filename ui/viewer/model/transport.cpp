#include "ui/viewer/model/transport.h"

#include <algorithm>
#include <cmath>

namespace pragmatte {

int Transport::first() const
{
    const Project& project = editor_.project();
    return std::clamp(in_.value_or(project.first_frame), project.first_frame, project.last_frame);
}

int Transport::last() const
{
    const Project& project = editor_.project();
    return std::clamp(out_.value_or(project.last_frame), first(), project.last_frame);
}

void Transport::set_in(std::optional<int> frame)
{
    in_ = frame;
    if (in_ && out_ && *out_ < *in_)
        out_.reset();
}

void Transport::set_out(std::optional<int> frame)
{
    out_ = frame;
    if (in_ && out_ && *out_ < *in_)
        in_.reset();
}

void Transport::go_to(int frame)
{
    stop();
    editor_.frame = frame;
}

void Transport::step(int frames)
{
    const Project& project = editor_.project();
    const int from = editor_.frame;
    if (from < project.first_frame || from > project.last_frame)
        go_to(from + frames);
    else if (from == (frames > 0 ? project.last_frame : project.first_frame))
        go_to(frames > 0 ? project.first_frame : project.last_frame);
    else
        go_to(std::clamp(from + frames, project.first_frame, project.last_frame));
}

void Transport::step_to_key(int direction)
{
    std::vector<double> keys = editor_.key_frames();
    if (direction < 0)
        std::reverse(keys.begin(), keys.end());
    const auto next = std::find_if(keys.begin(), keys.end(),
                                   [&](double key) { return (std::round(key) - editor_.frame) * direction > 0; });
    go_to(next == keys.end() ? editor_.frame : static_cast<int>(std::clamp(std::round(*next), -1e9, 1e9)));
}

void Transport::play(int direction, Clock::time_point now)
{
    direction_ = direction;
    metronome_.emplace(editor_.project().fps, now);
    if (!playhead()->next())
        editor_.frame = direction > 0 ? first() : last();
    editor_.mailbox.wake();
}

void Transport::stop()
{
    metronome_.reset();
    editor_.mailbox.wake();
}

std::optional<Playhead> Transport::playhead() const
{
    if (!metronome_)
        return std::nullopt;
    return Playhead{editor_.frame, direction_, first(), last(), mode};
}

std::optional<double> Transport::achieved_fps() const
{
    return metronome_ ? metronome_->achieved_fps() : std::nullopt;
}

void Transport::advance(Clock::time_point now, const std::function<bool(int frame)>& is_ready)
{
    if (!metronome_)
        return;
    if (now >= metronome_->due()) {
        const std::optional<Playhead> next = playhead()->next();
        if (!next)
            return stop();
        // Whoever makes the frame ready wakes the editor.
        if (!is_ready(next->frame))
            return;
        editor_.frame = next->frame;
        direction_ = next->direction;
        metronome_->tick(now);
    }
    editor_.mailbox.wake_at(metronome_->due());
}

} // namespace pragmatte
