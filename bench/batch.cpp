// `slap` from EXR files to new ZIP EXR files, in milliseconds a frame, with the inputs in the page cache. On the CPU
// that is of a whole process. A GPU takes as long to start as to do dozens of frames, so there the clock runs from the
// first frame's start to the last file.
#include "bench/peers.h"
#include "cli/shared/timing.h"
#include "host/core/base/files.h"
#include "host/core/base/parallel.h"
#include "host/core/base/process.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"

#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <fmt/format.h>
#include <libdeflate.h>

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <sstream>

namespace pragmatte::bench {
namespace {

namespace fs = std::filesystem;
using Plates = std::array<std::string, 4>;

constexpr int chunk_height = 16;
constexpr std::size_t chunk_bytes = std::size_t{8} * frame_format.width * chunk_height;

Plates plates_in(const Bench& bench, const PlateStyle& style)
{
    Plates plates;
    for (int number = 0; number < 4; ++number)
        plates[number] = bench.plate(number, PixelType::Half, frame_format, style);
    return plates;
}

bool is_gpu(const Bench& bench)
{
    return bench.device.kind() == DeviceKind::Cuda;
}

/// The files of a run. Each frame of a plate has a name of its own, so nothing is read or computed once for all.
class Shot {
public:
    Shot(const Bench& bench, const Plates& plates) : bench_(bench), frames_(is_gpu(bench) ? 240 : 48)
    {
        for (int number = 0; number < 4; ++number)
            for (int frame = 1; frame <= frames_; ++frame)
                fs::create_symlink(plates[number], folder / fmt::format("{}.{:04}.exr", "abcd"[number], frame));
        fs::copy_file(test::source_path("bench/graphs/slap.pmat"), folder / "slap.pmat");
    }

    /// `launcher` comes before the command, and `flags` after it.
    double time(const std::vector<std::string>& flags = {}, std::vector<std::string> launcher = {}) const
    {
        std::vector<std::string> command = std::move(launcher);
        std::ranges::copy(bench_.render_command(folder / "slap.pmat"), std::back_inserter(command));
        command.insert(command.end(), flags.begin(), flags.end());
        // The first run fills the kernel cache.
        process_milliseconds(command);
        fs::remove_all(folder / "out");
        command.insert(command.end(), {"-F", fmt::format("1-{}", frames_), "--stats", folder / "stats.json"});
        const double whole = process_milliseconds(command);
        if (!is_gpu(bench_))
            return whole / frames_;
        const Value stats = parse_json(read_file(folder / "stats.json"), "stats.json");
        const auto number = [&](const char* key) { return *stats.find(key)->number(); };
        require(number("decoded_on_cpu") == 0, "the GPU decodes every plate");
        return 1000 * number("seconds") / frames_;
    }

    double time_blender(const std::string& python) const
    {
        return process_milliseconds({python, test::source_path("bench/peers/with_blender.py"), folder.path(),
                                     std::to_string(frames_), std::to_string(thread_count())}) /
               frames_;
    }

    std::string last_output(std::string_view subfolder = "out") const
    {
        return folder / fmt::format("{}/slap.{:04}.exr", subfolder, frames_);
    }

    const test::ScratchFolder folder;

private:
    const Bench& bench_;
    int frames_;
};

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
            require(std::abs(own[index][c] - other[index][c]) <= 3e-3, "batch equals its peer's result");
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
    const Plates plates = plates_in(bench, {});
    const Shot shot(bench, plates);
    const double ours = shot.time();

    const std::string output = shot.last_output();
    std::vector<Rival> rivals{{"libdeflate alone", libdeflate_floor(plates, output)}};
    if (find_program("oiiotool")) {
        const std::string peers = shot.folder / "peer.exr";
        rivals.push_back(
            {"oiiotool", median_of_runs([&] { return process_milliseconds(peer_command(plates, peers)); }, 3)});
        check(output, peers, plates);
        fmt::print("(batch: a file is {:.3f} times the size of oiiotool's)\n",
                   double(fs::file_size(output)) / double(fs::file_size(peers)));
    } else {
        rivals.push_back({.name = "oiiotool", .missing = "not on the PATH"});
    }
    if (const auto blender = find_blender(); blender && !is_gpu(bench)) {
        rivals.push_back({"Blender", shot.time_blender(*blender)});
        check(output, shot.last_output("blender"), plates);
    } else if (!is_gpu(bench)) {
        rivals.push_back({.name = "Blender", .missing = "./run bench installs it"});
    }
    report(bench, "batch, a frame", ours, rivals);
}

/// The first two of the processors that this program may use, as `taskset` takes them.
std::string two_processors()
{
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    std::vector<int> numbers;
    for (int number = 0; number < CPU_SETSIZE && numbers.size() < 2; ++number)
        if (CPU_ISSET(number, &allowed))
            numbers.push_back(number);
    return fmt::format("{}", fmt::join(numbers, ","));
}

/// The tests check that these compressions are read right.
void run_variants(const Bench& bench)
{
    const std::pair<std::string, PlateStyle> variants[] = {
        {"ZIP", {}}, {"with noise", {.noise = 0.004F}}, {"ZIPS", {"zips"}}, {"PIZ in", {"piz"}}, {"DWAA in", {"dwaa"}}};
    for (const auto& [name, style] : variants) {
        const Shot shot(bench, plates_in(bench, style));
        const std::vector<std::string> flags{"--set", style.compression == "zips" ? "out.compression=zips"
                                                                                  : "out.compression=zip"};
        report(bench, "batch, " + name, shot.time(flags), {});
        if (is_gpu(bench) && style.compression.starts_with("zip"))
            report(bench, "batch, " + name + ", two cores", shot.time(flags, {"taskset", "-c", two_processors()}), {});
    }
}

const bool registered = register_workload("batch", run) && register_workload("batch-variants", run_variants);

} // namespace
} // namespace pragmatte::bench
