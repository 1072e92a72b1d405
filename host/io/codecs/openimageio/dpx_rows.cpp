#include "host/io/codecs/openimageio/dpx_rows.h"

#include "host/core/base/error.h"
#include "host/io/simd.h"

#include <algorithm>
#include <array>
#include <vector>

namespace pragmatte {
namespace {

/// Where SMPTE 268M puts the fields of the header and of its first image element.
namespace field {
constexpr int image_offset = 4;
constexpr int element_count = 770;
constexpr int width = 772;
constexpr int height = 776;
constexpr int descriptor = 800;
constexpr int bits = 803;
constexpr int packing = 804;
constexpr int encoding = 806;
constexpr int row_padding = 812;
constexpr int end = 816;
} // namespace field

constexpr std::uint32_t undefined = 0xffffffff;

int channels_of(std::uint32_t descriptor)
{
    return descriptor == 6 ? 1 : descriptor == 50 ? 3 : descriptor == 51 ? 4 : 0;
}

std::uint16_t widened(std::uint32_t code, int bits)
{
    const std::uint32_t most = (1u << bits) - 1;
    return static_cast<std::uint16_t>(((code & most) * 65535 + most / 2) / most);
}

} // namespace

std::optional<DpxRows> DpxRows::open(const std::string& path)
{
    DpxRows rows;
    rows.stream_.open(path, std::ios::binary | std::ios::ate);
    const std::size_t file_size = rows.stream_.tellg();
    std::array<char, field::end> header{};
    if (!rows.stream_.seekg(0).read(header.data(), header.size()))
        return std::nullopt;
    rows.big_endian_ = header[0] == 'S';
    const auto get = [&](int at, int size) { return rows.number(&header[at], size); };

    const int bits = rows.bits_ = static_cast<int>(get(field::bits, 1));
    const int channels = channels_of(get(field::descriptor, 1));
    const std::uint32_t packing = get(field::packing, 2);
    // Scanners disagree on the order of 10-bit grey within a word.
    const bool is_filled = (packing == 1 || packing == 2) && (bits == 12 || (bits == 10 && channels > 1));
    if (channels == 0 || get(field::element_count, 2) != 1 || get(field::encoding, 2) == 1 ||
        !(bits == 8 || bits == 16 || is_filled))
        return std::nullopt;

    rows.low_padding_ = !is_filled || packing == 2 ? 0 : bits == 10 ? 2 : 4;
    rows.values_per_row_ = std::size_t{get(field::width, 4)} * channels;
    rows.start_ = get(field::image_offset, 4);
    const std::size_t used = bits == 10 ? (rows.values_per_row_ + 2) / 3 * 4 : rows.values_per_row_ * ((bits + 7) / 8);
    const std::uint32_t padding = get(field::row_padding, 4);
    rows.row_bytes_ = (used + (padding == undefined ? 0 : padding) + 3) / 4 * 4;
    // Rows should end on a word, but many programs leave that out, and only the file's size shows it.
    if (rows.start_ + rows.row_bytes_ * get(field::height, 4) > file_size)
        rows.row_bytes_ = used;
    return rows;
}

void DpxRows::read(int first, int count, std::byte* values)
{
    std::vector<char> stored(row_bytes_ * count);
    if (!stream_.seekg(static_cast<std::streamoff>(start_ + row_bytes_ * first))
             .read(stored.data(), std::ssize(stored)))
        throw Error("the file is truncated");
    const auto put = [&](std::uint16_t value) {
        simd::store(values, value);
        values += sizeof value;
    };
    for (const char* row = stored.data(); row != stored.data() + stored.size(); row += row_bytes_) {
        if (bits_ == 8) {
            values = std::copy_n(reinterpret_cast<const std::byte*>(row), values_per_row_, values);
        } else if (bits_ == 10) {
            for (std::size_t index = 0; index < values_per_row_; index += 3) {
                const std::uint32_t word = number(row + index / 3 * 4, 4) >> low_padding_;
                for (std::size_t place = 0; place < 3 && index + place < values_per_row_; ++place)
                    put(widened(word >> (20 - 10 * place), 10));
            }
        } else {
            for (std::size_t index = 0; index < values_per_row_; ++index) {
                const std::uint32_t word = number(row + 2 * index, 2);
                put(bits_ == 16 ? static_cast<std::uint16_t>(word) : widened(word >> low_padding_, 12));
            }
        }
    }
}

std::uint32_t DpxRows::number(const char* bytes, int size) const
{
    std::uint32_t value = 0;
    for (int index = 0; index < size; ++index)
        value = value << 8 | static_cast<std::uint8_t>(bytes[big_endian_ ? index : size - 1 - index]);
    return value;
}

} // namespace pragmatte
