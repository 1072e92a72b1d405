// Frame numbers as people type them: `5`, `1-50`, `1-50x2`, `-2--1`.
// Farm managers add `10-6x-1`, `1-9y3` for the frames that `1-9x3` leaves out, and `1-9:4` for all, interleaved.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// No frame number is further from 0. It holds a day's timecode at 100 frames a second, and a float holds it exactly.
constexpr int frame_limit = 10'000'000;

/// The frames of ranges that commas or spaces separate, in the order given. Throws std::invalid_argument.
std::vector<int> parse_frames(std::string_view ranges);

/// Sorted, and each only once.
std::vector<int> in_order(std::vector<int> frames);

/// Sorted frames as the fewest ranges that parse_frames reads back, such as `1-3,7,10-20x2`.
std::string describe_frames(std::span<const int> frames);

} // namespace pragmatte
