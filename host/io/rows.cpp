#include "host/io/rows.h"

#include "host/io/simd.h"

#include <Imath/half.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pragmatte {
namespace {

using simd::load;
using simd::Shorts;
using simd::store;

void from_float(float value, std::byte* to, PixelType type)
{
    const float unit = value > 0 ? std::min(value, 1.0f) : 0;
    switch (type) {
    case PixelType::Half:
        return store(to, imath_float_to_half(value));
    case PixelType::Uint8:
        return store(to, static_cast<std::uint8_t>(std::lrint(unit * 255)));
    case PixelType::Uint16:
        return store(to, static_cast<std::uint16_t>(std::lrint(unit * 65535)));
    default:
        return store(to, value);
    }
}

template <class Bits>
void copy_bits(const std::byte* from, std::ptrdiff_t from_stride, int count, std::byte* to, std::ptrdiff_t to_stride)
{
    for (int index = 0; index < count; ++index, from += from_stride, to += to_stride)
        store(to, load<Bits>(from));
}

/// Four planes or constants of 16 bits into pixels, eight at a time. Returns how many it did.
int interleave(const std::array<ChannelRow, 4>& rows, int count, std::byte* to)
{
    std::array<Shorts, 4> constants;
    std::array<const std::byte*, 4> from;
    std::array<std::ptrdiff_t, 4> step;
    for (int component = 0; component < 4; ++component) {
        constants[component] = Shorts{} + load<std::uint16_t>(rows[component].values);
        step[component] = rows[component].stride;
        from[component] =
            step[component] ? rows[component].values : reinterpret_cast<const std::byte*>(&constants[component]);
    }
    int done = 0;
    for (; done + 8 <= count; done += 8, to += 64) {
        const auto next = [&](int component) { return load<Shorts>(from[component] + done * step[component]); };
        const Shorts red_blue[] = {simd::zip_low(next(0), next(2)), simd::zip_high(next(0), next(2))};
        const Shorts green_alpha[] = {simd::zip_low(next(1), next(3)), simd::zip_high(next(1), next(3))};
        store(to, simd::zip_low(red_blue[0], green_alpha[0]));
        store(to + 16, simd::zip_high(red_blue[0], green_alpha[0]));
        store(to + 32, simd::zip_low(red_blue[1], green_alpha[1]));
        store(to + 48, simd::zip_high(red_blue[1], green_alpha[1]));
    }
    return done;
}

/// Every fourth value of 16 bits, eight at a time, never reading past the last. Returns how many it did.
int deinterleave(const std::byte* from, int count, std::byte* to)
{
    int done = 0;
    for (; done + 8 < count; done += 8, from += 64, to += 16) {
        const auto four_pixels = [](const std::byte* pixels) {
            const auto a = load<Shorts>(pixels);
            const auto b = load<Shorts>(pixels + 16);
            return simd::zip_low(simd::zip_low(a, b), simd::zip_high(a, b));
        };
        store(to, __builtin_shufflevector(four_pixels(from), four_pixels(from + 32), 0, 1, 2, 3, 8, 9, 10, 11));
    }
    return done;
}

ChannelRow advanced(ChannelRow row, int count)
{
    row.values += row.stride * count;
    return row;
}

void store_pixels(const PixelRequest& request, int x, int y, int count, std::span<const ChannelRow> channels)
{
    const PixelBlock& block = request.block;
    const int start = std::max(x, block.box.x);
    count = std::min(x + count, block.box.r) - start;
    if (y < block.box.y || y >= block.box.t || count <= 0)
        return;

    const std::array<std::byte, 4> zero{};
    std::array<std::byte, 4> one{};
    from_float(1, one.data(), block.type);
    const auto size = static_cast<std::ptrdiff_t>(size_of(block.type));
    std::array<ChannelRow, 4> rows;
    bool planes = block.components == 4 && size == 2;
    bool same_layout = true;
    for (int component = 0; component < block.components; ++component) {
        const int channel = request.channels[component];
        const ChannelRow constant{request.opaque && component == 3 ? one.data() : zero.data(), block.type, 0};
        const ChannelRow& row = rows[component] =
            channel == no_channel ? constant : advanced(channels[channel], start - x);
        planes = planes && row.type == block.type && (row.stride == 0 || row.stride == size);
        same_layout = same_layout && row.type == block.type && row.stride == size * block.components &&
                      row.values == rows[0].values + size * component;
    }
    if (same_layout) {
        std::memcpy(block.at(start, y), rows[0].values, count * block.pixel_bytes());
        return;
    }
    const int done = planes ? interleave(rows, count, block.at(start, y)) : 0;
    for (int component = 0; component < block.components; ++component)
        copy_row(advanced(rows[component], done), count - done, block.at(start + done, y) + size * component,
                 block.type, size * block.components);
}

} // namespace

ChannelRow row_of(const PixelBlock& block, int component, int x, int y)
{
    return {block.at(x, y) + size_of(block.type) * component, block.type,
            static_cast<std::ptrdiff_t>(block.pixel_bytes())};
}

void store_row(std::span<const PixelRequest> requests, int x, int y, int count, std::span<const ChannelRow> channels)
{
    for (const PixelRequest& request : requests)
        store_pixels(request, x, y, count, channels);
}

void copy_row(const ChannelRow& from, int count, std::byte* to, PixelType type, std::ptrdiff_t stride)
{
    if (from.type != type) {
        for (int index = 0; index < count; ++index)
            from_float(to_float(from.values + from.stride * index, from.type), to + stride * index, type);
    } else if (size_of(type) == 2) {
        const int done = from.stride == 8 && stride == 2 ? deinterleave(from.values, count, to) : 0;
        copy_bits<std::uint16_t>(advanced(from, done).values, from.stride, count - done, to + stride * done, stride);
    } else if (size_of(type) == 1) {
        copy_bits<std::uint8_t>(from.values, from.stride, count, to, stride);
    } else {
        copy_bits<std::uint32_t>(from.values, from.stride, count, to, stride);
    }
}

Box requested_box(std::span<const PixelRequest> requests)
{
    Box all;
    for (const PixelRequest& request : requests)
        all = unite(all, request.block.box);
    return all;
}

} // namespace pragmatte
