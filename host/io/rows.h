// Moving rows between a file's arrangement of channels and blocks of pixels.
#pragma once

#include "host/io/image_file.h"

#include <cstddef>
#include <span>

namespace pragmatte {

/// One channel's values along a row. They need not be aligned.
struct ChannelRow {
    const std::byte* values = nullptr;
    PixelType type = PixelType::Float;
    /// In bytes; it may be negative.
    std::ptrdiff_t stride = 0;
};

ChannelRow row_of(const PixelBlock& block, int component, int x, int y);

/// Gives each request its share of the `count` pixels from (x, y) to the right. `channels` is by FileChannel::index.
void store_row(std::span<const PixelRequest> requests, int x, int y, int count, std::span<const ChannelRow> channels);

/// Converts where the types differ.
void copy_row(const ChannelRow& from, int count, std::byte* to, PixelType type, std::ptrdiff_t stride);

/// Around all the requests' blocks.
Box requested_box(std::span<const PixelRequest> requests);

} // namespace pragmatte
