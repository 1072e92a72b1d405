// Statistics and a histogram of 256 bins, for each channel of a float frame.
#include "host/tools/measure/measure.h"

#include "bench/harness.h"
#include "cli/shared/timing.h"
#include "host/core/base/parallel.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/engine/evaluate/primitive.h"

#include <OpenImageIO/imagebufalgo.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::bench {
namespace {

namespace algo = OIIO::ImageBufAlgo;

struct PeerResult {
    algo::PixelStats statistics;
    std::array<std::vector<OIIO::imagesize_t>, 4> histograms;
};

PeerResult run_peer(const OIIO::ImageBuf& plate)
{
    PeerResult result{algo::computePixelStats(plate), {}};
    for (int c = 0; c < 4; ++c)
        result.histograms[c] = algo::histogram(plate, c, 256, 0, 1);
    return result;
}

void check(const std::vector<ChannelMeasurement>& channels, const PeerResult& peer)
{
    require(channels.size() == 4, "the plate has four channels");
    for (int c = 0; c < 4; ++c) {
        const ChannelMeasurement& ours = channels[c];
        require(ours.min == peer.statistics.min[c] && ours.max == peer.statistics.max[c] &&
                    std::abs(ours.mean - peer.statistics.avg[c]) <= 1e-6 * std::abs(ours.mean),
                "the statistics equal ImageBufAlgo's");
        require(std::ranges::equal(ours.histogram, peer.histograms[c]), "the histograms equal ImageBufAlgo's");
    }
}

void run(const Bench& bench)
{
    const std::string file = bench.plate(0, PixelType::Float);
    OIIO::attribute("threads", thread_count());
    OIIO::ImageBuf plate(file);
    plate.read(0, 0, true, OIIO::TypeFloat);

    Graph graph;
    graph.nodes["plate"] = {.op = "read", .params = Value::Object{{"file", file}}};
    Evaluator evaluator(graph, bench.library);
    const Picture& picture = evaluator.picture("plate", 1);
    const Measurement measurement(evaluator.stages(), "plate", picture);
    const ImageOperand image{picture.channel("R").stage, picture.box, picture.format};
    const RenderTarget statistics{find_primitive("statistics")(evaluator.stages(), {.node = file, .images = {image}})};
    const std::span targets(measurement.targets());
    Renderer renderer(bench.device);
    check(measurement.read(renderer.render(evaluator.stages(), targets, {.keep = Keep::Sources})), run_peer(plate));

    const auto time = [&](std::span<const RenderTarget> chosen) {
        return median_of_runs(
            [&] { return total_milliseconds(time_kernels(renderer, evaluator.stages(), chosen, Fusion::Full)); });
    };
    const Rival read{"one read", bench.copy_floor(plate.spec().image_bytes(), 0)};
    const double peer = median_of_runs([&] { return wall_milliseconds([&] { run_peer(plate); }); }, 3);
    report(bench, "measure", time(targets), {read, {"ImageBufAlgo on the CPU", peer}});
    report(bench, "measure, statistics alone", time({&statistics, 1}), {read});
}

const bool registered = register_workload("measure", run);

} // namespace
} // namespace pragmatte::bench
