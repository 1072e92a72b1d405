// What a matrix node does to a picture, as a value that combines with the next node's.
#pragma once

#include "host/core/image/box.h"
#include "host/nodes/geometry/filter.h"
#include "host/nodes/geometry/matrix.h"

#include <optional>
#include <vector>

namespace pragmatte {

struct Warp {
    /// From the source to the result, at even steps from the shutter's opening to its closing. One if nothing moves.
    std::vector<Matrix> path;
    Format format;
    /// Nothing for a node that only moves whole pixels, and so has no say.
    std::optional<Filter> filter;
    /// Otherwise the edge rule applies.
    bool black_outside = false;
    /// How many times the source is sampled for each pixel that it travels.
    double motion_samples = 0;
};

/// One warp in place of two: the later filter, and black outside if either asks for it.
Warp concatenate(const Warp& first, const Warp& second);

/// The matrices whose pictures are averaged: at least one, and more the further `source` travels.
std::vector<Matrix> shutter_samples(const Warp& warp, const Box& source);

/// The matrix without its rounding errors, if it takes each pixel to a pixel: a move, a quarter turn or a mirror.
std::optional<Matrix> as_whole_pixel_move(const Matrix& matrix);

} // namespace pragmatte
