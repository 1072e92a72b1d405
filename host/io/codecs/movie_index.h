// Which frames a movie has, and how to reach them. Frame n is the nth picture that decoding from the start gives, so
// packets that cannot be decoded do not count, and timestamps are only used where they agree with that order.
#pragma once

#include "host/io/codecs/movie_ffprobe.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte {

struct MovieIndex {
    int frames = 0;
    /// When each frame is shown, rising, in ticks. Without them, frames are counted from the start.
    std::vector<std::int64_t> times;
    /// Those of the frames at which decoding can start. Empty if the container's own index is left to find them.
    std::vector<std::int64_t> key_times;
    double seconds_per_tick = 0;
    /// Whether frames may be stored in another order than they are shown.
    bool is_reordered = false;
    /// The file ends before the movie does.
    bool is_cut_short = false;

    /// A time in seconds from which decoding is sure to reach the frame; nothing for the start of the file.
    std::optional<double> seek_time(int frame) const;
};

/// What `index_movie` needs of the first report, as an argument of `-show_entries`.
constexpr std::string_view index_entries = "packet=pts,dts,flags:format=format_name:stream=has_b_frames,time_base,"
                                           "nb_frames,duration_ts,r_frame_rate,avg_frame_rate";

/// From a report of the stream and its first packet. It reads the rest of the file only if the header does not settle
/// where the frames are. Throws Error.
MovieIndex index_movie(const std::string& path, const ProbeReport& start);

} // namespace pragmatte
