// Moving the editor through time: steps, in and out points, and playback.
#pragma once

#include "host/viewer/playback.h"
#include "ui/model/editor.h"

#include <functional>
#include <optional>

namespace pragmatte {

class Transport {
public:
    using Clock = Metronome::Clock;

    explicit Transport(Editor& editor) : editor_(editor) {}

    LoopMode mode = LoopMode::Loop;

    /// What is played: the project's range, narrowed by the in and out points.
    int first() const;
    int last() const;
    bool has_in() const { return in_.has_value(); }
    bool has_out() const { return out_.has_value(); }
    /// Nothing clears the point. One that passes the other clears that.
    void set_in(std::optional<int> frame);
    void set_out(std::optional<int> frame);

    /// These stop playback. A step off either end of the project's range comes round to the other.
    void go_to(int frame);
    void step(int frames);
    void step_to_key(int direction);

    /// 1 or -1.
    void play(int direction, Clock::time_point now = Clock::now());
    void stop();
    /// Nothing unless it is playing.
    std::optional<Playhead> playhead() const;
    std::optional<double> achieved_fps() const;

    /// Moves to the next frame if it is due and `is_ready`, and asks to be woken when another is due.
    void advance(Clock::time_point now, const std::function<bool(int frame)>& is_ready);

private:
    Editor& editor_;
    std::optional<int> in_;
    std::optional<int> out_;
    int direction_ = 1;
    /// Set while playing.
    std::optional<Metronome> metronome_;
};

} // namespace pragmatte
