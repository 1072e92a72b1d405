// The tracks of a tracker node. Each is a keyed position parameter, so it can be edited, shown and linked like any
// other.
#pragma once

#include "host/graph/graph.h"
#include "host/nodes/geometry/node_matrix.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace pragmatte {

constexpr int track_count = 4;

/// `track1` for 0.
std::string track_name(int track);

/// The tracks that the node sets.
std::vector<int> placed_tracks(const Node& node);
std::vector<Point> track_positions(const Parameters& parameters, std::span<const int> tracks);

/// By frame.
using TrackKeys = std::map<double, Point>;

/// Empty for a track that is not keyed. Throws Error for keys that cannot be read.
TrackKeys read_track(const Node& node, int track);
/// With no keys, the track is removed.
void write_track(Node& node, int track, const TrackKeys& keys);

/// `{"keys": ...}` with a straight line from each point to the next, rounded to `decimals`.
Value linear_keys(const TrackKeys& keys, int decimals = 4);

/// In the order of the tracker's menu.
enum class Motion { Auto, Translation, Similarity, Perspective };

/// What the tracker's `motion` comes to with so many tracks. Throws Error if they are too few for it.
Motion motion_of(const Parameters& parameters, std::size_t tracks);

/// The move, and unless `motion` is a translation also the turn and the scale, that best takes `from` to `to`.
Placement fit_placement(std::span<const Point> from, std::span<const Point> to, Motion motion, double pixel_aspect);
Matrix fit_matrix(std::span<const Point> from, std::span<const Point> to, Motion motion, double pixel_aspect);

} // namespace pragmatte
