// Which pixels a matrix and its filter reach: forwards for a result's box, backwards for the part of the source to
// read.
#pragma once

#include "host/core/image/box.h"
#include "host/nodes/geometry/matrix.h"

namespace pragmatte {

/// A matrix that has an inverse, with the radius of its filter: 0 for a whole-pixel move.
struct Mapping {
    Matrix forward;
    Matrix backward;
    double radius = 0;
};

/// The source pixels that computing `region` reads.
Box source_region(const Mapping& mapping, const Box& region);

/// The pixels that `source` has an effect on. Sides that repeat are followed as far as the edge of `format`.
Box result_box(const Mapping& mapping, const Box& source, const Edges& edges, const Format& format);

/// Keeps a runaway box within what can be rendered. One that is longer than `source`, and than the frame with a margin
/// of its own size on both sides, is cut to that margin.
Box bounded(const Box& box, const Box& frame, const Box& source = {});

} // namespace pragmatte
