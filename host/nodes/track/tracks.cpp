#include "host/nodes/track/tracks.h"

#include "host/core/base/error.h"
#include "host/graph/animation.h"
#include "host/graph/literals.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <numeric>

namespace pragmatte {
namespace {

/// Both components may share a list of keys, or each have their own.
Curve curve_of(const Value& stated, int component)
{
    if (is_keyed(stated))
        return read_curve(stated, component);
    const Value::Array* elements = stated.array();
    return elements && elements->size() == 2 && is_keyed((*elements)[component]) ? read_curve((*elements)[component])
                                                                                 : Curve();
}

double component_at(const Value& stated, const Curve& curve, int component, double frame)
{
    return curve.keys().empty() ? as_number((*stated.array())[component]).value_or(0) : curve.at(frame);
}

Point mean_of(std::span<const Point> points)
{
    return std::accumulate(points.begin(), points.end(), Point{}) * (1 / static_cast<double>(points.size()));
}

} // namespace

std::string track_name(int track)
{
    return fmt::format("track{}", track + 1);
}

std::vector<int> placed_tracks(const Node& node)
{
    std::vector<int> tracks;
    for (int track = 0; track < track_count; ++track)
        if (node.params.find(track_name(track)))
            tracks.push_back(track);
    return tracks;
}

std::vector<Point> track_positions(const Parameters& parameters, std::span<const int> tracks)
{
    std::vector<Point> positions;
    for (const int track : tracks)
        positions.push_back(to_point(parameters.numbers(track_name(track))));
    return positions;
}

TrackKeys read_track(const Node& node, int track)
{
    const Value* stated = node.params.find(track_name(track));
    if (!stated)
        return {};
    const std::array curves{curve_of(*stated, 0), curve_of(*stated, 1)};
    TrackKeys keys;
    for (const Curve& curve : curves)
        for (const Key& key : curve.keys())
            keys[key.frame] = {component_at(*stated, curves[0], 0, key.frame),
                               component_at(*stated, curves[1], 1, key.frame)};
    return keys;
}

void write_track(Node& node, int track, const TrackKeys& keys)
{
    if (keys.empty())
        node.params.erase(track_name(track));
    else
        node.params.set(track_name(track), linear_keys(keys));
}

Value linear_keys(const TrackKeys& keys, int decimals)
{
    const double places = std::pow(10, decimals);
    const auto rounded = [&](double number) { return std::round(number * places) / places + 0.0; };
    Value::Array list;
    for (const auto& [frame, point] : keys)
        list.emplace_back(Value::Array{frame, Value::Array{rounded(point.x), rounded(point.y)}, "linear"});
    return Value::Object{{"keys", std::move(list)}};
}

Motion motion_of(const Parameters& parameters, std::size_t tracks)
{
    auto motion = static_cast<Motion>(parameters.integer("motion"));
    if (motion == Motion::Auto)
        motion = tracks == 4 ? Motion::Perspective : tracks > 1 ? Motion::Similarity : Motion::Translation;
    const std::size_t needed = motion == Motion::Perspective ? 4 : motion == Motion::Similarity ? 2 : 1;
    if (tracks == 0)
        throw Error("no track has been placed: set track1 to the position of a feature");
    if (tracks < needed)
        throw Error(fmt::format("{} needs {} tracks, not {}", parameters.text("motion"), needed, tracks));
    return motion;
}

Placement fit_placement(std::span<const Point> from, std::span<const Point> to, Motion motion, double pixel_aspect)
{
    const Point center = mean_of(from);
    const Point moved_center = mean_of(to);
    Placement placement{.translate = moved_center - center, .center = center};
    const Matrix to_screen = Matrix::scaling({pixel_aspect, 1});
    Point turn;
    double spread = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const Point before = to_screen(from[i] - center);
        const Point after = to_screen(to[i] - moved_center);
        turn = turn + Point{dot(before, after), cross(before, after)};
        spread += dot(before, before);
    }
    if (motion != Motion::Translation && spread > 0) {
        placement.rotate = std::atan2(turn.y, turn.x) * 180 / std::numbers::pi;
        placement.scale = Point{1, 1} * (length(turn) / spread);
    }
    return placement;
}

Matrix fit_matrix(std::span<const Point> from, std::span<const Point> to, Motion motion, double pixel_aspect)
{
    if (motion == Motion::Perspective)
        return Matrix::through({from[0], from[1], from[2], from[3]}, {to[0], to[1], to[2], to[3]});
    return fit_placement(from, to, motion, pixel_aspect).matrix(pixel_aspect);
}

} // namespace pragmatte
