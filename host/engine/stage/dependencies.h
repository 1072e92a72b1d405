// Which stages a stage reads, and which part of them.
#pragma once

#include "host/engine/stage/stage.h"

#include <vector>

namespace pragmatte {

struct Dependency {
    StageId stage = no_stage;
    /// Only at the pixel being computed, so the two can share a kernel.
    bool pointwise = false;
    /// What computing the region needs of it, which may exceed its box.
    Box region;
};

/// A stage that is read in several ways is listed for each.
std::vector<Dependency> dependencies_of(const Stage& stage, const Box& region = {});

/// What computing a region needs of an image, after the edge rule.
Box region_read(const ImageOperand& image, const Box& region);

} // namespace pragmatte
