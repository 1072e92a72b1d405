// Peers that are reached through Python.
#pragma once

#include "bench/harness.h"

#include <string>
#include <vector>

namespace pragmatte::bench {

/// Runs a script of this folder with a file of the two rasters' floats, and then `arguments`. The script checks its
/// results against ours, and prints a name and the milliseconds for each peer that is installed.
std::vector<Rival> python_peers(const Bench& bench, const std::string& script, const Raster& plate,
                                const Raster& result, const std::vector<std::string>& arguments);

} // namespace pragmatte::bench
