// The reductions, for callers that read their tables on the host.
#pragma once

#include "host/engine/primitives/kernels.h"

namespace pragmatte::primitives {

/// The table is a `Summary`. Given `histogram`'s values too, it counts in the same read, and four exact counts of 32
/// bits follow for each bin.
StageId add_statistics(StageGraph& stages, const PrimitiveCall& call);

/// An entry of `compact`'s table: `Points::Point` in ops/include/tables.cuh. The first entry's `x` is the count.
struct Point {
    int x;
    int y;
    std::array<float, 4> value;
};

StageId add_compact(StageGraph& stages, const PrimitiveCall& call);

} // namespace pragmatte::primitives
