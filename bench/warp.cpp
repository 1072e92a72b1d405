// One transform of a float plate: turned by 12 degrees and enlarged by 8%, with the Keys filter.
#include "bench/peers.h"
#include "host/graph/graph_file.h"

#include <cmath>
#include <numbers>

namespace pragmatte::bench {
namespace {

double keys_weight(double offset)
{
    const double x = std::abs(offset);
    return x < 1 ? 1.5 * x * x * x - 2.5 * x * x + 1 : x < 2 ? -0.5 * x * x * x + 2.5 * x * x - 4 * x + 2 : 0;
}

double expected_at(const Raster& plate, int x, int y, int channel)
{
    const double cosine = std::cos(12 * std::numbers::pi / 180) / 1.08;
    const double sine = std::sin(12 * std::numbers::pi / 180) / 1.08;
    const double u = 1920 + cosine * (x + 0.5 - 1920) + sine * (y + 0.5 - 1080) - 0.5;
    const double v = 1080 - sine * (x + 0.5 - 1920) + cosine * (y + 0.5 - 1080) - 0.5;
    double sum = 0;
    for (int j = static_cast<int>(std::floor(v)) - 1; j < v + 2; ++j)
        for (int i = static_cast<int>(std::floor(u)) - 1; i < u + 2; ++i)
            sum += plate.at(i, j)[channel] * keys_weight(i - u) * keys_weight(j - v);
    return sum;
}

void run(const Bench& bench)
{
    Graph graph = parse_graph(R"({"pragmatte": 1, "nodes": {
        "plate": {"op": "read"},
        "warp": {"op": "transform", "inputs": ["plate"],
                 "params": {"rotate": 12, "scale": 1.08, "center": [1920, 1080], "filter": "keys"}},
        "shrink": {"op": "transform", "inputs": ["plate"],
                   "params": {"rotate": 12, "scale": 0.9, "center": [1920, 1080], "filter": "keys"}}}})");
    graph.nodes.at("plate").params.set("file", bench.plate(0, PixelType::Float));
    const Raster plate = Job(bench, graph, "plate", PixelType::Float).run();
    Job job(bench, graph, "warp", PixelType::Float);
    const Raster result = job.run();
    for (int y = 0; y < frame_format.height; y += 23)
        for (int x = y % 31; x < frame_format.width; x += 31)
            for (int channel = 0; channel < 4; ++channel) {
                // A float holds a position in this frame to 1/4000 of a pixel.
                const double expected = expected_at(plate, x, y, channel);
                require(std::abs(result.at(x, y)[channel] - expected) <= 2e-3 * (1 + std::abs(expected)),
                        "warp equals its formula");
            }

    const Rival copy{"copy", bench.copy_floor(plate.bytes(), result.bytes())};
    const auto rivals = with_peers(bench, {copy}, {"warp", {{"rotate", 12}, {"scale", 1.08}}, {plate}, result, 5e-3});
    report(bench, "warp", job.time(), rivals);
    report(bench, "warp, shrinking to 0.9", Job(bench, graph, "shrink", PixelType::Float).time(), {copy});
}

const bool registered = register_workload("warp", run);

} // namespace
} // namespace pragmatte::bench
