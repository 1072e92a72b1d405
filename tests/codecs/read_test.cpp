#include "cuda/devices.h"
#include "host/io/codecs/exr_gpu/workspace.h"
#include "host/io/image_file.h"
#include "tests/codecs/exr_files.h"
#include "tests/codecs/fibre_device.h"
#include "tests/support/files.h"

#include <Imath/half.h>
#include <ImfHeader.h>
#include <ImfMultiPartInputFile.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <filesystem>

namespace pragmatte::test {
namespace {

constexpr Imf::Compression lossless[] = {Imf::ZIP_COMPRESSION, Imf::ZIPS_COMPRESSION, Imf::PIZ_COMPRESSION,
                                         Imf::NO_COMPRESSION};
constexpr Imf::Compression lossy[] = {Imf::DWAA_COMPRESSION, Imf::DWAB_COMPRESSION};

const std::map<std::string, Imf::Channel> mixed_channels{{"A", Imf::FLOAT}, {"B", Imf::HALF},  {"G", Imf::FLOAT},
                                                         {"R", Imf::HALF},  {"Z", Imf::FLOAT}, {"id", Imf::UINT}};

class GpuRead : public CodecTest {
protected:
    std::string save(const std::vector<ExrPartSpec>& parts)
    {
        return save_exr(folder_ / (std::to_string(++files_) + ".exr"), parts);
    }

    testing::AssertionResult reads_exactly(const std::string& path, const Wanted& wanted = {})
    {
        return agrees(path, wanted, [](std::uint32_t ours, std::uint32_t theirs) { return ours == theirs; });
    }

    /// The manual's tolerance for DWA.
    testing::AssertionResult reads_closely(const std::string& path, const Wanted& wanted = {})
    {
        const auto number = [&](std::uint32_t bits) {
            return wanted.type == PixelType::Half ? imath_half_to_float(bits) : std::bit_cast<float>(bits);
        };
        return agrees(path, wanted, [&](std::uint32_t ours, std::uint32_t theirs) {
            return ours == theirs || std::abs(number(ours) - number(theirs)) <= 0.01 * std::abs(number(theirs)) + 1e-6;
        });
    }

private:
    template <class Agree>
    testing::AssertionResult agrees(const std::string& path, const Wanted& wanted, Agree agree)
    {
        const std::optional<Values> ours = read_on_gpu(gpu(), path, wanted);
        if (!ours)
            return testing::AssertionFailure() << path << " was refused";
        const Values theirs = read_with_openexr(path, wanted);
        const auto [own, other] = std::ranges::mismatch(*ours, theirs, agree);
        if (own == ours->end() && other == theirs.end())
            return testing::AssertionSuccess();
        return testing::AssertionFailure()
               << path << ": value " << own - ours->begin() << " has the bits " << *own << ", not " << *other;
    }

    ScratchFolder folder_;
    int files_ = 0;
};

TEST_P(GpuRead, LosslessFilesOfAnySizeEqualOpenExrsBitForBit)
{
    for (const Imf::Compression compression : lossless)
        for (const Box& box : {Box{0, 0, 1, 1}, Box{3, 5, 4, 50}, Box{-7, -9, 300, -6}, Box{-30, 2, 71, 39}})
            EXPECT_TRUE(reads_exactly(save({{compression, box}})));
}

TEST_P(GpuRead, ChannelsOfMixedTypesAreConvertedAsOpenExrDoes)
{
    for (const Imf::Compression compression : lossless) {
        const std::string path = save({{compression, {0, 0, 61, 19}, mixed_channels}});
        EXPECT_TRUE(reads_exactly(path, {{"R", "G", "id", "A"}, PixelType::Float}));
        EXPECT_TRUE(reads_exactly(path, {{"Z"}, PixelType::Float}));
        EXPECT_TRUE(reads_exactly(path, {{"B", "absent", "R", "opaque"}}));
    }
}

TEST_P(GpuRead, EveryHalfKeepsItsBitsAlsoAsAFloat)
{
    // PIZ then has more than 14 bits' worth of values in a chunk, which takes another wavelet.
    const Content every_half = [](int x, int y, int) { return imath_half_to_float(y * 2048 + x); };
    for (const Imf::Compression compression : {Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION}) {
        const std::string path =
            save({{.compression = compression, .box{0, 0, 2048, 32}, .channels{{"Y", {}}}, .content = every_half}});
        ASSERT_LT(std::filesystem::file_size(path), 2 << 16);
        EXPECT_TRUE(reads_exactly(path, {{"Y"}}));
        EXPECT_TRUE(reads_exactly(path, {{"Y"}, PixelType::Float}));
    }
}

TEST_P(GpuRead, ARegionOfTilesOrOfRowsInAnyOrderIsThatPartOfTheWhole)
{
    const Box box{-5, -9, 70, 60};
    for (const Imf::Compression compression : {Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION, Imf::DWAA_COMPRESSION})
        for (const ExrPartSpec& part : {ExrPartSpec{.box = box, .tile_width = 32, .tile_height = 25},
                                        ExrPartSpec{.box = box, .tile_width = 500, .tile_height = 500},
                                        ExrPartSpec{.box = box, .line_order = Imf::DECREASING_Y}}) {
            ExrPartSpec spec = part;
            spec.compression = compression;
            const Wanted wanted{.region{30, -9, 70, 20}};
            const std::string path = save({spec});
            EXPECT_TRUE(compression == Imf::DWAA_COMPRESSION ? reads_closely(path, wanted)
                                                             : reads_exactly(path, wanted));
        }
}

TEST_P(GpuRead, EachPartHasItsOwnBoxAndCompression)
{
    const std::string path = save({{Imf::PIZ_COMPRESSION, {0, 0, 50, 33}},
                                   {Imf::RLE_COMPRESSION},
                                   {Imf::ZIP_COMPRESSION, {9, -4, 70, 17}, mixed_channels, 16, 16}});
    EXPECT_TRUE(reads_exactly(path));
    EXPECT_FALSE(read_on_gpu(gpu(), path, {.part = 1}));
    EXPECT_TRUE(reads_exactly(path, {.type = PixelType::Float, .part = 2}));
}

TEST_P(GpuRead, OnlyTheChunksOfTheRegionCrossTheBusAndTheyAreCompressed)
{
    const Content gradient = [](int x, int y, int) { return float(x + y); };
    const std::string path = save({{.box{0, 0, 200, 320}, .content = gradient}});
    const std::int64_t before = gpu().counters().bytes_uploaded;
    EXPECT_TRUE(reads_exactly(path, {.region{0, 100, 200, 110}}));
    EXPECT_LT(gpu().counters().bytes_uploaded - before, std::filesystem::file_size(path) / 10);
}

TEST_P(GpuRead, AFileLargerThanTheRingOfPinnedMemoryArrivesWhole)
{
    EXPECT_TRUE(reads_exactly(save({{.compression = Imf::NO_COMPRESSION,
                                     .box{0, 0, 1201, 1000},
                                     .channels{{"Z", Imf::FLOAT}},
                                     .content = noise}}),
                              {{"Z"}, PixelType::Float}));
}

TEST_P(GpuRead, DwaIsWithinItsToleranceAtAnySize)
{
    for (const Imf::Compression compression : lossy)
        for (const Box& box : {Box{0, 0, 1, 1}, Box{3, 5, 8, 300}, Box{-30, 2, 71, 43}})
            EXPECT_TRUE(reads_closely(save({{compression, box}})));
}

TEST_P(GpuRead, DwaSortsLayersIntoColorAlphaAndDataOfWhichOnlyColorIsLossy)
{
    std::map<std::string, Imf::Channel> channels = mixed_channels;
    channels.insert({{"a.R", {}}, {"a.G", {}}, {"a.B", {}}, {"a.A", {}}, {"b.G", Imf::FLOAT}, {"b.A", Imf::UINT}});
    channels.insert({"c.Y", Imf::Channel(Imf::HALF, 1, 1, true)});
    const std::string path = save({{Imf::DWAA_COMPRESSION, {0, 0, 67, 33}, channels}});
    EXPECT_TRUE(reads_closely(path, {{"R", "G", "B", "b.G"}, PixelType::Float}));
    EXPECT_TRUE(reads_closely(path, {{"a.R", "a.G", "a.B", "c.Y"}}));
    EXPECT_TRUE(reads_exactly(path, {{"A", "a.A", "b.A", "id"}, PixelType::Float}));
    EXPECT_TRUE(
        reads_exactly(save({{Imf::DWAB_COMPRESSION, {0, 0, 67, 33}, {{"Z", Imf::FLOAT}}}}), {{"Z"}, PixelType::Float}));
}

TEST_P(GpuRead, ChunksThatTakeSeveralWindowsAreDecoded)
{
    const Box wide{0, 0, 1500, 32};
    EXPECT_TRUE(reads_exactly(save({{Imf::PIZ_COMPRESSION, wide}})));
    EXPECT_TRUE(reads_closely(save({{Imf::DWAA_COMPRESSION, wide}})));
}

TEST_P(GpuRead, FilesFromOtherProgramsEqualOpenExrs)
{
    REQUIRE_DATA();
    for (const char* name :
         {"plates/Desk.exr", "plates/CandleGlass.exr", "range/BrightRingsNanInf.exr", "formats/ColorCodedLevels.exr",
          "layers/multipart.exr", "cryptomatte/cornellBox.0001.exr"}) {
        const std::string path = data_path(name);
        const auto file = open_image(path);
        if (!file->gpu_decoder(0))
            continue;
        // The fibres are slow.
        const Box box = file->header.parts[0];
        const int middle = (box.y + box.t) / 2;
        const Box region = GetParam() == DeviceKind::Cuda ? box : Box{box.x, middle, box.r, middle + 1};
        EXPECT_TRUE(reads_exactly(path, {.type = PixelType::Float, .region = region}));
    }
}

ON_EVERY_DEVICE(GpuRead);

TEST(CodecKernels, CompileForTheOldestGpuWithoutOne)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    for (const char* name : {"inflate", "unpack", "piz", "dwa", "zip"})
        EXPECT_THAT(compile_for_cuda(exr::kernel_program(name), 75), testing::StartsWith("\177ELF")) << name;
}

} // namespace
} // namespace pragmatte::test
