#include "host/core/base/parallel.h"
#include "host/io/codecs/movie.h"
#include "host/io/rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace pragmatte {
namespace {

using Color = std::array<float, 3>;

/// Between codes and R, G and B from 0 to 1.
class Coding {
public:
    explicit Coding(const Planes& planes)
        : most(static_cast<float>((1 << planes.bits) - 1)), is_rgb_(planes.is_rgb),
          red_(static_cast<float>(planes.red_weight)), blue_(static_cast<float>(planes.blue_weight)),
          green_(1 - red_ - blue_)
    {
        const auto step = static_cast<float>(1 << (planes.bits - 8));
        black_ = planes.full_range ? 0 : 16 * step;
        luma_span_ = planes.full_range ? most : 219 * step;
        neutral_ = 128 * step;
        chroma_span_ = planes.full_range ? most : 224 * step;
    }

    Color decode(const Color& code) const
    {
        if (is_rgb_)
            return {(code[2] - black_) / luma_span_, (code[0] - black_) / luma_span_, (code[1] - black_) / luma_span_};
        const float luma = (code[0] - black_) / luma_span_;
        const float blue = (code[1] - neutral_) * (2 * (1 - blue_) / chroma_span_);
        const float red = (code[2] - neutral_) * (2 * (1 - red_) / chroma_span_);
        return {luma + red, luma - (red_ * red + blue_ * blue) / green_, luma + blue};
    }

    Color encode(const Color& color) const
    {
        if (is_rgb_)
            return {color[1] * most, color[2] * most, color[0] * most};
        const float luma = red_ * color[0] + green_ * color[1] + blue_ * color[2];
        return {black_ + luma * luma_span_, neutral_ + (color[2] - luma) * (chroma_span_ / (2 * (1 - blue_))),
                neutral_ + (color[0] - luma) * (chroma_span_ / (2 * (1 - red_)))};
    }

    /// The highest code.
    const float most;

private:
    bool is_rgb_;
    float red_, blue_, green_;
    float black_, luma_span_, neutral_, chroma_span_;
};

constexpr float full = 65535;

template <class Sample>
Sample rounded(float value, float most)
{
    const float raised = value + 0.5f;
    return static_cast<Sample>(std::min(std::max(raised, 0.0f), most));
}

template <class Sample>
void unpack_rows(const Planes& planes, const Sample* frame, const Box& box, const ReadJob& job)
{
    const Coding coding(planes);
    const std::size_t plane = planes.plane_bytes() / sizeof(Sample);
    const int width = box.width();
    std::vector<std::uint16_t> rgba(std::size_t{4} * width);
    std::array<ChannelRow, 4> rows;
    for (int channel = 0; channel < 4; ++channel)
        rows[channel] = {reinterpret_cast<const std::byte*>(&rgba[channel * width]), PixelType::Uint16, 2};
    for (int y = box.y; y < box.t; ++y) {
        const Sample* from = frame + std::size_t{1} * planes.width * (planes.height - 1 - y) + box.x;
        for (int x = 0; x < width; ++x) {
            const Color color = coding.decode({float(from[x]), float(from[plane + x]), float(from[2 * plane + x])});
            for (int channel = 0; channel < 3; ++channel)
                rgba[channel * width + x] = rounded<std::uint16_t>(color[channel] * full, full);
        }
        for (int x = 0; planes.has_alpha && x < width; ++x)
            rgba[3 * width + x] = rounded<std::uint16_t>(from[3 * plane + x] * (full / coding.most), full);
        store_row(job.requests, box.x, y, width, rows);
    }
}

template <class Sample>
void pack_rows(const Planes& planes, const PixelBlock& pixels, const Box& box, Sample* frame)
{
    const Coding coding(planes);
    const std::size_t plane = planes.plane_bytes() / sizeof(Sample);
    for (int y = box.y; y < box.t; ++y) {
        const auto* from = reinterpret_cast<const std::uint16_t*>(pixels.at(0, y));
        Sample* to = frame + std::size_t{1} * planes.width * (planes.height - 1 - y);
        for (int x = 0; x < planes.width; ++x) {
            const Color code = coding.encode({from[4 * x] / full, from[4 * x + 1] / full, from[4 * x + 2] / full});
            for (int channel = 0; channel < 3; ++channel)
                to[channel * plane + x] = rounded<Sample>(code[channel], coding.most);
        }
        for (int x = 0; planes.has_alpha && x < planes.width; ++x)
            to[3 * plane + x] = rounded<Sample>(from[4 * x + 3] * (coding.most / full), coding.most);
    }
}

void for_rows_of(const Box& box, const std::function<void(const Box& rows)>& body)
{
    parallel_for(box.height(), [&](std::size_t begin, std::size_t end) {
        body({box.x, box.y + static_cast<int>(begin), box.r, box.y + static_cast<int>(end)});
    });
}

} // namespace

std::string Planes::pixel_format() const
{
    const char* family = is_rgb ? (has_alpha ? "gbrap" : "gbrp") : has_alpha ? "yuva444p" : "yuv444p";
    return bits > 8 ? fmt::format("{}{}le", family, bits) : family;
}

std::string Planes::resampling_filter() const
{
    return fmt::format("scale={}:{}:in_range={range}:out_range={range}:flags=bicubic+accurate_rnd+full_chroma_int",
                       width, height, fmt::arg("range", full_range || is_rgb ? "pc" : "tv"));
}

void unpack_frame(const Planes& planes, const std::byte* frame, const ReadJob& job)
{
    for_rows_of(requested_box(job.requests), [&](const Box& rows) {
        if (planes.bits > 8)
            unpack_rows(planes, reinterpret_cast<const std::uint16_t*>(frame), rows, job);
        else
            unpack_rows(planes, reinterpret_cast<const std::uint8_t*>(frame), rows, job);
    });
}

void pack_strip(const Planes& planes, const PixelBlock& pixels, const Box& strip, std::byte* frame)
{
    for_rows_of(strip, [&](const Box& rows) {
        if (planes.bits > 8)
            pack_rows(planes, pixels, rows, reinterpret_cast<std::uint16_t*>(frame));
        else
            pack_rows(planes, pixels, rows, reinterpret_cast<std::uint8_t*>(frame));
    });
}

} // namespace pragmatte
