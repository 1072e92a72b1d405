#include "host/core/device/buffer.h"
#include "host/io/codecs/exr_gpu/workspace.h"
#include "tests/codecs/fibre_device.h"

#include <gmock/gmock.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace pragmatte::test {
namespace {

using Bytes = std::vector<unsigned char>;

Bytes deflated(Bytes raw, int level, int strategy = Z_DEFAULT_STRATEGY, int memory_level = 8)
{
    z_stream stream{};
    EXPECT_EQ(deflateInit2(&stream, level, Z_DEFLATED, MAX_WBITS, memory_level, strategy), Z_OK);
    Bytes packed(2 * raw.size() + 64);
    stream.next_in = raw.data();
    stream.avail_in = raw.size();
    stream.next_out = packed.data();
    stream.avail_out = packed.size();
    EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::optional<Bytes> inflated_by_zlib(const Bytes& packed, std::size_t size)
{
    Bytes raw(size);
    uLongf length = size;
    const bool is_good = uncompress(raw.data(), &length, packed.data(), packed.size()) == Z_OK && length == size;
    return is_good ? std::optional(raw) : std::nullopt;
}

/// Stretches of noise, of skewed noise whose rare bytes get long codes, of one byte, and of copies near and far.
Bytes varied_bytes(std::size_t size, unsigned seed)
{
    std::mt19937 random(seed);
    Bytes bytes{0};
    while (bytes.size() < size) {
        const unsigned kind = random() % 5;
        const std::size_t distance = 1 + random() % std::min<std::size_t>(bytes.size(), kind == 3 ? 5 : 32768);
        for (std::size_t count = 1 + random() % 900; count > 0; --count)
            bytes.push_back(kind == 0   ? random()
                            : kind == 1 ? std::countr_zero(random())
                            : kind == 2 ? bytes.back()
                                        : bytes[bytes.size() - distance]);
    }
    bytes.resize(size);
    return bytes;
}

class Inflate : public CodecTest {
protected:
    /// The stream is placed `skew` bytes after an aligned address. No byte past the output may change.
    std::optional<Bytes> inflated(const Bytes& packed, std::size_t size, std::size_t skew = 0)
    {
        constexpr unsigned char guard = 0x5a;
        Buffer output(gpu().queue(), (size + 15) / 16 * 16);
        std::memset(output.on_host(Access::Overwrite), guard, output.size());
        Bytes skewed(skew + packed.size());
        std::ranges::copy(packed, skewed.begin() + std::ptrdiff_t(skew));
        exr::Workspace work(gpu().queue());
        const exr::InflateJob job{{work.upload(skewed) + skew, unsigned(packed.size())},
                                  reinterpret_cast<unsigned char*>(output.on_device(Access::Modify)),
                                  unsigned(size),
                                  false};
        work.run("inflate", "inflate_streams", std::vector{job});
        const bool succeeded = work.succeeded();
        const auto* bytes = reinterpret_cast<const unsigned char*>(output.on_host(Access::Read));
        EXPECT_THAT(Bytes(bytes + size, bytes + output.size()), testing::Each(guard));
        return succeeded ? std::optional(Bytes(bytes, bytes + size)) : std::nullopt;
    }
};

TEST_P(Inflate, EveryKindOfBlockThatZlibWritesIsDecoded)
{
    const std::pair<int, int> settings[] = {{0, Z_DEFAULT_STRATEGY}, {1, Z_DEFAULT_STRATEGY},
                                            {9, Z_DEFAULT_STRATEGY}, {6, Z_FIXED},
                                            {6, Z_HUFFMAN_ONLY},     {6, Z_RLE}};
    unsigned seed = 0;
    for (const auto& [level, strategy] : settings)
        for (const std::size_t size : {1, 33, 70001}) {
            const Bytes raw = varied_bytes(size, ++seed);
            EXPECT_TRUE(inflated(deflated(raw, level, strategy), size, seed % 4) == raw) << seed;
        }
}

TEST_P(Inflate, ManySmallBlocksAndVeryLongRunsAreDecoded)
{
    const Bytes varied = varied_bytes(9000, 1);
    EXPECT_TRUE(inflated(deflated(varied, 6, Z_DEFAULT_STRATEGY, 1), varied.size()) == varied);
    for (const std::size_t period : {1, 2, 33}) {
        Bytes raw(60000);
        for (std::size_t index = 0; index < raw.size(); ++index)
            raw[index] = 7 + index % period;
        EXPECT_TRUE(inflated(deflated(raw, 9), raw.size()) == raw) << period;
    }
}

TEST_P(Inflate, NoiseWhoseCodesNeverFallIntoStepIsDecoded)
{
    // Nearly all codes have eight bits, and now and then a shorter one or a match shifts the rest.
    std::mt19937 random(1);
    Bytes raw(40000);
    for (std::size_t index = 0; index < raw.size(); ++index)
        raw[index] = index % 700 > 690 ? raw[index - 600] : random() % 200 == 0 ? 0 : random();
    const Bytes packed = deflated(raw, 6);
    ASSERT_LT(packed.size(), raw.size());
    EXPECT_TRUE(inflated(packed, raw.size()) == raw);
}

TEST_P(Inflate, AStreamOfAnotherSizeIsRefused)
{
    for (const int level : {0, 6})
        for (const std::size_t size : {16, 4999, 5001})
            EXPECT_FALSE(inflated(deflated(varied_bytes(5000, 1), level), size)) << level << " " << size;
}

TEST_P(Inflate, AMatchBeforeTheStartIsRefused)
{
    // A fixed block with one match of 3 bytes at a distance of 1, and the checksum of three zeros.
    const Bytes packed{0x78, 0x01, 0x03, 0x02, 0x00, 0x00, 0x03, 0x00, 0x01};
    ASSERT_FALSE(inflated_by_zlib(packed, 3));
    EXPECT_FALSE(inflated(packed, 3));
}

TEST_P(Inflate, AStreamThatWouldKeepTheGpuBusyIsLeftToTheCpu)
{
    const Bytes raw = varied_bytes(100, 1);
    Bytes packed = deflated(raw, 6);
    for (int block = 0; block < 5000; ++block)
        packed.insert(packed.begin() + 2, {0, 0, 0, 0xff, 0xff});
    ASSERT_EQ(inflated_by_zlib(packed, raw.size()), raw);
    EXPECT_FALSE(inflated(packed, raw.size()));
}

TEST_P(Inflate, ADamagedStreamIsRefusedUnlessZlibReadsTheSame)
{
    std::mt19937 random(1);
    int refused = 0;
    constexpr int trials = 120;
    for (int trial = 0; trial < trials; ++trial) {
        const Bytes raw = varied_bytes(4000, trial);
        Bytes packed = deflated(raw, trial % 7 == 0 ? 0 : 6, trial % 5 == 0 ? Z_FIXED : Z_DEFAULT_STRATEGY);
        if (trial % 4 == 0)
            packed.resize(random() % packed.size());
        else
            packed[random() % (trial % 2 == 0 ? std::min<std::size_t>(packed.size(), 70) : packed.size())] ^=
                1 << random() % 8;
        const std::optional<Bytes> result = inflated(packed, raw.size(), trial % 4);
        EXPECT_TRUE(result == inflated_by_zlib(packed, raw.size())) << trial;
        refused += result ? 0 : 1;
    }
    EXPECT_GT(refused, trials * 9 / 10);
}

ON_EVERY_DEVICE(Inflate);

} // namespace
} // namespace pragmatte::test
