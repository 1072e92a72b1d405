#include "host/nodes/track/export.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/graph/animation.h"
#include "host/graph/resolver.h"
#include "host/nodes/track/tracks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pragmatte {
namespace {

/// A tracker's tracks at its reference frame, and at each frame where one of them has a key.
struct Tracked {
    std::vector<int> tracks;
    Motion motion = Motion::Auto;
    Format format;
    double reference_frame = 0;
    std::vector<Point> reference;
    std::map<double, std::vector<Point>> frames;
};

Tracked read_tracked(const Graph& graph, const Library& library, const std::string& name)
{
    ParameterResolver resolver(graph, library);
    Tracked tracked;
    tracked.reference_frame = resolver.resolve(name, "reference_frame", read_project(graph).first_frame).numbers[0];
    const Node& node = graph.nodes.at(name);
    const Parameters parameters = resolver.resolve(name, tracked.reference_frame);
    tracked.tracks = placed_tracks(node);
    tracked.motion = motion_of(parameters, tracked.tracks.size());
    tracked.reference = track_positions(parameters, tracked.tracks);
    for (const int track : tracked.tracks)
        for (const auto& [frame, position] : read_track(node, track))
            if (!tracked.frames.contains(frame))
                tracked.frames[frame] = track_positions(resolver.resolve(name, frame), tracked.tracks);
    if (tracked.frames.empty())
        throw NodeError(name, "nothing has been tracked yet");
    tracked.format = Evaluator(graph, library).input(name, 0, tracked.frames.begin()->first).format;
    return tracked;
}

Value value_of(Point point)
{
    return Value::Array{point.x, point.y};
}

/// The tracks' names, anticlockwise from bottom left, whatever order they were placed in.
std::vector<std::string> corner_tracks(const Tracked& tracked)
{
    const std::vector<Point>& points = tracked.reference;
    const Point middle = (points[0] + points[1] + points[2] + points[3]) * 0.25;
    std::vector<int> order{0, 1, 2, 3};
    const auto angle = [&](int i) { return std::atan2(points[i].y - middle.y, points[i].x - middle.x); };
    std::sort(order.begin(), order.end(), [&](int a, int b) { return angle(a) < angle(b); });
    const auto height = [&](int a, int b) { return points[a].x + points[a].y < points[b].x + points[b].y; };
    std::rotate(order.begin(), std::min_element(order.begin(), order.end(), height), order.end());
    std::vector<std::string> names(order.size());
    std::transform(order.begin(), order.end(), names.begin(), track_name);
    return names;
}

void link_corners(Node& pin, std::string_view side, const Tracked& tracked, const std::string& tracker,
                  std::string_view call = {})
{
    int corner = 0;
    for (const std::string& track : corner_tracks(tracked))
        pin.params.set(fmt::format("{}{}", side, ++corner),
                       Value::Object{{"expr", fmt::format("{}.{}{}", tracker, track, call)}});
}

void key_corners(Node& pin, const Tracked& tracked)
{
    int corner = 0;
    for (const Point from : rectangle(0, 0, tracked.format.width, tracked.format.height)) {
        TrackKeys keys;
        for (const auto& [frame, points] : tracked.frames)
            keys[frame] = fit_matrix(tracked.reference, points, tracked.motion, tracked.format.pixel_aspect)(from);
        pin.params.set(fmt::format("from{}", ++corner), value_of(from));
        pin.params.set(fmt::format("to{}", corner), linear_keys(keys));
    }
}

Node used_for(Node node, TrackUse use)
{
    if (use == TrackUse::Stabilize)
        node.params.set("invert", true);
    return node;
}

} // namespace

Node export_transform(const Graph& graph, const Library& library, const std::string& tracker, TrackUse use)
{
    const Tracked tracked = read_tracked(graph, library, tracker);
    TrackKeys moves;
    TrackKeys scales;
    Curve turns;
    Placement placement;
    for (const auto& [frame, points] : tracked.frames) {
        const double turned = placement.rotate;
        placement = fit_placement(tracked.reference, points, tracked.motion, tracked.format.pixel_aspect);
        // Between keys it must not spin back through 0 where it passes half a turn.
        placement.rotate = turned + std::remainder(placement.rotate - turned, 360);
        moves[frame] = placement.translate;
        scales[frame] = placement.scale;
        turns.set({frame, std::round(placement.rotate * 1e6) / 1e6, Interpolation::Linear});
    }
    Node transform{"transform"};
    transform.params.set("center", value_of(placement.center));
    transform.params.set("translate", linear_keys(moves));
    if (tracked.motion != Motion::Translation) {
        transform.params.set("rotate", to_value(turns));
        transform.params.set("scale", linear_keys(scales, 8));
    }
    return used_for(std::move(transform), use);
}

Node export_corner_pin(const Graph& graph, const Library& library, const std::string& tracker, TrackUse use)
{
    const Tracked tracked = read_tracked(graph, library, tracker);
    Node pin{"corner_pin"};
    if (tracked.motion == Motion::Perspective) {
        link_corners(pin, "to", tracked, tracker);
        link_corners(pin, "from", tracked, tracker, fmt::format("({}.reference_frame)", tracker));
    } else {
        key_corners(pin, tracked);
    }
    return used_for(std::move(pin), use);
}

Node export_insert(const Graph& graph, const Library& library, const std::string& tracker)
{
    const Tracked tracked = read_tracked(graph, library, tracker);
    if (tracked.tracks.size() < 4)
        throw NodeError(
            tracker, fmt::format("an insert needs a track on each of its four corners, not {}", tracked.tracks.size()));
    Node pin{"corner_pin"};
    link_corners(pin, "to", tracked, tracker);
    return pin;
}

} // namespace pragmatte
