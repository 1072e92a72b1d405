#include "host/tools/measure/measure.h"

#include "host/engine/primitives/reductions.h"
#include "host/graph/operator.h"

namespace pragmatte {
namespace {

PrimitiveCall call_on(const std::string& node, StageId stage, const Picture& picture)
{
    return {node, {{stage, picture.box, picture.format}}, {}, Precision::Medium, FloatMode::Deterministic};
}

template <class Entry>
const Entry* entries_of(const Raster& table)
{
    return reinterpret_cast<const Entry*>(table.buffer->on_host(Access::Read));
}

} // namespace

Measurement::Measurement(StageGraph& stages, const std::string& node, const Picture& picture,
                         const HistogramRange& range)
    : area_(intersect(picture.box, picture.format.box())), groups_(picture.groups())
{
    for (const ChannelGroup& group : groups_) {
        PrimitiveCall call = call_on(node, stages.gather(node, picture.pack(group), picture.box), picture);
        for (const double number : {static_cast<double>(range.bins), range.low, range.high})
            call.values.push_back({.numbers = {number}});
        targets_.push_back({primitives::add_statistics(stages, call)});
    }
}

std::vector<ChannelMeasurement> Measurement::read(const std::vector<Raster>& tables) const
{
    std::vector<ChannelMeasurement> channels;
    for (std::size_t group = 0; group < groups_.size(); ++group) {
        const auto& summary = *entries_of<primitives::Summary>(tables[group]);
        const std::span counts(reinterpret_cast<const std::uint32_t*>(&summary + 1),
                               (tables[group].bytes() - sizeof summary) / sizeof(std::uint32_t));
        for (int place = 0; place < 4; ++place) {
            if (groups_[group].channels[place].empty())
                continue;
            ChannelMeasurement channel{.name = groups_[group].channels[place],
                                       .min = summary.min[place],
                                       .max = summary.max[place],
                                       .mean = summary.mean[place],
                                       .deviation = summary.deviation[place],
                                       .finite = area_.area() - summary.nan[place] - summary.infinite[place],
                                       .nan = summary.nan[place],
                                       .infinite = summary.infinite[place]};
            for (std::size_t i = place; i < counts.size(); i += 4)
                channel.histogram.push_back(counts[i]);
            channels.push_back(std::move(channel));
        }
    }
    return channels;
}

std::vector<std::array<int, 2>> find_bad_pixels(StageGraph& stages, const std::string& node, const Picture& picture,
                                                Renderer& renderer, const RenderOptions& options)
{
    const OperatorHandle op = internal_operator("host/tools/measure/kernels/bad_pixels.cu");
    Pack flags;
    for (const ChannelGroup& group : picture.groups()) {
        const Call call{op, op->definition.stages.back().callee, {picture.pack(group), flags}};
        flags = pack_of(stages.add({node, picture.box, call}));
    }
    const StageId stored = stages.add_copy(node, flags, picture.box, PixelType::Uint8);
    const RenderTarget target{primitives::add_compact(stages, call_on(node, stored, picture))};
    const Raster table = renderer.render(stages, {&target, 1}, options).front();

    const auto* points = entries_of<primitives::Point>(table);
    std::vector<std::array<int, 2>> positions;
    positions.reserve(points->x);
    for (const primitives::Point& point : std::span(points + 1, points->x))
        positions.push_back({point.x, point.y});
    return positions;
}

} // namespace pragmatte
