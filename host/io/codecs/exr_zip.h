// EXR's ZIP compression on the CPU, several times faster than zlib's. Before a chunk is deflated, its bytes are split
// into the even and the odd ones, and each is replaced by its difference from the one before, plus 128.
#pragma once

#include <cstddef>
#include <span>

namespace pragmatte {

enum class ZipLevel {
    Fast,  ///< by ISA-L
    Small, ///< by libdeflate, at OpenEXR's own default level; higher ones take much longer and gain one per cent
};

/// Fills the start of `packed`, which is as long as `raw`, and returns its length. What does not shrink is stored.
std::size_t zip_chunk(std::span<const std::byte> raw, std::span<std::byte> packed, ZipLevel level);

/// Whether `packed` held exactly enough to fill `raw`.
bool unzip_chunk(std::span<const std::byte> packed, std::span<std::byte> raw);

} // namespace pragmatte
