#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "tests/filters/support.h"

#include <cmath>

namespace pragmatte::test {
namespace {

using Primitives = DeviceTest;

constexpr Format small_format{23, 17};
/// The whole format, one inside it, one that reaches two edges and passes one, and a single pixel.
const std::vector<Box> small_boxes{small_format.box(), {5, 4, 16, 11}, {-3, 6, 9, 17}, {7, 7, 8, 8}};

TestImage centred(const TestImage& kernel)
{
    const Box& box = kernel.box;
    const int x = box.x + box.width() / 2;
    const int y = box.y + box.height() / 2;
    return {kernel.format, {box.x - x, box.y - y, box.r - x, box.t - y}, kernel.pixels};
}

TestImage random_kernel(int width, int height)
{
    TestImage kernel = random_image(9, 0, 1, {3, -2, 3 + width, height - 2});
    for (Color& weight : kernel.pixels)
        weight = by_channel([&](int c) { return static_cast<float>(weight[c] / (width * height)); });
    return kernel;
}

/// One request for each way that a filter can be computed.
std::vector<PrimitiveRequest> every_algorithm(const TestImage& image)
{
    return {{"gaussian", {image}, {{1.7}}},
            {"gaussian", {image}, {{7, 11}}},
            {"gaussian", {image}, {{40, 0.6}}},
            {.name = "gaussian", .images = {image}, .values = {{9}}, .precision = Precision::High},
            {"box", {image}, {{2.5}}},
            {"box", {image}, {{13, 9.25}}},
            {"box", {image}, {{70, 0}}},
            {"dilate", {image}, {{3}}},
            {"erode", {image}, {{11.5}}},
            {"convolve", {image, random_kernel(5, 4)}},
            {"convolve", {image, random_kernel(13, 18)}}};
}

TEST_P(Primitives, ASmallGaussianIsExactOnEveryKindOfEdge)
{
    for (const Box& box : small_boxes) {
        for (const auto& [x, y] : {std::pair{0.3, 0.3}, {2, 2}, {3.9, 0}, {1, 3.3}}) {
            const TestImage image = random_image(1, -1, 2, box, small_format);
            const TestImage result = filter(device(), {"gaussian", {image}, {{x, y}}});
            const Box reach = Edges::of(box, small_format).filtered(box, 4 * x + 2, 4 * y + 2);
            EXPECT_TRUE(reach.contains(result.box));
            EXPECT_TRUE(matches(result, exact_gaussian(image, x, y, reach), 1e-4)) << to_string(box) << x;
        }
    }
}

TEST_P(Primitives, ALargeGaussianFollowsTheEdgeRule)
{
    for (const Box& box : {small_format.box(), Box{-3, 6, 9, 17}}) {
        for (const auto& [x, y] : {std::pair{4.0, 5.5}, {6, 9}, {17, 1}}) {
            const TestImage image = random_image(2, 0, 1, box, small_format);
            const TestImage result = filter(device(), {"gaussian", {image}, {{x, y}}});
            EXPECT_TRUE(matches(result, exact_gaussian(image, x, y, result.box), 3e-4)) << to_string(box) << x;
        }
    }
}

/// The largest error of a blurred point along its row and column, as a part of the exact peak.
double point_error(Device& device, double sigma, int position, Precision precision)
{
    const TestImage point = make_image(
        [](int, int) {
            return Color{1, 1, 1, 1};
        },
        {position, position, position + 1, position + 1}, {1000, 1000});
    const Raster result = run_primitive(device, {"gaussian", {point}, {{sigma}}, Box::everything(), precision});
    EXPECT_TRUE(grow(point.box, std::floor(6 * sigma), std::floor(6 * sigma)).contains(result.box));
    double error = 0;
    for (int offset = static_cast<int>(-5 * sigma); offset < 5 * sigma; ++offset) {
        const double expected = std::exp(-offset * offset / (2 * sigma * sigma));
        for (const auto& pixel : {result.at(position + offset, position), result.at(position, position + offset)})
            error = std::max(error, std::abs(pixel[0] * 2 * M_PI * sigma * sigma - expected));
    }
    return error;
}

TEST_P(Primitives, ALargeGaussianOfAPointIsWithinHalfAPercentOfThePeak)
{
    for (const double sigma : {6.0, 7.99, 8.0, 10.0, 16.0, 31.9, 32.0, 64.0})
        for (const int position : {512, 513, 514, 516, 520, 528})
            EXPECT_LT(point_error(device(), sigma, position, Precision::Medium), 0.005) << sigma << " " << position;
}

TEST_P(Primitives, AtHighPrecisionOnlyTheTailBeyondFourSigmaIsMissing)
{
    for (const double sigma : {8.0, 31.9, 32.0, 70.0})
        EXPECT_LT(point_error(device(), sigma, 513, Precision::High), 4e-4) << sigma;
}

TEST_P(Primitives, OpaqueStaysExactlyOpaque)
{
    const TestImage white = flat_image({1, 1, 1, 1});
    for (const char* name : {"gaussian", "box"})
        for (const double size : {0.5, 2.0, 5.25, 10.0, 50.0, 1000.0})
            EXPECT_TRUE(matches(filter(device(), {name, {white}, {{size}}}), white, 0)) << name << size;
}

TEST_P(Primitives, NoSizeChangesNoBit)
{
    const TestImage image = with_pixel(random_image(3, -1, 1), 5, 5, {-0.0, infinity, -infinity, 1e-42f});
    for (const char* name : {"gaussian", "box", "dilate", "erode"})
        for (const double size : {0.0, not_a_number})
            EXPECT_TRUE(is_part_of(image, filter(device(), {name, {image}, {{size}}}))) << name;
}

TEST_P(Primitives, AnEndlessBlurLeavesTheMeanOfTheCorners)
{
    const TestImage image = random_image(4);
    const auto corners = [&](int, int) {
        return by_channel([&](int c) {
            return (image.at(0, 0)[c] + image.at(63, 0)[c] + image.at(0, 47)[c] + image.at(63, 47)[c]) / 4;
        });
    };
    for (const char* name : {"gaussian", "box"})
        for (const double size : {1e9, infinity})
            EXPECT_TRUE(matches(filter(device(), {name, {image}, {{size}}}), corners, 1e-4)) << name;
}

TEST_P(Primitives, AnEndlessDilateStopsAtAMarginAroundTheFormat)
{
    const TestImage image = flat_image({1, 2, 3, 4}, {0, 20, 64, 21});
    const TestImage result = filter(device(), {"dilate", {image}, {{1e9}}});
    EXPECT_EQ(result.box, (Box{0, -1024, 64, 48 + 1024}));
    EXPECT_TRUE(matches(result, flat_image({1, 2, 3, 4}, result.box), 0));
}

TEST_P(Primitives, BoxIsTheMeanWithFractionalEnds)
{
    const auto weights = [](double radius) {
        std::vector<double> list;
        for (int i = -static_cast<int>(std::ceil(radius)); i <= std::ceil(radius); ++i)
            list.push_back(std::min(radius + 1 - std::abs(i), 1.0) / (2 * radius + 1));
        return list;
    };
    for (const Box& box : small_boxes) {
        for (const auto& [x, y] : {std::pair{1.0, 1.0}, {0.25, 2.5}, {7, 6.75}, {30, 0}}) {
            const TestImage image = random_image(5, -1, 1, box, small_format);
            const Box grown = Edges::of(box, small_format).filtered(box, x, y);
            EXPECT_TRUE(matches(filter(device(), {"box", {image}, {{x, y}}}),
                                separable_filter(image, weights(x), weights(y), grown), 1e-6))
                << to_string(box) << x;
        }
    }
}

TEST_P(Primitives, DilateAndErodeAreTheExtremesOfARectangleWithoutNaN)
{
    for (const Box& box : small_boxes) {
        for (const auto& radius : {std::array{1, 1}, {0, 3}, {7, 6}, {25, 1}}) {
            const TestImage image =
                with_pixel(random_image(6, -1, 1, box, small_format), 7, 7, {not_a_number, 2, -2, not_a_number});
            for (const int sign : {1, -1}) {
                const auto expected = [&](int x, int y) {
                    return extreme_around(image, x, y, radius[0], radius[1], sign);
                };
                const std::vector<double> size{1.0 * sign * radius[0], 1.0 * sign * radius[1]};
                const TestImage result = filter(device(), {"dilate", {image}, {size}});
                EXPECT_TRUE(matches(result, expected, 0)) << to_string(box) << radius[0];
                EXPECT_TRUE(matches(filter(device(), {"erode", {image}, {{-size[0], -size[1]}}}), result, 0));
            }
        }
    }
}

TEST_P(Primitives, ConvolveSpreadsEachPointAsTheKernelsPicture)
{
    for (const Box& box : small_boxes) {
        for (const auto& [width, height] : {std::pair{1, 1}, {3, 3}, {4, 7}, {15, 2}, {10, 9}, {21, 1}, {2, 40}}) {
            const TestImage image = random_image(7, -1, 4, box, small_format);
            const TestImage kernel = random_kernel(width, height);
            const TestImage weights = centred(kernel);
            EXPECT_TRUE(matches(
                filter(device(), {"convolve", {image, kernel}}),
                [&](int x, int y) { return convolved(image, weights, x, y); }, 3e-6))
                << to_string(box) << width << "x" << height;
        }
    }
}

TEST_P(Primitives, AKernelTooLongForOneTransformIsTakenInPieces)
{
    for (const auto& [width, height] : {std::pair{1601, 1}, {1, 800}}) {
        const TestImage point = flat_image({1, 1, 1, 1}, {30, 20, 31, 21});
        const TestImage kernel = random_image(8, 0, 1, {0, 0, width, height});
        const TestImage weights = centred(kernel);
        EXPECT_TRUE(matches(
            filter(device(), {"convolve", {point, kernel}}), [&](int x, int y) { return weights.at(x - 30, y - 20); },
            2e-6));
    }
    EXPECT_THROW(filter(device(), {"convolve", {random_image(1), random_kernel(5000, 1)}}), Error);
}

TEST_P(Primitives, ConvolveKeepsBlackBlackAndTakesNaNAsZero)
{
    const TestImage lit = with_pixel(flat_image({}), 10, 10, {400, 50, 1, 1});
    const TestImage spoilt = with_pixel(lit, 40, 30, {not_a_number, infinity, -infinity, not_a_number});
    for (const int side : {5, 17}) {
        const TestImage result = filter(device(), {"convolve", {spoilt, random_kernel(side, side)}});
        const Box reached = grow({10, 10, 11, 11}, (side - 1) / 2.0, (side - 1) / 2.0);
        EXPECT_TRUE(matches(
            result, [&](int x, int y) { return reached.contains(x, y) ? result.at(x, y) : Color{}; }, 0));
        EXPECT_GT(result.at(10, 10)[0], 0);
    }
}

TEST_P(Primitives, OneNaNSpoilsOnlyItsNeighbourhood)
{
    const Format format{160, 120};
    const TestImage clean = random_image(10, 0, 1, format.box(), format);
    const TestImage spoilt = with_pixel(clean, 81, 59, {not_a_number, not_a_number, not_a_number, not_a_number});
    for (const auto& [name, size, reach] : {std::tuple{"gaussian", 2.0, 10}, {"gaussian", 8, 48}, {"box", 9, 9}}) {
        const TestImage expected = filter(device(), {name, {clean}, {{size}}});
        const TestImage result = filter(device(), {name, {spoilt}, {{size}}});
        const Box near = grow({81, 59, 82, 60}, reach, reach);
        EXPECT_TRUE(std::isnan(result.at(81, 59)[0]));
        EXPECT_TRUE(matches(
            result, [&](int x, int y) { return (near.contains(x, y) ? result : expected).at(x, y); }, 0));
    }
}

TEST_P(Primitives, ARegionHasTheBitsOfTheWhole)
{
    const Format format{331, 149};
    for (PrimitiveRequest request : every_algorithm(random_image(11, -1, 9, {0, 13, 290, 149}, format))) {
        const TestImage whole = filter(device(), request);
        for (const Box& region : {Box{0, 148, 1, 149}, Box{131, 67, 172, 90}, Box{283, 11, 292, 19}}) {
            request.region = region;
            EXPECT_TRUE(is_part_of(filter(device(), request), whole)) << request.name << to_string(region);
        }
    }
}

TEST_P(Primitives, EveryPixelTypeGivesWhatItsFloatsGive)
{
    for (const auto& [type, steps] :
         {std::pair{PixelType::Half, 1024}, {PixelType::Uint8, 255}, {PixelType::Uint16, 65535}}) {
        for (PrimitiveRequest request : every_algorithm(stepped_image(12, steps, {0, 0, 83, 19}, {83, 19}))) {
            if (request.images.size() > 1)
                request.images[1] = stepped_image(13, steps, request.images[1].box);
            const TestImage floats = filter(device(), request);
            request.type = type;
            EXPECT_TRUE(matches(filter(device(), request), floats, 2e-6)) << request.name << to_string(type);
        }
    }
}

TEST_P(Primitives, AnEmptyImageStaysEmpty)
{
    for (const PrimitiveRequest& request : every_algorithm(flat_image({}, {})))
        EXPECT_TRUE(filter(device(), request).box.empty()) << request.name;
    EXPECT_TRUE(filter(device(), {"convolve", {random_image(1), flat_image({}, {})}}).box.empty());
}

TEST_P(Primitives, ALineOfSixteenThousandPixelsIsRightToItsEnds)
{
    for (const Format& format : {Format{16411, 1}, Format{1, 16411}}) {
        const TestImage image = random_image(14, 0, 1, format.box(), format);
        const double x = format.width > 1 ? 1 : 0;
        EXPECT_TRUE(
            matches(filter(device(), {"gaussian", {image}, {{1}}}), exact_gaussian(image, x, 1 - x, image.box), 1e-4));
        const auto largest = [&](int i, int j) { return extreme_around(image, i, j, x > 0 ? 6 : 0, x > 0 ? 0 : 6, 1); };
        EXPECT_TRUE(matches(filter(device(), {"dilate", {image}, {{6}}}), largest, 0));
    }
}

TEST_P(Primitives, AWideImageHasNoSeams)
{
    const Format format{2711, 75};
    const auto wave = [](int x, int y) { return std::sin(x / 40.0 + y / 30.0); };
    const TestImage image = make_image(
        [&](int x, int y) {
            return Color{wave(x, y), 0, 0, 1};
        },
        {-100, -60, 2811, 135}, format);
    for (const double sigma : {2.0, 10.0}) {
        const double kept = std::exp(-sigma * sigma / 2 * (1 / 1600.0 + 1 / 900.0));
        const auto expected = [&](int x, int y) { return Color{kept * wave(x, y), 0, 0, 1}; };
        EXPECT_TRUE(matches(filter(device(), {"gaussian", {image}, {{sigma}}, format.box()}), expected, 1e-4));
    }
}

TEST_P(Primitives, EveryDeviceGivesTheBitsOfOneCpuThread)
{
    const TestImage image =
        with_pixel(random_image(15, -1, 9, {0, 5, 283, 131}, {300, 131}), 9, 9, {not_a_number, infinity, -0.0, 1e-40});
    for (const PrimitiveRequest& request : every_algorithm(image)) {
        limit_threads(1);
        const TestImage expected = filter(*shared_device(DeviceKind::Cpu), request);
        limit_threads(0);
        EXPECT_TRUE(is_part_of(filter(device(), request), expected)) << request.name;
    }
}

ON_EVERY_DEVICE(Primitives);

} // namespace
} // namespace pragmatte::test
