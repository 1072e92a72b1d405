#include "host/io/codecs/exr_gpu/dwa.h"

#include "host/io/codecs/exr_gpu/dwa_header.h"

#include <Imath/half.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pragmatte::exr {
namespace {

/// Lossy values are stored with a gamma of 2.2 up to 1, and as a logarithm above. What is not finite becomes 0.
const std::vector<unsigned short>& to_linear_table()
{
    static const std::vector<unsigned short> table = [] {
        const auto base = static_cast<float>(std::exp(2.2));
        std::vector<unsigned short> halves(1 << 16);
        for (std::size_t bits = 0; bits < halves.size(); ++bits) {
            const float value = imath_half_to_float(bits);
            const float size = std::abs(value);
            const float linear = size <= 1 ? std::pow(size, 2.2F) : std::pow(base, size - 1);
            halves[bits] = std::isfinite(value) ? imath_float_to_half(value < 0 ? -linear : linear) : 0;
        }
        return halves;
    }();
    return table;
}

std::size_t cells_in(const Box& box)
{
    return std::size_t{1} * ((box.width() + 7) / 8) * ((box.height() + 7) / 8);
}

/// A decoded chunk has the planes of the deflated channels, then those in runs, and then the lossy ones.
struct Planes {
    /// In a pixel.
    std::size_t deflated_bytes = 0;
    std::size_t run_bytes = 0;
    std::size_t lossy_channels = 0;
};

Planes place_planes(const DwaChannels& channels, const ExrStorage& storage, std::span<ChannelPlace> places)
{
    unsigned offset = 0;
    const auto place = [&](const std::vector<int>& indices, bool has_byte_planes) {
        const unsigned start = offset;
        for (const int index : indices) {
            places[index].plane_offset = offset;
            places[index].has_byte_planes = has_byte_planes;
            offset += size_of(storage.channels[index].type);
        }
        return offset - start;
    };
    Planes planes{place(channels.deflated, false), place(channels.in_runs, true)};
    for (const std::vector<int>& group : channels.lossy) {
        place(group, false);
        planes.lossy_channels += group.size();
    }
    return planes;
}

/// Whether a header's sizes are those that its chunk must have. Everything that is allocated rests on this.
bool fits(const DwaSizes& sizes, const Planes& planes, const Box& box)
{
    const std::size_t cells = planes.lossy_channels * cells_in(box);
    return sizes.deflated_raw == planes.deflated_bytes * box.area() &&
           sizes.runs_raw == planes.run_bytes * box.area() && sizes.runs <= 2 * sizes.runs_raw &&
           sizes.dc_count == cells && sizes.ac_count <= 63 * cells &&
           (sizes.deflated_packed == 0) == (sizes.deflated_raw == 0) && (sizes.runs == 0) == (sizes.runs_raw == 0) &&
           (sizes.ac_count == 0) == (cells == 0) && (sizes.ac_packed == 0) == (cells == 0) &&
           (sizes.dc_packed == 0) == (cells == 0);
}

/// What a chunk needs between its streams and its planes.
enum Scratch { Ac, Dc, Runs, Starts, Symbols, ScratchCount };

std::array<std::size_t, ScratchCount> scratch_sizes(const DwaSizes& sizes)
{
    return {2 * sizes.ac_count, 2 * sizes.dc_count, sizes.runs, sizeof(unsigned) * sizes.dc_count,
            sizes.ac_is_deflated ? 0 : sizeof(unsigned short) * symbol_room(sizes.ac_count)};
}

struct DwaJobs {
    std::vector<InflateJob> inflate;
    std::vector<HuffmanJob> huffman;
    std::vector<RunLengthJob> runs;
    std::vector<LossyJob> lossy;

    void add(const FetchedChunk& chunk, const DwaHeader& header, std::span<unsigned char* const> scratch)
    {
        const DwaSizes& sizes = header.sizes;
        const auto count = [](std::uint64_t size) { return static_cast<unsigned>(size); };
        const unsigned char* next = chunk.packed.bytes + header.size();
        const auto stream = [&](std::uint64_t size) { return Packed{std::exchange(next, next + size), count(size)}; };

        if (sizes.deflated_raw > 0)
            inflate.push_back({stream(sizes.deflated_packed), chunk.decoded, count(sizes.deflated_raw), false});
        if (sizes.dc_count > 0) {
            auto* ac = reinterpret_cast<unsigned short*>(scratch[Ac]);
            if (sizes.ac_is_deflated)
                inflate.push_back({stream(sizes.ac_packed), scratch[Ac], count(2 * sizes.ac_count), false});
            else
                huffman.push_back({stream(sizes.ac_packed), ac, count(sizes.ac_count),
                                   reinterpret_cast<unsigned short*>(scratch[Symbols])});
            inflate.push_back({stream(sizes.dc_packed), scratch[Dc], count(2 * sizes.dc_count), true});
            lossy.push_back({ac, count(sizes.ac_count), scratch[Dc], reinterpret_cast<unsigned*>(scratch[Starts]),
                             count(sizes.dc_count), chunk.box.width(), chunk.box.height(), chunk.decoded});
        }
        if (sizes.runs_raw > 0) {
            inflate.push_back({stream(sizes.runs_packed), scratch[Runs], count(sizes.runs), false});
            runs.push_back(
                {{scratch[Runs], count(sizes.runs)}, chunk.decoded + sizes.deflated_raw, count(sizes.runs_raw)});
        }
    }
};

bool is_wanted(const std::vector<int>& group, std::span<const PixelRequest> requests)
{
    return std::ranges::any_of(requests, [&](const PixelRequest& request) {
        return std::ranges::find_first_of(request.channels, group) != request.channels.end();
    });
}

} // namespace

bool decode_dwa(Workspace& work, const ExrChunkFile& file, const ExrStorage& storage,
                std::span<const FetchedChunk> chunks, std::span<const PixelRequest> requests,
                std::span<ChannelPlace> places)
{
    const std::optional<DwaHeader> first = read_dwa_header(file, chunks.front());
    const auto channels = first ? sort_dwa_channels(first->rules, storage.channels) : std::nullopt;
    if (!first || !channels)
        return false;
    const Planes planes = place_planes(*channels, storage, places);

    std::vector<DwaHeader> headers;
    std::vector<std::size_t> rooms;
    std::size_t most_cells = 0;
    for (const FetchedChunk& chunk : chunks) {
        const std::optional<DwaHeader> header = read_dwa_header(file, chunk);
        if (!header || header->rules != first->rules || !fits(header->sizes, planes, chunk.box))
            return false;
        headers.push_back(*header);
        std::ranges::copy(scratch_sizes(header->sizes), std::back_inserter(rooms));
        most_cells = std::max(most_cells, cells_in(chunk.box));
    }
    const std::vector<unsigned char*> scratch = work.allocate_each(rooms);
    DwaJobs jobs;
    for (std::size_t index = 0; index < chunks.size(); ++index)
        jobs.add(chunks[index], headers[index], std::span(scratch).subspan(index * ScratchCount, ScratchCount));

    work.run("inflate", "inflate_streams", jobs.inflate);
    work.run("dwa", "decode_huffman_streams", jobs.huffman);
    work.run("dwa", "expand_byte_runs", jobs.runs);
    LossyArguments lossy{work.run("dwa", "find_cell_starts", jobs.lossy)};
    const unsigned short* to_linear = work.upload(to_linear_table());
    const std::array blocks{static_cast<int>(chunks.size()),
                            static_cast<int>((most_cells + cells_in_block - 1) / cells_in_block)};
    for (const std::vector<int>& group : channels->lossy) {
        lossy.components = static_cast<int>(group.size());
        std::ranges::transform(group, lossy.channels, [&](int index) { return places[index]; });
        lossy.to_linear = group.size() == 1 && storage.channels[group[0]].is_linear ? nullptr : to_linear;
        if (is_wanted(group, requests))
            work.launch("dwa", "transform_cells", blocks, lossy);
        lossy.earlier_channels += lossy.components;
    }
    return true;
}

} // namespace pragmatte::exr
