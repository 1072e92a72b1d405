#include "host/tools/measure/measure.h"

#include "cli/command.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/graph/literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace pragmatte {
namespace {

using Positions = std::vector<std::array<int, 2>>;

double read_number(const std::string& flag, const std::string& text)
{
    if (const auto number = as_number(text))
        return *number;
    throw UsageError(fmt::format("{} takes a number, not \"{}\"", flag, text));
}

/// A channel without a finite value has no minimum, maximum or mean.
std::string number_or(const ChannelMeasurement& channel, float value, const char* absent)
{
    return channel.finite > 0 ? fmt::format("{}", value) : absent;
}

/// Straight to the output, because a ruined frame has millions of bad pixels.
void print_json(const std::vector<ChannelMeasurement>& channels, const Positions& bad_pixels)
{
    fmt::print("{{\"channels\": {{");
    for (const ChannelMeasurement& channel : channels) {
        fmt::print("{}\n  {}: {{\"min\": {}, \"max\": {}, \"mean\": {}, \"deviation\": {}, \"nan\": {}, \"inf\": {}, "
                   "\"histogram\": [{}]}}",
                   &channel == channels.data() ? "" : ",", to_json(channel.name),
                   number_or(channel, channel.min, "null"), number_or(channel, channel.max, "null"),
                   number_or(channel, channel.mean, "null"), number_or(channel, channel.deviation, "null"), channel.nan,
                   channel.infinite, fmt::join(channel.histogram, ", "));
    }
    fmt::print("}},\n \"bad_pixels\": [");
    for (std::size_t i = 0; i < bad_pixels.size(); ++i)
        fmt::print("{}[{}, {}]", i == 0 ? "" : ", ", bad_pixels[i][0], bad_pixels[i][1]);
    fmt::print("]}}\n");
}

void print_table(const std::vector<ChannelMeasurement>& channels, const Positions& bad_pixels)
{
    std::size_t width = 7;
    for (const ChannelMeasurement& channel : channels)
        width = std::max(width, channel.name.size());
    constexpr std::string_view row = "{:<{}}  {:>14}  {:>14}  {:>14}  {:>14}  {:>8}  {:>8}\n";
    fmt::print(row, "channel", width, "min", "max", "mean", "deviation", "NaN", "infinite");
    for (const ChannelMeasurement& channel : channels)
        fmt::print(row, channel.name, width, number_or(channel, channel.min, "-"), number_or(channel, channel.max, "-"),
                   number_or(channel, channel.mean, "-"), number_or(channel, channel.deviation, "-"), channel.nan,
                   channel.infinite);

    constexpr std::size_t most_listed = 8;
    fmt::print("{} bad pixel{}", bad_pixels.size(), bad_pixels.size() == 1 ? "" : "s");
    for (std::size_t i = 0; i < std::min(bad_pixels.size(), most_listed); ++i)
        fmt::print("{} ({}, {})", i == 0 ? ":" : "", bad_pixels[i][0], bad_pixels[i][1]);
    fmt::print("{}\n", bad_pixels.size() > most_listed ? " ..." : "");
}

class Measure : public Command {
    std::string node_;
    std::optional<double> frame_;
    HistogramRange range_;
    bool json_ = false;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        options.option("--node", "NODE", node_, "The node to measure", Presence::Required);
        options.add({"-F,--frame", "FRAME", "By default the project's first",
                     [this](const std::string& text) { frame_ = read_number("-F", text); }});
        options.flag("--json", json_, "Print JSON, with the histograms and every bad pixel");
        options.option("--bins", "N", range_.bins, "The bins of a histogram: 256 by default, and at most 65536", 1);
        options.add({"--low", "VALUE", "Where the histograms start; by default 0",
                     [this](const std::string& text) { range_.low = read_number("--low", text); }});
        options.add({"--high", "VALUE", "Where the histograms end; by default 1",
                     [this](const std::string& text) { range_.high = read_number("--high", text); }});
        flags.declare_engine(options);
    }

    ExitStatus run() override
    {
        if (range_.high <= range_.low)
            throw UsageError("--high must be above --low");
        const Library library = flags.open_library();
        const Graph graph = flags.open_graph(library);
        const auto device = flags.open_device();
        Renderer renderer(*device, flags.memory);
        const RenderOptions options{.fusion = flags.fusion()};

        Evaluator evaluator(graph, library);
        const Picture& picture = evaluator.picture(node_, frame_.value_or(evaluator.project().first_frame));
        for (const NodeWarning& warning : evaluator.warnings())
            print_warning(fmt::format("node \"{}\": {}", warning.node, warning.message));
        StageGraph& stages = evaluator.stages();
        const Measurement measurement(stages, node_, picture, range_);
        const auto channels = measurement.read(renderer.render(stages, measurement.targets(), options));

        const auto is_clean = [](const ChannelMeasurement& channel) { return channel.nan + channel.infinite == 0; };
        Positions bad_pixels;
        if (!std::ranges::all_of(channels, is_clean))
            bad_pixels = find_bad_pixels(stages, node_, picture, renderer, options);
        (json_ ? print_json : print_table)(channels, bad_pixels);
        return ExitStatus::Success;
    }
};

const bool registered = register_command<Measure>("measure", "Print a node's statistics, histograms and bad pixels");

} // namespace
} // namespace pragmatte
