#include "host/core/base/files.h"
#include "tests/codecs/exr_files.h"
#include "tests/codecs/fibre_device.h"
#include "tests/codecs/fuzz_target.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>

#include <cstring>
#include <random>

namespace pragmatte::test {
namespace {

/// Where the table of offsets starts, and with it all that is not header: its first entry points at its own end.
std::size_t table_start(const std::string& file, std::size_t chunks)
{
    for (std::size_t at = 0;; ++at) {
        std::uint64_t offset = 0;
        std::memcpy(&offset, &file.at(at + 7) - 7, sizeof offset);
        if (offset == at + 8 * chunks)
            return at;
    }
}

/// Flips a bit, or overwrites a few bytes with zeros, ones or noise. Half the time that is near the start, where the
/// offsets, the chunk's sizes and its code tables are.
std::string damaged(std::string file, std::size_t start, std::mt19937& random)
{
    const std::size_t size = file.size() - start;
    const std::size_t at = start + random() % (random() % 2 == 0 ? std::min<std::size_t>(size, 200) : size);
    const unsigned kind = random() % 6;
    if (kind < 3)
        file[at] = char(file[at] ^ 1 << random() % 8);
    else
        for (std::size_t index = at, end = std::min<std::size_t>(at + 1 + random() % 9, file.size()); index < end;
             ++index)
            file[index] = char(kind == 3 ? 0 : kind == 4 ? 0xff : random());
    return file;
}

class Damage : public CodecTest {
protected:
    /// `$PRAGMATTE_DAMAGE_TRIALS` makes it a longer search.
    void try_damage(const ExrPartSpec& part, std::size_t chunks)
    {
        const ScratchFolder folder;
        const std::string file = read_file(save_exr(folder / "sound.exr", {part}));
        ASSERT_EQ(read_on_both_paths(gpu(), file), Verdict::Decoded);
        const std::size_t start = table_start(file, chunks);
        const int trials = std::stoi(environment("PRAGMATTE_DAMAGE_TRIALS").value_or("40"));
        int refused = 0;
        for (int seed = 0; seed < trials; ++seed) {
            std::mt19937 random(seed);
            const std::string bytes = damaged(file, start, random);
            EXPECT_NO_THROW(refused += read_on_both_paths(gpu(), bytes) == Verdict::Refused) << "seed " << seed;
        }
        EXPECT_GT(refused, trials / 4);
        EXPECT_NO_THROW(read_on_both_paths(gpu(), std::string(file).replace(start + 4, 1, "x")))
            << "an offset past the end";
        EXPECT_EQ(read_on_both_paths(gpu(), file), Verdict::Decoded);
    }

    const Box box{0, 0, 70, 12};
    const std::map<std::string, Imf::Channel> channels{{"R", {}}, {"G", {}}, {"B", {}}, {"A", {}}, {"Z", {}}};
};

TEST_P(Damage, ToZipIsRefusedOrReadAsOnTheCpu)
{
    try_damage({Imf::ZIP_COMPRESSION, box}, 1);
    try_damage({Imf::ZIP_COMPRESSION, box, channels, 40, 16}, 2);
}

TEST_P(Damage, ToPizIsRefusedOrReadAsOnTheCpu)
{
    const Content steps = [](int x, int y, int channel) { return std::floor(8 * mixed_content(x, y, channel)); };
    try_damage({.compression = Imf::PIZ_COMPRESSION, .box{0, 0, 70, 30}, .content = steps}, 1);
}

TEST_P(Damage, ToDwaIsRefusedOrReadAsOnTheCpu)
{
    try_damage({Imf::DWAB_COMPRESSION, box, channels}, 1);
    // In tiles, DWAA deflates its coefficients.
    try_damage({Imf::DWAA_COMPRESSION, box, channels, 128, 16}, 1);
}

ON_EVERY_DEVICE(Damage);

} // namespace
} // namespace pragmatte::test
