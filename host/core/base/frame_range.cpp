#include "host/core/base/frame_range.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <stdexcept>

namespace pragmatte {
namespace {

constexpr std::size_t frame_count_limit = 1'000'000;

void append_range(std::string_view range, std::vector<int>& frames)
{
    const auto problem = [&](std::string_view cause) {
        return std::invalid_argument(fmt::format("bad frame range \"{}\": {}", range, cause));
    };
    constexpr std::string_view forms = "write it as 5, 1-50, 1-50x2 or -2--1";
    std::string_view rest = range;
    const auto take = [&](char mark) {
        const bool found = rest.starts_with(mark);
        rest.remove_prefix(found ? 1 : 0);
        return found;
    };
    const auto number = [&] {
        int value = 0;
        const auto [end, status] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
        if (status == std::errc::invalid_argument)
            throw problem(forms);
        if (status != std::errc() || value < -frame_limit || value > frame_limit)
            throw problem(fmt::format("the limit of a frame number is {}", frame_limit));
        rest.remove_prefix(end - rest.data());
        return value;
    };

    const int first = number();
    const int last = take('-') ? number() : first;
    const char kind = rest.empty() ? 'x' : rest.front();
    const int step = take('x') || take('y') || take(':') ? number() : 1;
    if (!rest.empty())
        throw problem(forms);
    if (last < first && step > 0)
        throw problem("it ends before it starts");
    if (step == 0 || (last > first && step < 0))
        throw problem("the step must be at least 1");
    const int stride = kind == 'x' ? step : step / std::abs(step);
    const int strides = (last - first) / stride;
    if (frames.size() + strides >= frame_count_limit)
        throw problem(fmt::format("the limit is {} frames", frame_count_limit));
    for (int index = 0; index <= strides; ++index)
        if (kind != 'y' || index % step != 0)
            frames.push_back(first + index * stride);
}

} // namespace

std::vector<int> parse_frames(std::string_view ranges)
{
    std::vector<int> frames;
    for (std::size_t start = 0; start < ranges.size();) {
        const std::size_t end = std::min(ranges.find_first_of(", ", start), ranges.size());
        if (end > start)
            append_range(ranges.substr(start, end - start), frames);
        start = end + 1;
    }
    if (frames.empty())
        throw std::invalid_argument("the frame range is empty");
    return frames;
}

std::vector<int> in_order(std::vector<int> frames)
{
    std::sort(frames.begin(), frames.end());
    frames.erase(std::unique(frames.begin(), frames.end()), frames.end());
    return frames;
}

std::string describe_frames(std::span<const int> frames)
{
    std::string text;
    for (std::size_t first = 0; first < frames.size();) {
        std::size_t last = first;
        const int step = first + 1 < frames.size() ? frames[first + 1] - frames[first] : 1;
        while (last + 1 < frames.size() && frames[last + 1] - frames[last] == step)
            ++last;
        if (step != 1 && last - first < 2)
            last = first;
        text += fmt::format("{}{}", text.empty() ? "" : ",", frames[first]);
        if (last > first)
            text += step == 1 ? fmt::format("-{}", frames[last]) : fmt::format("-{}x{}", frames[last], step);
        first = last + 1;
    }
    return text;
}

} // namespace pragmatte
