// What a GPU and its driver must offer, so that a machine that falls short is told why before any work starts.
#pragma once

#include "cuda/context.h"

namespace pragmatte {

/// Throws DeviceError with the reason and the remedy if that GPU cannot run kernels of ours, wherever they come from.
GpuDescription describe_usable_gpu(int ordinal);

} // namespace pragmatte
