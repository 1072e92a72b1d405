#pragma once

#include <cstddef>
#include <cstdint>

/// Throws if a parser fails in any way but with a located ParseError.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
