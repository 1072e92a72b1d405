// The start of a DWA chunk: the sizes of its streams, and the rules that say how each channel is stored.
#pragma once

#include "host/io/codecs/exr_chunk_file.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte::exr {

/// As the file has them. The streams follow the rules, in the order deflated, AC, DC, runs.
struct DwaSizes {
    std::uint64_t version;
    std::uint64_t deflated_raw, deflated_packed;
    std::uint64_t ac_packed, dc_packed;
    /// The runs are deflated too.
    std::uint64_t runs_packed, runs, runs_raw;
    std::uint64_t ac_count, dc_count;
    /// Else the AC coefficients have a Huffman code.
    std::uint64_t ac_is_deflated;
};

struct DwaHeader {
    DwaSizes sizes{};
    std::string rules;

    /// Where the streams start in the chunk.
    std::size_t size() const { return sizeof sizes + sizeof(std::uint16_t) + rules.size(); }
};

/// Nothing unless it is of the format's current version, and its streams lie within the chunk.
std::optional<DwaHeader> read_dwa_header(const ExrChunkFile& file, const ExrChunk& chunk);

/// A part's channels, by their numbers, in the order in which a chunk's streams have them.
struct DwaChannels {
    std::vector<int> deflated;
    std::vector<int> in_runs;
    /// Each group is a red, a green and a blue that are stored as Y'CbCr, or a lone channel.
    std::vector<std::vector<int>> lossy;
};

/// Nothing if the rules are damaged, or make no sense for these channels.
std::optional<DwaChannels> sort_dwa_channels(std::string_view rules, const std::vector<StoredChannel>& channels);

} // namespace pragmatte::exr
