// What the host passes to the EXR kernels. Both sides include this file, and every pointer is to the device's memory.
#pragma once

namespace pragmatte::exr {

/// Every kernel runs in blocks of this many threads.
constexpr int block_threads = 256;

/// What a decoder fills starts at a multiple of this, and has room up to the next one.
constexpr unsigned buffer_alignment = 16;

/// Compressed bytes at any address. The aligned words that they touch can be read whole.
struct Packed {
    const unsigned char* bytes;
    unsigned size;
};

/// The arguments of a kernel that gives each job a block. A job that cannot be done, whatever the reason, sets
/// `refused` and leaves its output undefined.
template <class Job>
struct Jobs {
    const Job* jobs;
    unsigned* refused;
};

/// A zlib stream.
struct InflateJob {
    Packed packed;
    unsigned char* output;
    unsigned size;
    /// Each byte was replaced by its difference from the one before, plus 128.
    bool has_differences;
};

/// A stream in EXR's own Huffman code of 16-bit values.
struct HuffmanJob {
    Packed packed;
    unsigned short* output;
    unsigned count;
    /// Scratch for `symbol_room(count)` values.
    unsigned short* symbols;
};

/// So many values have no more different symbols than this, with the one that marks a run.
constexpr unsigned symbol_room(unsigned count)
{
    return (count < 0x10000 ? count : 0x10000) + 1;
}

struct PizJob {
    /// The whole chunk, of which the Huffman stream is the end.
    HuffmanJob values;
    int width, height;
    /// The bytes of a value, for each channel.
    const unsigned char* value_sizes;
    int channels;
};

/// Bytes in runs, as DWA stores alpha.
struct RunLengthJob {
    Packed packed;
    unsigned char* output;
    unsigned size;
};

/// The lossy channels of a DWA chunk, each of which is cut into cells of 8 × 8 pixels.
struct LossyJob {
    /// The AC coefficients of one cell after another, with their zeros in runs.
    const unsigned short* ac;
    unsigned ac_count;
    /// The low bytes of all cells' DC coefficients, then the high bytes.
    const unsigned char* dc;
    /// Scratch: where each cell starts in `ac`.
    unsigned* starts;
    unsigned cells;
    int width, height;
    unsigned char* planes;
};

enum class ValueType : int { Absent, Half, Float, Uint };

/// Where a channel's values are in a decoded chunk.
struct ChannelPlace {
    ValueType type;
    /// The bytes of one pixel in all the channels that come before it: in a row, and as planes.
    unsigned row_offset, plane_offset;
    /// As a plane, it has all its values' first bytes, then all their second bytes, and so on.
    bool has_byte_planes;
};

/// One lossy channel, or red, green and blue that were stored as Y'CbCr.
struct LossyArguments {
    Jobs<LossyJob> chunks;
    int components;
    ChannelPlace channels[3];
    /// The number of lossy channels whose coefficients come before these.
    int earlier_channels;
    /// From each half to a linear one, or null if the values are linear already.
    const unsigned short* to_linear;
};

/// The cells that one block transforms.
constexpr int cells_in_block = block_threads / 8;

enum class ChunkLayout : int {
    Rows,      ///< each row has its channels one after another
    SplitRows, ///< the even bytes of those rows, then the odd ones
    Planes,    ///< each channel has its rows one after another
};

struct DecodedChunk {
    const unsigned char* bytes;
    ChunkLayout layout;
    int width, height;
};

/// Fills a rectangle of a raster from a grid of chunks. Rows are counted from the top, as in the file.
struct UnpackArguments {
    const DecodedChunk* chunks;
    int chunk_columns, chunk_width, chunk_height;
    unsigned chunk_pixel_bytes;
    /// The rectangle, from the grid's top left corner.
    int left, top, width;

    /// Its top left pixel in the raster.
    void* pixels;
    int raster_width;
    int components;
    bool is_half;
    /// An absent fourth channel is 1, and not 0 like the others.
    bool opaque;
    ChannelPlace channels[4];
};

/// One component of a raster, on its way into a file.
struct SourceChannel {
    /// Its value in the top left pixel.
    const unsigned char* values;
    int value_bytes, pixel_bytes;
    long long row_bytes;
};

/// A chunk is deflated in segments, each by one block, in which a thread parses the length of the longest match.
constexpr int longest_match = 258;
constexpr int segment_limit = 96 * longest_match;
/// With its few static bytes, no more than every GPU since Turing gives a block.
constexpr int deflate_shared_bytes = (64 << 10) - 256;

struct Segment {
    unsigned packed_size;
    /// Its terms of the two sums of Adler-32.
    unsigned sum, weighted_sum;
};

/// For all the kernels that make ZIP chunks of some rows.
struct ZipArguments {
    const SourceChannel* channels;
    int channel_count;
    int width, height;
    unsigned row_bytes;
    int chunk_height, chunk_count;
    int segments_in_chunk;

    /// Scratch: the chunks before compression, and the deflated segments, each in a slot of its own.
    unsigned char* rows;
    Segment* segments;
    unsigned char* slots;
    unsigned slot_bytes;

    /// The chunks as a file has them. Each starts with its part unless that is negative, its first row and its size.
    unsigned char* output;
    int part, first_row;
    /// Where each chunk starts in the output, and where the last one ends.
    unsigned long long* offsets;
};

} // namespace pragmatte::exr
