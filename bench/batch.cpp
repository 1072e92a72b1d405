// `slap` from ZIP EXR files to ZIP EXR files, as a whole process, in milliseconds a frame.
#include "bench/harness.h"
#include "cli/shared/timing.h"
#include "host/core/base/parallel.h"
#include "host/core/base/process.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"

#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <sstream>

namespace pragmatte::bench {
namespace {

namespace fs = std::filesystem;
using Plates = std::array<std::string, 4>;

constexpr int frames = 48;
constexpr int chunk_height = 16;
constexpr std::size_t chunk_bytes = std::size_t{8} * frame_format.width * chunk_height;

/// Each frame is a file of its own name, so nothing is read or computed once for all.
std::vector<std::string> render_command(const Bench& bench, const Plates& plates, const std::string& folder)
{
    std::vector<std::string> command = bench.render_command(test::source_path("bench/graphs/slap.pmat"));
    command.insert(command.end(), {"--set", fmt::format("out.file={}/out.#.exr", folder)});
    for (int number = 0; number < 4; ++number) {
        for (int frame = 1; frame <= frames; ++frame)
            fs::create_symlink(fs::absolute(plates[number]), fmt::format("{}/{}.{}.exr", folder, number, frame));
        command.insert(command.end(), {"--set", fmt::format("{}.file={}/{}.#.exr", "abcd"[number], folder, number)});
    }
    return command;
}

std::vector<std::string> peer_command(const Plates& plates, const std::string& output)
{
    const auto grade = [](double multiply, double gamma) {
        return fmt::format("--mulc {0},{0},{0},1 --addc 0.01,0.01,0.01,0 --clamp:min=0 --powc {1},{1},{1},1 ", multiply,
                           1 / gamma);
    };
    const auto layer = [&](double multiply, double gamma) {
        return "--unpremult " + grade(multiply, gamma) + "--saturate 0.7 --premult --swap --over";
    };
    std::vector<std::string> command{"oiiotool", "--threads", std::to_string(thread_count())};
    const std::string steps[] = {grade(1.1, 1.2), layer(0.9, 0.8), layer(1.3, 1.1),
                                 "--mulc 0.3,0.3,0.3,0 --add " + grade(1.05, 0.95) +
                                     "--clamp:min=0:max=64 -d half --compression zip -o"};
    for (int number = 0; number < 4; ++number) {
        command.push_back(plates[number]);
        std::istringstream words(steps[number]);
        for (std::string word; words >> word;)
            command.push_back(word);
    }
    command.push_back(output);
    return command;
}

/// Above white a grade goes on straight. The peer spares itself that, so only dimmer pixels are compared.
void check(const std::string& ours, const std::string& peers, const Plates& plates)
{
    std::vector<bool> dim(frame_format.box().area(), true);
    for (const std::string& plate : plates) {
        const std::vector<test::Color> pixels = test::load_image(plate).image.pixels;
        for (std::size_t index = 0; index < pixels.size(); ++index) {
            const auto [red, green, blue, alpha] = pixels[index];
            dim[index] = dim[index] && std::max({red, green, blue}) < 0.65 * (alpha == 0 ? 1 : alpha);
        }
    }
    const std::vector<test::Color> own = test::load_image(ours).image.pixels;
    const std::vector<test::Color> other = test::load_image(peers).image.pixels;
    std::size_t compared = 0;
    for (std::size_t index = 0; index < own.size(); ++index)
        for (int c = 0; c < 4 && dim[index] && (c == 3 || own[index][c] < 0.99); ++c, ++compared)
            require(std::abs(own[index][c] - other[index][c]) <= 3e-3, "batch equals oiiotool's result");
    require(compared > own.size(), "enough of the picture is below white to compare");
}

std::vector<std::string> chunks_of(const std::string& path)
{
    Imf::InputFile file(path.c_str());
    std::vector<std::string> chunks;
    for (int y = 0; y < frame_format.height; y += chunk_height) {
        const char* bytes = nullptr;
        int size = 0;
        file.rawPixelData(y, bytes, size);
        chunks.emplace_back(bytes, size);
    }
    return chunks;
}

void inflate(const std::string& chunk, std::string& raw)
{
    thread_local const std::shared_ptr<libdeflate_decompressor> inflater(libdeflate_alloc_decompressor(),
                                                                         libdeflate_free_decompressor);
    raw.resize(chunk_bytes);
    require(libdeflate_zlib_decompress(inflater.get(), chunk.data(), chunk.size(), raw.data(), raw.size(), nullptr) ==
                LIBDEFLATE_SUCCESS,
            "every chunk inflates");
}

void deflate(const std::string& raw, std::string& chunk)
{
    thread_local const std::shared_ptr<libdeflate_compressor> deflater(libdeflate_alloc_compressor(4),
                                                                       libdeflate_free_compressor);
    chunk.resize(chunk_bytes);
    require(libdeflate_zlib_compress(deflater.get(), raw.data(), raw.size(), chunk.data(), chunk.size()) > 0,
            "every chunk deflates");
}

/// One frame's inflating and deflating alone, from memory, on all threads.
double libdeflate_floor(const Plates& plates, const std::string& output)
{
    std::vector<std::vector<std::string>> inputs;
    for (const std::string& plate : plates)
        inputs.push_back(chunks_of(plate));
    std::vector<std::string> results;
    for (const std::string& chunk : chunks_of(output))
        inflate(chunk, results.emplace_back());
    const auto some_chunks = [&](std::size_t begin, std::size_t end) {
        thread_local std::string scratch;
        for (std::size_t index = begin; index < end; ++index) {
            for (const std::vector<std::string>& chunks : inputs)
                inflate(chunks[index], scratch);
            deflate(results[index], scratch);
        }
    };
    return median_of_runs([&] { return wall_milliseconds([&] { parallel_for(results.size(), some_chunks); }); }, 5);
}

void run(const Bench& bench)
{
    Plates plates;
    for (int number = 0; number < 4; ++number)
        plates[number] = bench.plate(number, PixelType::Half);
    const test::ScratchFolder folder;
    std::vector<std::string> command = render_command(bench, plates, folder.path());
    // The first run fills the kernel cache.
    process_milliseconds(command);
    command.insert(command.end(), {"-F", fmt::format("1-{}", frames)});
    const double ours = process_milliseconds(command) / frames;

    const std::string output = folder / fmt::format("out.{}.exr", frames);
    std::vector<Rival> rivals{{"libdeflate alone", libdeflate_floor(plates, output)}};
    if (find_program("oiiotool")) {
        const std::string peers = folder / "peer.exr";
        rivals.push_back(
            {"oiiotool", median_of_runs([&] { return process_milliseconds(peer_command(plates, peers)); }, 3)});
        check(output, peers, plates);
        fmt::print("(batch: a file is {:.3f} times the size of oiiotool's)\n",
                   double(fs::file_size(output)) / double(fs::file_size(peers)));
    } else {
        rivals.push_back({.name = "oiiotool", .missing = "not on the PATH"});
    }
    report(bench, "batch, a frame", ours, rivals);
}

const bool registered = register_workload("batch", run);

} // namespace
} // namespace pragmatte::bench
