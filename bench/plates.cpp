#include "bench/harness.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/base/parallel.h"
#include "tests/support/files.h"

#include <OpenImageIO/imageio.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <random>

namespace pragmatte::bench {
namespace {

using Color = std::array<float, 4>;

struct Photograph {
    int width = 0;
    int height = 0;
    std::vector<Color> pixels;

    /// Bilinear, with both coordinates from 0 to 1.
    Color sample(float u, float v) const
    {
        const float x = u * float(width - 1);
        const float y = v * float(height - 1);
        const Color* row = &pixels[std::size_t(y) * width + std::size_t(x)];
        const float across = x - std::floor(x);
        Color color{};
        for (int c = 0; c < 4; ++c)
            color[c] = std::lerp(std::lerp(row[0][c], row[1][c], across),
                                 std::lerp(row[width][c], row[width + 1][c], across), y - std::floor(y));
        return color;
    }
};

Photograph read_photograph(int number)
{
    constexpr const char* names[] = {"Desk.exr", "CandleGlass.exr", "Rec709.exr", "greenscreen.png"};
    const std::string path = test::data_path(fmt::format("plates/{}", names[number]));
    const auto input = OIIO::ImageInput::open(path);
    if (!input)
        throw Error(OIIO::geterror());
    const OIIO::ImageSpec& spec = input->spec();
    Photograph photograph{spec.width, spec.height, std::vector(spec.image_pixels(), Color{0, 0, 0, 1})};
    if (!input->read_image(0, 0, 0, spec.nchannels, OIIO::TypeFloat, photograph.pixels.data(), sizeof(Color)))
        throw Error(input->geterror());
    return photograph;
}

/// Smooth blotches of colour, for when there are no photographs.
Photograph invent_photograph(int number)
{
    fmt::print("(no photographs in {}: plate {} is generated)\n", test::data_path("plates"), number);
    std::mt19937 random(number);
    std::uniform_real_distribution<float> level;
    Photograph photograph{96, 54, std::vector<Color>(96 * 54)};
    for (Color& pixel : photograph.pixels)
        pixel = {level(random), level(random), level(random), 1};
    return photograph;
}

/// Enlarged, with grain. Plate 2 gets a soft oval matte; plate 1 has a real one.
std::vector<Color> develop(const Photograph& photograph, int number, const Format& format, const PlateStyle& style)
{
    const int width = format.width;
    std::vector<Color> pixels(format.box().area());
    parallel_for(format.height, [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) {
            std::minstd_rand random(y * 7919 + number + 1);
            std::uniform_real_distribution<float> grain(1 - style.grain, 1 + style.grain);
            std::normal_distribution<float> noise;
            for (int x = 0; x < width; ++x) {
                const float u = float(x) / float(width);
                const float v = float(y) / float(format.height);
                const float matte = number == 2 ? std::clamp(2 - 5 * std::hypot(u - 0.6F, v - 0.5F), 0.0F, 1.0F) : 1;
                Color& pixel = pixels[y * width + x] = photograph.sample(u, v);
                for (int c = 0; c < 4; ++c)
                    pixel[c] *= matte * (c < 3 ? grain(random) : 1);
                for (int c = 0; c < 3 && style.noise > 0; ++c)
                    pixel[c] += style.noise * noise(random);
            }
        }
    });
    return pixels;
}

} // namespace

std::string Bench::plate(int number, PixelType type, const Format& format, const PlateStyle& style) const
{
    std::string path = fmt::format("{}/plate-{}-{}-{}x{}-{}-{}-{}.exr", folder, number, to_string(type), format.width,
                                   format.height, style.compression, style.grain, style.noise);
    if (std::filesystem::exists(path))
        return path;
    const auto pixels =
        develop(test::has_data() ? read_photograph(number) : invent_photograph(number), number, format, style);
    OIIO::ImageSpec spec(format.width, format.height, 4, type == PixelType::Half ? OIIO::TypeHalf : OIIO::TypeFloat);
    spec.attribute("compression", style.compression);
    AtomicFile file(path);
    const auto output = OIIO::ImageOutput::create(path);
    if (!output->open(file.temporary_path(), spec) || !output->write_image(OIIO::TypeFloat, pixels.data()) ||
        !output->close())
        throw Error(output->geterror());
    file.commit();
    return path;
}

} // namespace pragmatte::bench
