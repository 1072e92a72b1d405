// The peers that are reached through Python: the files in peers/.
#pragma once

#include "bench/harness.h"

#include <optional>
#include <string>
#include <vector>

namespace pragmatte::bench {

/// A workload as its peers get it. All rasters have the same box and type, and four components.
struct PeerTask {
    /// A name in the table of peers/main.py.
    std::string workload;
    Value::Object settings;
    std::vector<Raster> inputs;
    Raster ours;
    /// For a peer's mean difference from our result, as a part of its mean.
    double tolerance = 0;
};

/// The Python with Blender in it that `./run bench` installs.
std::optional<std::string> find_blender();

/// `rivals`, followed by the workload's peers for this kind of device, the missing ones too.
/// Throws Error if one fails, or disagrees with our result.
std::vector<Rival> with_peers(const Bench& bench, std::vector<Rival> rivals, const PeerTask& task);

} // namespace pragmatte::bench
