// Scopes measure what the display gets, over the whole format, on the device. Only their small pictures come back.
#pragma once

#include "host/viewer/bitmap.h"
#include "host/viewer/view.h"

#include <array>
#include <span>
#include <vector>

namespace pragmatte {

/// The grid of pixels that they sample.
constexpr int scope_columns = 512;
constexpr int scope_rows = 256;
constexpr int scope_levels = 256;
/// The range of Cb and Cr from one side of the vectorscope to the other.
constexpr double vectorscope_span = 1.25;

struct Scopes {
    /// For each level, how many samples have it in R, G, B and A.
    std::vector<std::array<float, 4>> histogram;
    /// Columns by levels.
    Bitmap waveform;
    /// Levels by levels.
    Bitmap vectorscope;
};

std::array<RenderTarget, 3> add_scopes(ViewStages& view);

/// From the rasters of those targets.
Scopes read_scopes(std::span<const Raster> rasters);

} // namespace pragmatte
