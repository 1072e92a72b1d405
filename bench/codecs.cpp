// The EXR codecs alone: the sizes of their files, and how long one file takes on the GPU and on the CPU.
#include "bench/harness.h"
#include "host/io/image_writer.h"
#include "tests/support/files.h"

#include <Imath/half.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>

namespace pragmatte::bench {
namespace {

using Color = std::array<float, 4>;

Raster raster_of(const Bench& bench, const Format& format)
{
    return Raster::allocate(bench.device.queue(), format.box(), PixelType::Half);
}

/// A plate's channels are A, B, G and R.
void read(const ImageFile& file, const Raster& raster, Queue* gpu = nullptr)
{
    const PixelRequest request{(gpu ? block_on_device : block_on_host)(raster, Access::Overwrite), {3, 2, 1, 0}};
    if (gpu)
        require(file.read_on_gpu(*gpu, {.requests{&request, 1}}), "the GPU decodes the plate");
    else
        file.read({.requests{&request, 1}});
}

Raster plate_pixels(const Bench& bench, const Format& format, const PlateStyle& style)
{
    Raster raster = raster_of(bench, format);
    read(*open_image(bench.plate(0, PixelType::Half, format, style)), raster);
    return raster;
}

Raster drawn(const Bench& bench, Color (*shade)(float x, float y))
{
    Raster raster = raster_of(bench, frame_format);
    auto* halves = reinterpret_cast<std::uint16_t*>(raster.buffer->on_host(Access::Overwrite));
    for (int y = 0; y < frame_format.height; ++y)
        for (int x = 0; x < frame_format.width; ++x)
            for (const float value : shade(float(x), float(y)))
                *halves++ = imath_float_to_half(value);
    return raster;
}

/// Lit balls without noise, on black.
Color cg(float x, float y)
{
    constexpr float spacing = 900;
    const float column = std::floor(x / spacing);
    const float radius = 250 + 40 * column;
    const float across = (std::fmod(x, spacing) - spacing / 2) / radius;
    const float up = (std::fmod(y + 130 * column, spacing) - spacing / 2) / radius;
    const float alpha = std::clamp((1 - std::hypot(across, up)) * radius, 0.0F, 1.0F);
    const float depth = std::sqrt(std::max(1 - across * across - up * up, 0.0F));
    const float light = alpha * (0.05F + std::max(0.4F * across + 0.5F * up + 0.77F * depth, 0.0F));
    return {0.8F * light, (0.2F + 0.15F * column) * light, 0.3F * light, alpha};
}

/// A wavy shape with a soft edge, in all four channels.
Color matte(float x, float y)
{
    const float edge = 800 + 90 * std::sin(7 * std::atan2(y - 1080, x - 1920));
    const float alpha = std::clamp((edge - std::hypot(x - 1920, y - 1080)) / 40, 0.0F, 1.0F);
    return {alpha, alpha, alpha, alpha};
}

/// From the pixels where they are to a file, whose size it returns.
double write(const std::string& path, const Raster& raster, const std::string& zip_level, Queue* gpu = nullptr)
{
    OutputSpec spec{path, file_layout(path, {.zip_level = zip_level}, true), {raster.box.r, raster.box.t}, raster.box};
    for (int component = 0; component < 4; ++component)
        spec.channels.push_back({std::string(1, "RGBA"[component]), PixelType::Half, 0, component});
    ImageWriter writer(spec);
    const std::array blocks{(gpu ? block_on_device : block_on_host)(raster, Access::Read)};
    if (const auto encoder = gpu ? gpu_encoder(spec) : std::nullopt) {
        const auto bytes = encoder->encode(*gpu, blocks, raster.box);
        writer.write_encoded({bytes->on_host(Access::Read), bytes->size()}, raster.box);
    } else {
        require(!gpu, "the GPU encodes the plate");
        writer.write(blocks, raster.box);
    }
    writer.commit();
    return double(std::filesystem::file_size(path));
}

void run_sizes(const Bench& bench)
{
    const test::ScratchFolder folder;
    const std::string path = folder / "picture.exr";
    const std::pair<const char*, Raster> pictures[] = {{"grainy", plate_pixels(bench, frame_format, {})},
                                                       {"smooth", plate_pixels(bench, frame_format, {.grain = 0})},
                                                       {"CG", drawn(bench, cg)},
                                                       {"matte", drawn(bench, matte)}};
    for (const auto& [name, raster] : pictures) {
        const double small = write(path, raster, "small");
        fmt::print("file size, {:<25}{:10.3f} MB by libdeflate 4 | CPU {:.3f}×", name, small / 1e6,
                   write(path, raster, "fast") / small);
        if (bench.device.kind() == DeviceKind::Cuda)
            fmt::print(" | GPU {:.3f}×", write(path, raster, "fast", &bench.device.queue()) / small);
        fmt::print("\n");
    }
}

/// Between a file and the GPU's memory. It shows where host/io/codecs/exr_gpu/policy.cpp should draw its line.
void time_one_size(const Bench& bench, const Format& format)
{
    Queue& gpu = bench.device.queue();
    const Raster raster = raster_of(bench, format);
    for (const char* compression : {"zip", "zips", "piz", "dwaa", "dwab"}) {
        const test::ScratchFolder folder;
        // A file that was opened before has had its path chosen.
        std::filesystem::create_symlink(bench.plate(0, PixelType::Half, format, {compression}), folder / "plate.exr");
        const auto file = open_image(folder / "plate.exr");
        const double on_cpu = bench.time([&] {
            read(*file, raster);
            raster.buffer->on_device(Access::Read);
        });
        report(bench, fmt::format("read {}, {} × {}", compression, format.width, format.height),
               bench.time([&] { read(*file, raster, &gpu); }), {{"the CPU", on_cpu}});
    }
    const test::ScratchFolder folder;
    const auto time_write = [&](Queue* queue) {
        return bench.time([&] {
            raster.buffer->on_device(Access::Modify);
            write(folder / "out.exr", raster, "fast", queue);
            std::filesystem::remove(folder / "out.exr");
        });
    };
    report(bench, fmt::format("write zip, {} × {}", format.width, format.height), time_write(&gpu),
           {{"the CPU", time_write(nullptr)}});
}

void run_times(const Bench& bench)
{
    if (bench.device.kind() != DeviceKind::Cuda)
        return;
    setenv("PRAGMATTE_EXR", "gpu", 1);
    for (const Format& format : {Format{240, 135}, Format{480, 270}, Format{960, 540}, hd_format, frame_format})
        time_one_size(bench, format);
    unsetenv("PRAGMATTE_EXR");
}

const bool registered = register_workload("file-sizes", run_sizes) && register_workload("codecs", run_times);

} // namespace
} // namespace pragmatte::bench
