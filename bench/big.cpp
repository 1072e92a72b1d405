// Comps of hundreds of nodes with keyed switches and merges, on tiny plates: the wait for the compiler, and the host's
// time for a frame.
#include "bench/harness.h"
#include "cli/shared/timing.h"
#include "cuda/devices.h"
#include "host/batch/batch.h"
#include "host/graph/graph_file.h"
#include "host/viewer/view.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"
#include "tests/support/scoped_variable.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace pragmatte::bench {
namespace {

constexpr Format plate_format{64, 36};

/// The graph lies in the folder, beside the two sequences that it reads.
Graph big_graph(const test::ScratchFolder& folder, const std::string& name)
{
    for (int frame = 1; frame <= 8; ++frame)
        for (const char plate : {'p', 'q'})
            test::save_image(folder / fmt::format("{}.{:04}.exr", plate, frame),
                             test::random_image(plate + 2 * frame, 0, 1, plate_format.box(), plate_format), "half");
    Graph graph = load_graph(test::source_path("bench/graphs/" + name));
    graph.file = folder / name;
    return graph;
}

/// A device that has compiled nothing, with an empty kernel cache.
struct ColdDevice {
    explicit ColdDevice(const Bench& bench)
        : device(open_device(bench.device.kind() == DeviceKind::Cpu ? "cpu" : "cuda"))
    {
    }

    test::ScratchFolder cache;
    test::ScopedVariable variable{"PRAGMATTE_CACHE", cache.path()};
    std::unique_ptr<Device> device;
};

void time_first_picture(const Bench& bench, const Graph& graph)
{
    const ColdDevice cold(bench);
    Renderer editor(*cold.device);
    const auto view = [&](Renderer& renderer, Fusion fusion) {
        Raster pixels = render_view(graph, bench.library, renderer, {.node = "out"}, {.fusion = fusion}).pixels;
        pixels.buffer->on_host(Access::Read);
        return pixels;
    };
    Raster first;
    const double milliseconds = wall_milliseconds([&] { first = view(editor, Fusion::WhenCompiled); });
    Renderer witness(*cold.device);
    const Raster fused = view(witness, Fusion::Full);
    const auto near = [](float a, float b) { return std::abs(a - b) <= 1.5F / 255; };
    for (int y = fused.box.y; y < fused.box.t; y += 3)
        for (int x = fused.box.x; x < fused.box.r; x += 3)
            require(std::ranges::equal(first.at(x, y), fused.at(x, y), near), "the first picture is the fused one");
    report(bench, "big_300, the editor's first picture", milliseconds, {});
}

void time_first_frame(const Bench& bench, const Graph& graph)
{
    const ColdDevice cold(bench);
    Renderer renderer(*cold.device);
    const double milliseconds = wall_milliseconds([&] {
        require(render_batch(graph, bench.library, renderer, {.frames = {1}}).rendered == 1, "the frame is rendered");
    });
    report(bench, fmt::format("big_300, a frame, {} compiles", cold.device->counters().kernels_compiled), milliseconds,
           {});
}

void time_frames(const Bench& bench, const Graph& graph)
{
    const ColdDevice cold(bench);
    Renderer renderer(*cold.device);
    std::optional<std::int64_t> compiled_by_first;
    const auto note = [&](const FrameReport&) {
        compiled_by_first = compiled_by_first.value_or(cold.device->counters().kernels_compiled);
    };
    const int frames = render_batch(graph, bench.library, renderer, {.report = note}).rendered;
    require(frames == 48, "all frames are rendered");
    const std::int64_t late = cold.device->counters().kernels_compiled - compiled_by_first.value_or(0);

    const auto render = [&] {
        renderer.clear_cache();
        return wall_milliseconds([&] { render_batch(graph, bench.library, renderer, {}); });
    };
    report(bench, fmt::format("big_1000, a frame, {} late compiles", late), median_of_runs(render, 5) / frames, {});
}

void run(const Bench& bench)
{
    const test::ScratchFolder folder;
    const Graph graph = big_graph(folder, "big_300.pmat");
    time_first_picture(bench, graph);
    time_first_frame(bench, graph);
    time_frames(bench, big_graph(folder, "big_1000.pmat"));
}

const bool registered = register_workload("big", run);

} // namespace
} // namespace pragmatte::bench
