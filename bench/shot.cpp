// A comp of sixty nodes: key, despill, erode, two transforms, light wrap, glow, grain and twelve merges.
#include "bench/harness.h"
#include "cli/shared/drag_timer.h"
#include "cli/shared/timing.h"

#include <cmath>

namespace pragmatte::bench {
namespace {

void check(const Raster& fused, const Raster& unfused)
{
    for (int y = 0; y < frame_format.height; y += 7)
        for (int x = y % 13; x < frame_format.width; x += 13)
            for (int c = 0; c < 4; ++c) {
                const float expected = unfused.at(x, y)[c];
                require(std::abs(fused.at(x, y)[c] - expected) <= 2e-3F * expected + 1e-4F, "shot is the same unfused");
            }
}

void run(const Bench& bench)
{
    const Graph graph = shot_graph(bench);
    Job fused(bench, graph, "safe", PixelType::Half);
    Job unfused(bench, graph, "safe", PixelType::Half, Fusion::None);
    check(fused.run(), unfused.run());
    report(bench, "shot", fused.time(), {{"--no-fuse", unfused.time()}});

    Renderer renderer(bench.device);
    for (const std::string grade : {"early", "last"}) {
        DragTimer drag(graph, bench.library, renderer, {.node = "out"}, grade + ".gamma", Fusion::Full);
        report(bench, "shot, drag on the " + grade + " grade", median_of_runs([&] { return drag.step(); }), {});
    }
}

const bool registered = register_workload("shot", run);

} // namespace
} // namespace pragmatte::bench
