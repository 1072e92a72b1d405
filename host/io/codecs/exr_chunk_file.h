// The chunks of an EXR file as they lie on the disk, for the decoders that are our own.
#pragma once

#include "host/io/codecs/exr.h"

#include <openexr.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace pragmatte {

/// The boxes of the chunks that a region of a part touches, row by row from the top.
class ExrChunkGrid {
public:
    ExrChunkGrid(const ExrStorage& storage, const Box& region);

    /// Around them all.
    const Box& box() const { return box_; }
    int columns() const { return (box_.width() - 1) / chunk_width_ + 1; }
    int rows() const { return (box_.height() - 1) / chunk_height_ + 1; }
    std::size_t size() const { return std::size_t{1} * columns() * rows(); }
    Box operator[](std::size_t index) const;

    /// A tile may be larger than its part. These never are.
    int chunk_width() const { return chunk_width_; }
    int chunk_height() const { return chunk_height_; }

private:
    int chunk_width_;
    int chunk_height_;
    Box box_;
};

struct ExrChunk {
    Box box;
    /// Of its data in the file.
    std::uint64_t offset = 0;
    std::size_t packed_size = 0;
    std::size_t raw_size = 0;

    /// A chunk that would not shrink is stored without compression.
    bool is_stored() const { return packed_size == raw_size; }
};

/// One part of an open file. Any number of threads may read at once. It never says what is amiss, as the library does
/// that when the caller falls back on it.
class ExrChunkFile {
public:
    ExrChunkFile(const std::string& path, const ExrStorage& storage, int part);
    ~ExrChunkFile();
    ExrChunkFile(const ExrChunkFile&) = delete;
    ExrChunkFile& operator=(const ExrChunkFile&) = delete;

    /// Given a box of a grid.
    std::optional<ExrChunk> find(const Box& box) const;
    /// Whether all the bytes were there.
    bool read(std::uint64_t offset, std::span<std::byte> bytes) const;

private:
    const ExrStorage& storage_;
    std::size_t pixel_bytes_;
    int part_;
    int descriptor_;
    exr_context_t context_ = nullptr;
};

} // namespace pragmatte
