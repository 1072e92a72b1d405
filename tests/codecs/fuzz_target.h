#pragma once

#include "host/core/device/device.h"

#include <string_view>

namespace pragmatte::test {

enum class Verdict { Unopened, Refused, Decoded };

/// Reads any bytes as an EXR file, both on the CPU and with the GPU's decoders. Throws std::logic_error if the GPU
/// accepts what the CPU calls damaged, or gives other pixels of a lossless file.
Verdict read_on_both_paths(Device& gpu, std::string_view bytes);

} // namespace pragmatte::test
