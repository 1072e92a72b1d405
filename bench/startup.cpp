// How long the first picture takes: from a cold process, and after a change of wiring.
#include "bench/harness.h"
#include "cli/shared/timing.h"
#include "host/core/base/parallel.h"
#include "host/graph/graph_file.h"
#include "host/viewer/view.h"
#include "tests/support/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::bench {
namespace {

/// Whether two pictures agree, to `part` of a value and `least` besides.
bool are_alike(const Raster& one, const Raster& other, double part, double least)
{
    if (one.box != other.box)
        return false;
    for (int y = 0; y < one.box.height(); y += 7) {
        for (int x = y % 13; x < one.box.width(); x += 13) {
            const auto near = [&](float a, float b) { return std::abs(a - b) <= part * std::abs(a) + least; };
            if (!std::ranges::equal(one.at(one.box.x + x, one.box.y + y), other.at(one.box.x + x, one.box.y + y), near))
                return false;
        }
    }
    return true;
}

/// The run that warms up fills the kernel cache.
void time_process(const Bench& bench)
{
    const test::ScratchFolder folder;
    Graph graph = slap_graph(bench, hd_format);
    graph.nodes.at("out").params.set("file", folder / "out.exr");
    const std::string file = folder.write("slap.pmat", to_text(graph, bench.library));
    const double milliseconds = median_of_runs([&] { return process_milliseconds(bench.render_command(file)); }, 5);

    graph.nodes["written"] = {.op = "read", .params = Value::Object{{"file", folder / "out.exr"}}};
    require(are_alike(Job(bench, graph, "safe", PixelType::Half).run(),
                      Job(bench, graph, "written", PixelType::Half).run(), 1e-3, 1e-6),
            "the file holds the picture");
    const double idle = median_of_runs(
        [] {
            return process_milliseconds({test::program_path("pragmatte"), "--version"});
        },
        5);
    report(bench, "startup, one HD frame of slap", milliseconds, {{"--version", idle}});
}

Graph bypassing(Graph graph, const std::string& node)
{
    const std::string source = graph.nodes.at(node).inputs.front();
    for (auto& entry : graph.nodes)
        std::ranges::replace(entry.second.inputs, node, source);
    return graph;
}

/// As in an editor that has been showing the graph. Each wiring is new to this process, so its fused kernel is not
/// there.
void time_rewiring(const Bench& bench)
{
    const Graph graph = slap_graph(bench);
    const auto view = [&](const Graph& wiring, Renderer& renderer, Fusion fusion) {
        const RenderOptions options{.fusion = fusion, .whole_sources = true};
        Raster pixels = render_view(wiring, bench.library, renderer, {.node = "out"}, options).pixels;
        pixels.buffer->on_host(Access::Read);
        return pixels;
    };
    Renderer editor(bench.device);
    Renderer witness(bench.device);
    view(graph, witness, Fusion::None);
    view(graph, editor, Fusion::Full);

    std::vector<double> times;
    for (const char* node : {"b_grade", "b_saturation", "b_over", "c_grade", "c_saturation", "flare", "look"}) {
        const Graph wiring = bypassing(graph, node);
        Raster shown;
        times.push_back(wall_milliseconds([&] { shown = view(wiring, editor, Fusion::WhenCompiled); }));
        // This also waits for the compiler, as the pause before an artist's next change would.
        require(are_alike(shown, view(wiring, witness, Fusion::Full), 0, 1.5 / 255),
                "the first picture is the fused one");
    }
    std::ranges::sort(times);
    report(bench, "startup, rewiring to the viewer", times[times.size() / 2], {{"the slowest", times.back()}});
}

void run(const Bench& bench)
{
    time_process(bench);
    time_rewiring(bench);
}

const bool registered = register_workload("startup", run);

} // namespace
} // namespace pragmatte::bench
