// From decoded chunks to a raster, with a thread for each pixel.
#include "block.cuh"
#include "ops/include/storage.cuh"

namespace pragmatte::exr {
namespace unpacking {

/// The bits of a channel's value. They are read as bytes, since a chunk that was stored may be at any address.
PRAGMATTE_INLINE uint stored_bits(const DecodedChunk& chunk, uint pixel_bytes, const ChannelPlace& channel, uint x,
                                  uint y)
{
    const uint size = channel.type == ValueType::Half ? 2 : 4;
    const uint width = chunk.width;
    const uint area = width * chunk.height;
    // Where its first byte is, and how far from that its second and its third are.
    uint first = (y * pixel_bytes + channel.row_offset) * width + x * size;
    uint second = 1;
    uint third = 2;
    if (chunk.layout == ChunkLayout::SplitRows) {
        first /= 2;
        second = area * pixel_bytes / 2;
        third = 1;
    } else if (chunk.layout == ChunkLayout::Planes && channel.has_byte_planes) {
        first = channel.plane_offset * area + y * width + x;
        second = area;
        third = 2 * area;
    } else if (chunk.layout == ChunkLayout::Planes) {
        first = channel.plane_offset * area + (y * width + x) * size;
    }
    const uint8_t* bytes = chunk.bytes + first;
    const uint low = bytes[0] | bytes[second] << 8;
    return size == 2 ? low : low | uint(bytes[third] | bytes[third + second] << 8) << 16;
}

PRAGMATTE_INLINE uint as_float_bits(uint bits, ValueType type)
{
    if (type == ValueType::Uint)
        return bit_cast<uint>(float(bits));
    if (type == ValueType::Float)
        return bits;
    // The GPU's own conversion would make all NaNs alike.
    if ((bits & 0x7c00) == 0x7c00)
        return (bits & 0x8000) << 16 | 0x7f800000 | (bits & 0x3ff) << 13;
    return bit_cast<uint>(storage::from_half(uint16_t(bits)));
}

template <class Stored>
PRAGMATTE_INLINE void store(const UnpackArguments& unpack, long long index, const uint (&bits)[4])
{
    if (unpack.components == 1)
        static_cast<Stored*>(unpack.pixels)[index] = Stored(bits[0]);
    else
        static_cast<storage::Four<Stored>*>(unpack.pixels)[index] = {Stored(bits[0]), Stored(bits[1]), Stored(bits[2]),
                                                                     Stored(bits[3])};
}

} // namespace unpacking

/// A block has part of a row: `blockIdx.x` is the row.
PRAGMATTE_EXR_KERNEL unpack_pixels(const UnpackArguments unpack)
{
    using namespace unpacking;
    const int column = int(blockIdx.y) * block_threads + thread();
    if (column >= unpack.width)
        return;
    const uint x = unpack.left + column;
    const uint y = unpack.top + blockIdx.x;
    const DecodedChunk chunk = unpack.chunks[y / unpack.chunk_height * unpack.chunk_columns + x / unpack.chunk_width];

    const uint one = unpack.is_half ? 0x3c00 : bit_cast<uint>(1.0f);
    uint bits[4] = {0, 0, 0, unpack.opaque ? one : 0};
    PRAGMATTE_UNROLL
    for (int component = 0; component < 4; ++component) {
        const ChannelPlace channel = unpack.channels[component];
        if (channel.type == ValueType::Absent)
            continue;
        const uint stored =
            stored_bits(chunk, unpack.chunk_pixel_bytes, channel, x % unpack.chunk_width, y % unpack.chunk_height);
        bits[component] = unpack.is_half ? stored : as_float_bits(stored, channel.type);
    }
    // A raster's rows run up.
    const long long index = column - static_cast<long long>(blockIdx.x) * unpack.raster_width;
    if (unpack.is_half)
        store<uint16_t>(unpack, index, bits);
    else
        store<uint>(unpack, index, bits);
}

} // namespace pragmatte::exr
