#include "host/io/codecs/exr_zip.h"

#include "host/io/simd.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

namespace pragmatte {
namespace {

using simd::Bytes;
using simd::load;
using simd::store;

/// OpenEXR's own default. Higher levels take much longer and gain about one per cent.
constexpr int level = 4;
constexpr std::size_t lanes = sizeof(Bytes);

std::uint8_t* scratch(std::size_t size)
{
    thread_local std::vector<std::uint8_t> bytes;
    bytes.resize(std::max(bytes.size(), size));
    return bytes.data();
}

template <class T>
std::unique_ptr<T, void (*)(T*)> own(T* made, void (*free)(T*))
{
    if (!made)
        throw std::bad_alloc();
    return {made, free};
}

/// Every value is two or four bytes, so `size` is even.
void predict(const std::uint8_t* raw, std::size_t size, std::uint8_t* out)
{
    const std::size_t half = size / 2;
    out[0] = raw[0];
    out[half] = raw[1] - raw[size - 2] + 128;
    std::size_t index = 1;
    for (; index + lanes <= half; index += lanes) {
        const std::uint8_t* at = raw + 2 * index;
        const Bytes low = load<Bytes>(at) - load<Bytes>(at - 2) + 128;
        const Bytes high = load<Bytes>(at + lanes) - load<Bytes>(at + lanes - 2) + 128;
        store(out + index, simd::evens(low, high));
        store(out + half + index, simd::odds(low, high));
    }
    for (; index < half; ++index) {
        out[index] = raw[2 * index] - raw[2 * index - 2] + 128;
        out[half + index] = raw[2 * index + 1] - raw[2 * index - 1] + 128;
    }
}

template <int count>
Bytes shifted_up(Bytes bytes)
{
    constexpr int from = 16 - count;
    return __builtin_shufflevector(Bytes{}, bytes, from, from + 1, from + 2, from + 3, from + 4, from + 5, from + 6,
                                   from + 7, from + 8, from + 9, from + 10, from + 11, from + 12, from + 13, from + 14,
                                   from + 15);
}

/// Undoes the differences. Each vector is summed by itself, so only one addition waits for the vector before.
void accumulate(std::uint8_t* bytes, std::size_t size)
{
    Bytes carry = Bytes{} + 128;
    std::size_t index = 0;
    for (; index + lanes <= size; index += lanes) {
        Bytes sum = load<Bytes>(bytes + index) - 128;
        sum += shifted_up<1>(sum);
        sum += shifted_up<2>(sum);
        sum += shifted_up<4>(sum);
        sum += shifted_up<8>(sum);
        store(bytes + index, sum + carry);
        carry += __builtin_shufflevector(sum, sum, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15);
    }
    for (std::uint8_t last = carry[0]; index < size; ++index)
        last = bytes[index] += last - 128;
}

void merge_halves(const std::uint8_t* split, std::size_t size, std::uint8_t* raw)
{
    const std::size_t half = size / 2;
    std::size_t index = 0;
    for (; index + lanes <= half; index += lanes) {
        const auto even = load<Bytes>(split + index);
        const auto odd = load<Bytes>(split + half + index);
        store(raw + 2 * index, simd::zip_low(even, odd));
        store(raw + 2 * index + lanes, simd::zip_high(even, odd));
    }
    for (; index < half; ++index) {
        raw[2 * index] = split[index];
        raw[2 * index + 1] = split[half + index];
    }
}

} // namespace

std::size_t zip_chunk(std::span<const std::byte> raw, std::span<std::byte> packed)
{
    thread_local const auto compressor = own(libdeflate_alloc_compressor(level), libdeflate_free_compressor);
    std::uint8_t* predicted = scratch(raw.size());
    predict(reinterpret_cast<const std::uint8_t*>(raw.data()), raw.size(), predicted);
    if (const std::size_t size =
            libdeflate_zlib_compress(compressor.get(), predicted, raw.size(), packed.data(), raw.size() - 1))
        return size;
    std::copy(raw.begin(), raw.end(), packed.begin());
    return raw.size();
}

bool unzip_chunk(std::span<const std::byte> packed, std::span<std::byte> raw)
{
    thread_local const auto decompressor = own(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::uint8_t* predicted = scratch(raw.size());
    if (libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), predicted, raw.size(), nullptr) !=
        LIBDEFLATE_SUCCESS)
        return false;
    accumulate(predicted, raw.size());
    merge_halves(predicted, raw.size(), reinterpret_cast<std::uint8_t*>(raw.data()));
    return true;
}

} // namespace pragmatte
