// A small preview of a file, for browsers. It needs no device and no colour config.
#pragma once

#include "host/core/base/cancellation.h"

#include <cstdint>
#include <string>
#include <vector>

namespace pragmatte {

struct Thumbnail {
    int width = 0;
    int height = 0;
    /// Opaque sRGB, four bytes a pixel, the top row first.
    std::vector<std::uint8_t> rgba;
};

/// The format in square pixels, at most `size` on a side, over black. A sequence's pattern or a movie shows its middle
/// frame. Throws Error or Cancelled.
Thumbnail make_thumbnail(const std::string& path, int size, const Cancellation& cancellation = {});

} // namespace pragmatte
