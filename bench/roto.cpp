// 200 keyed shapes of twelve points, each point with its own feather, scattered over the frame.
#include "bench/harness.h"
#include "host/nodes/roto/edit.h"
#include "host/viewer/view.h"

#include <cmath>
#include <numbers>
#include <random>

namespace pragmatte::bench {
namespace {

Value::Array scattered_shapes()
{
    std::mt19937 random(1);
    const auto between = [&](double low, double high) {
        return std::lerp(low, high, static_cast<double>(random()) / std::mt19937::max());
    };
    Value::Array shapes;
    for (int number = 0; number < 200; ++number) {
        const Point center{between(0, frame_format.width), between(0, frame_format.height)};
        const double size = between(60, 240);
        Shape shape{.name = "blob" + std::to_string(number), .keys = {}, .keyed = true};
        for (const double frame : {0, 1000}) {
            Outline outline;
            PointSet all;
            for (std::size_t i = 0; i < 12; ++i) {
                const Matrix turn = Matrix::rotation(30.0 * static_cast<double>(i));
                outline.push_back({.position = center + turn({size * between(0.7, 1), 0}), .feather = between(5, 40)});
                all.insert(i);
            }
            shape.keys.push_back({frame, smoothed(outline, all), Interpolation::Linear});
        }
        if (number % 5 == 4)
            shape.properties.set("blend", "subtract");
        shapes.push_back(to_value(shape));
    }
    return shapes;
}

Graph graph_of(const Value& shapes)
{
    Graph graph;
    graph.project.set("format", Value::Array{frame_format.width, frame_format.height});
    graph.nodes["roto"].op = "roto";
    graph.nodes["roto"].params.set("shapes", shapes);
    return graph;
}

/// A feather that falls in a straight line adds half its width to a circle's radius, and a little more.
void check(const Bench& bench)
{
    const Graph graph = graph_of(parse_json(R"([{"ellipse": [100, 100, 400, 400], "feather": 30}])", "circle"));
    const Raster matte = Job(bench, graph, "roto", PixelType::Float).run();
    double sum = 0;
    for (int y = 0; y < 500; ++y)
        for (int x = 0; x < 500; ++x)
            sum += matte.at(x, y)[3];
    const double area = std::numbers::pi * (150 * 150 + 150 * 30 + 30 * 30 / 3.0);
    require(std::abs(sum / area - 1) < 1e-3, "a feathered circle has its area");
}

void run(const Bench& bench)
{
    check(bench);
    const Graph graph = graph_of(scattered_shapes());
    Job job(bench, graph, "roto", PixelType::Float);
    report(bench, "roto, 200 shapes", job.time(), {{"copy", bench.copy_floor(0, job.run().bytes())}});

    // Each frame is new, so the shapes are read, binned, uploaded and drawn at full size, as while one is dragged.
    Renderer renderer(bench.device);
    ViewRequest request{.node = "roto"};
    const double milliseconds = bench.time([&] {
        request.time += 1;
        render_view(graph, bench.library, renderer, request).pixels.buffer->on_host(Access::Read);
    });
    report(bench, "roto, new frame to the viewer", milliseconds, {});
}

const bool registered = register_workload("roto", run);

} // namespace
} // namespace pragmatte::bench
