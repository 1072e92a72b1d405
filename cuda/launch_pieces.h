// A launch in pieces: CUDA takes at most 65,535 rows of blocks at once, and on a GPU that drives a display a watchdog
// ends any launch that runs for a few seconds.
#pragma once

#include "host/core/device/queue.h"

#include <vector>

namespace pragmatte {

/// `BlockRows` in ops/include/storage.cuh.
struct BlockRows {
    int first = 0;
    int end = 0;
};

/// In order. Most launches are one piece.
std::vector<BlockRows> pieces_of(const Launch& shape, bool has_watchdog);

} // namespace pragmatte
