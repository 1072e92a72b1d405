// The rows of an ordinary DPX file. OpenImageIO 2.4 misreads those that do not fill their last 32-bit word, so it only
// gets the kinds that are not handled here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>

namespace pragmatte {

class DpxRows {
public:
    /// Nothing unless the file is one uncompressed element of grey, RGB or RGBA in filled words.
    static std::optional<DpxRows> open(const std::string& path);

    /// Interleaved values of 8 bits, or else scaled to 16, in the file's order of rows. Throws Error.
    void read(int first, int count, std::byte* values);

private:
    std::uint32_t number(const char* bytes, int size) const;

    std::ifstream stream_;
    bool big_endian_ = true;
    int bits_ = 8;
    /// The unused bits below a word's values.
    int low_padding_ = 0;
    std::size_t values_per_row_ = 0;
    std::size_t start_ = 0;
    std::size_t row_bytes_ = 0;
};

} // namespace pragmatte
