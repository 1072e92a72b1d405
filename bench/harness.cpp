#include "bench/harness.h"

#include "cli/shared/timing.h"
#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "host/core/base/process.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/graph/graph_file.h"
#include "tests/support/files.h"

#include <fmt/core.h>

namespace pragmatte::bench {

std::vector<std::string> Bench::render_command(const std::string& graph_file) const
{
    const std::string name = device.name();
    return {test::program_path("pragmatte"), "render", graph_file, "--device", name.substr(0, name.find(' ')), "-m",
            std::to_string(thread_count())};
}

double Bench::time(const std::function<void()>& work) const
{
    return median_of_runs([&] {
        return wall_milliseconds([&] {
            work();
            device.queue().synchronize();
        });
    });
}

double Bench::copy_floor(std::size_t bytes_read, std::size_t bytes_written) const
{
    const std::size_t size = (bytes_read + bytes_written) / 2;
    Buffer from(device.queue(), size);
    Buffer to(device.queue(), size);
    // Memory that was never written is not really there, and reads faster than any that is.
    std::byte* bytes = from.on_host(Access::Overwrite);
    for (std::size_t i = 0; i < size; ++i)
        bytes[i] = std::byte(i * 2654435761U >> 13);
    const DeviceAddress source = from.on_device(Access::Read);
    const DeviceAddress target = to.on_device(Access::Overwrite);
    return median_of_runs(
        [&] { return 1000 * device.queue().time([&] { device.queue().copy(source, target, size); }); });
}

Job::Job(const Bench& bench, const Graph& graph, const std::string& node, PixelType type, Fusion fusion)
    : options_{.fusion = fusion, .keep = Keep::Sources}, renderer_(bench.device)
{
    Evaluator evaluator(graph, bench.library);
    const Picture& picture = evaluator.picture(node, evaluator.project().first_frame);
    target_.stage = evaluator.stages().add_copy(node, picture.layer("rgba"), picture.format.box(), type);
    stages_ = evaluator.stages();
}

Raster Job::run()
{
    return renderer_.render(stages_, {&target_, 1}, options_).front();
}

double Job::time()
{
    return median_of_runs([&] {
        return total_milliseconds(time_kernels(renderer_, stages_, {&target_, 1}, options_.fusion));
    });
}

int Job::kernels()
{
    run();
    const std::int64_t before = renderer_.device().counters().kernels_launched;
    run();
    return static_cast<int>(renderer_.device().counters().kernels_launched - before);
}

Graph slap_graph(const Bench& bench, const Format& format)
{
    Graph graph = load_graph(test::source_path("bench/graphs/slap.pmat"));
    for (int number = 0; number < 4; ++number)
        graph.nodes.at(std::string(1, "abcd"[number])).params.set("file", bench.plate(number, PixelType::Half, format));
    return graph;
}

Graph shot_graph(const Bench& bench, const Format& format)
{
    Graph graph = load_graph(test::source_path("bench/graphs/shot.pmat"));
    graph.project.set("format", Value::Array{format.width, format.height});
    const char* const reads[] = {"set", "candle", "card", "screen_plate"};
    for (int number = 0; number < 4; ++number)
        graph.nodes.at(reads[number]).params.set("file", bench.plate(number, PixelType::Half, format));
    return graph;
}

double process_milliseconds(const std::vector<std::string>& command)
{
    return wall_milliseconds([&] {
        if (const ProcessResult result = run_process(command); result.status != 0)
            throw Error(fmt::format("{} failed: {}", command.front(), result.errors));
    });
}

void report(const Bench& /*bench*/, std::string_view workload, double milliseconds, const std::vector<Rival>& rivals)
{
    fmt::print("{:<36}{:10.3f} ms", workload, milliseconds);
    for (const Rival& rival : rivals) {
        if (rival.missing.empty())
            fmt::print(" | {} {:.3f} ms ({:.2f}×)", rival.name, rival.milliseconds, rival.milliseconds / milliseconds);
        else
            fmt::print(" | {} is missing ({})", rival.name, rival.missing);
    }
    fmt::print("\n");
    std::fflush(stdout);
}

void require(bool agrees, std::string_view what)
{
    if (!agrees)
        throw Error(fmt::format("a check failed: {}", what));
}

} // namespace pragmatte::bench
