// Measuring how long rendering takes.
#pragma once

#include "host/engine/execute/renderer.h"

#include <functional>
#include <vector>

namespace pragmatte {

/// The median of what `measure` returns, after one run to warm up. With 0 for `runs` it takes at least 5, and up to 100
/// as long as they fit in two seconds.
double median_of_runs(const std::function<double()>& measure, int runs = 0);

/// The milliseconds on the clock that `work` takes.
double wall_milliseconds(const std::function<void()>& work);

/// Renders with nothing cached but the sources, and returns the kernels that ran, each timed on the device.
std::vector<KernelReport> time_kernels(Renderer& renderer, const StageGraph& stages,
                                       std::span<const RenderTarget> targets, Fusion fusion);

double total_milliseconds(const std::vector<KernelReport>& kernels);

} // namespace pragmatte
