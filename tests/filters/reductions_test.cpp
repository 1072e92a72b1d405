#include "cuda/devices.h"
#include "host/core/device/kernel_file.h"
#include "host/engine/primitives/reductions.h"
#include "tests/filters/support.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace pragmatte::test {
namespace {

using Reductions = DeviceTest;
using primitives::Summary;

template <class Entry>
std::vector<Entry> entries_of(const Raster& table)
{
    const auto* first = reinterpret_cast<const Entry*>(table.buffer->on_host(Access::Read));
    const std::size_t count = table.bytes() / sizeof(Entry);
    return {first, first + count};
}

Summary statistics(Device& device, const TestImage& image, PixelType type = PixelType::Float)
{
    return entries_of<Summary>(run_primitive(device, {.name = "statistics", .images = {image}, .type = type})).front();
}

std::vector<double> finite_values(const TestImage& image, int channel)
{
    std::vector<double> values;
    const Box area = intersect(image.box, image.format.box());
    for (int y = area.y; y < area.t; ++y)
        for (int x = area.x; x < area.r; ++x)
            if (std::isfinite(image.at(x, y)[channel]))
                values.push_back(image.at(x, y)[channel]);
    return values;
}

/// One pixel, primes, very long, very tall, and a box that passes the format. Each has values that are not finite.
std::vector<TestImage> awkward_images()
{
    std::vector<TestImage> images{random_image(1, -1, 2, {0, 0, 1, 1}, {1, 1})};
    for (const Format& format : {Format{67, 13}, Format{16411, 2}, Format{2, 16411}})
        images.push_back(random_image(2, -1, 2, format.box(), format));
    images.push_back(random_image(3, -1, 2, {-7, -3, 31, 60}));
    for (std::size_t i = 1; i < images.size(); ++i)
        images[i] = with_pixel(images[i], 1, 1, {not_a_number, infinity, -infinity, not_a_number});
    return images;
}

void expect_summary(const Summary& summary, const TestImage& image)
{
    for (int c = 0; c < 4; ++c) {
        const std::vector<double> values = finite_values(image, c);
        const auto count = static_cast<double>(values.size());
        const double sum = std::accumulate(values.begin(), values.end(), 0.0);
        double squares = 0;
        for (const double value : values)
            squares += std::pow(value - sum / count, 2);
        EXPECT_EQ(summary.count[c], count);
        EXPECT_FLOAT_EQ(summary.min[c], std::ranges::min(values));
        EXPECT_FLOAT_EQ(summary.max[c], std::ranges::max(values));
        EXPECT_FLOAT_EQ(summary.sum[c], sum);
        EXPECT_FLOAT_EQ(summary.mean[c], sum / count);
        EXPECT_FLOAT_EQ(summary.deviation[c], std::sqrt(squares / count));
    }
}

TEST_P(Reductions, StatisticsAreOfTheFiniteValuesWithinTheFormat)
{
    for (const TestImage& image : awkward_images()) {
        SCOPED_TRACE(to_string(image.box));
        const Summary summary = statistics(device(), image);
        expect_summary(summary, image);
        const unsigned bad = image.box.area() > 1 ? 1 : 0;
        EXPECT_EQ(std::to_array(summary.nan), (std::array{bad, 0u, 0u, bad}));
        EXPECT_EQ(std::to_array(summary.infinite), (std::array{0u, bad, bad, 0u}));
    }
}

TEST_P(Reductions, StatisticsReadEveryPixelType)
{
    for (const auto& [type, steps] :
         {std::pair{PixelType::Half, 1024}, {PixelType::Uint8, 255}, {PixelType::Uint16, 65535}}) {
        const TestImage image = stepped_image(4, steps, {0, 0, 131, 7}, {131, 7});
        expect_summary(statistics(device(), image, type), image);
    }
}

TEST_P(Reductions, TheMeanOfHugeValuesDoesNotOverflow)
{
    const Summary summary = statistics(device(), flat_image({3e38, -3e38, 1e-40, 0.1}));
    EXPECT_EQ(std::to_array(summary.mean), (std::array{3e38f, -3e38f, 1e-40f, 0.1f}));
    EXPECT_EQ(std::to_array(summary.deviation), (std::array<float, 4>{}));
}

TEST_P(Reductions, WithNothingToCountAllIsZero)
{
    const TestImage spoilt = flat_image({not_a_number, not_a_number, infinity, not_a_number});
    for (const TestImage& image : {flat_image({}, {}), flat_image({1, 1, 1, 1}, {70, 0, 80, 9}), spoilt}) {
        const Summary summary = statistics(device(), image);
        for (const auto* member : {&summary.min, &summary.max, &summary.mean, &summary.sum, &summary.count})
            EXPECT_EQ(std::to_array(*member), (std::array<float, 4>{}));
        EXPECT_EQ(entries_of<float>(run_primitive(device(), {"histogram", {image}, {{2}, {0}, {1}}})),
                  std::vector<float>(8));
        EXPECT_EQ(entries_of<primitives::Point>(run_primitive(device(), {"compact", {image}})).front().x, 0);
    }
}

TEST_P(Reductions, StatisticsHaveTheBitsOfTheCpus)
{
    // Magnitudes far apart, which cancel, so that even a double's rounding shows in the float.
    TestImage image = random_image(5, -1, 1, {0, 0, 212, 701}, {212, 701});
    for (std::size_t i = 0; i < image.pixels.size(); i += 7)
        image.pixels[i][0] = image.pixels[i][1] = i % 2 == 0 ? 0x1p50 : -0x1p50;
    const Summary expected = statistics(*shared_device(DeviceKind::Cpu), image);
    const Summary summary = statistics(device(), image);
    EXPECT_EQ(std::to_array(summary.sum), std::to_array(expected.sum));
    EXPECT_EQ(std::to_array(summary.deviation), std::to_array(expected.deviation));
}

TEST_P(Reductions, AHistogramPutsWhatIsBeyondItsRangeInItsEndBins)
{
    for (const TestImage& image : awkward_images()) {
        for (const int bins : {1, 256, 2048, 8192}) {
            std::vector<float> expected(4 * bins);
            for (int c = 0; c < 4; ++c)
                for (const double value : finite_values(image, c))
                    ++expected[4 * std::clamp(static_cast<int>(std::floor(value * bins)), 0, bins - 1) + c];
            EXPECT_EQ(entries_of<float>(run_primitive(device(), {"histogram", {image}, {{1.0 * bins}, {0}, {1}}})),
                      expected)
                << to_string(image.box) << bins;
        }
    }
}

TEST_P(Reductions, AHistogramWithSenselessSettingsStillCountsEveryPixel)
{
    const TestImage image = random_image(6);
    for (const auto& settings : {std::array{0.0, 0.0, 1.0}, {1e9, 0.5, 0.5}, {not_a_number, 0, 1}, {9, 1, -infinity}}) {
        const auto counts = entries_of<float>(
            run_primitive(device(), {"histogram", {image}, {{settings[0]}, {settings[1]}, {settings[2]}}}));
        EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), 0.0), 4 * 64 * 48);
    }
}

TEST_P(Reductions, CompactListsThePixelsWithAlphaInScanOrder)
{
    for (TestImage image : awkward_images()) {
        for (Color& pixel : image.pixels)
            pixel[3] = pixel[3] < 0.6 ? std::min(pixel[0], 0.0) : pixel[3];
        const auto points = entries_of<primitives::Point>(run_primitive(device(), {"compact", {image}}));
        const Box area = intersect(image.box, image.format.box());
        int count = 0;
        for (int y = area.y; y < area.t; ++y) {
            for (int x = area.x; x < area.r; ++x) {
                if (!(image.at(x, y)[3] > 0))
                    continue;
                const primitives::Point& point = points.at(++count);
                ASSERT_EQ((Color{point.value[0], point.value[1], point.value[2], point.value[3]}), image.at(x, y));
                ASSERT_EQ(std::pair(point.x, point.y), std::pair(x, y));
            }
        }
        EXPECT_EQ(points.front().x, count);
    }
}

TEST_P(Reductions, AnOperatorReadsAllThreeTables)
{
    Comp comp(device());
    comp.define("tables", R"(
        #pragma stage levels = statistics(source)
        #pragma stage counts = histogram(source, 4, 0, 8)
        #pragma stage points = compact(source)
        __device__ float4 tables(float4 source, Stats levels, Table counts, Points points)
        {
            float green = 0;
            for (const auto& point : points)
                green += point.value.y;
            return {levels.max.x, counts.row(3).x + counts.rows(), points[1].x + points[2].x + points.size(), green};
        })");
    const TestImage image = with_pixel(with_pixel(flat_image({}), 9, 3, {7, 1, 0, 1}), 20, 4, {6.5, 2, 0, 1});
    comp.image("in", image).node("out", "tables", {"in"});
    EXPECT_TRUE(matches(comp.render("out"), flat_image({7, 2 + 4, 20 + 2, 3}), 0));
}

ON_EVERY_DEVICE(Reductions);

TEST(PrimitiveKernels, CompileForCuda)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    for (const std::string name : {"gaussian", "window", "convolve", "statistics", "compact"})
        EXPECT_NO_THROW(
            compile_for_cuda(program_from_file("cuda/kernels/" + name + ".cu", FloatMode::Deterministic), 75));
}

} // namespace
} // namespace pragmatte::test
