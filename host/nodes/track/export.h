// Nodes that move as a tracker's tracks do.
#pragma once

#include "host/graph/graph.h"
#include "host/graph/library.h"

#include <string>

namespace pragmatte {

enum class TrackUse {
    /// What lines up at the reference frame follows the tracks.
    MatchMove,
    /// The plate is held as it is at the reference frame.
    Stabilize,
};

/// Each gives a node without inputs, and throws Error. A transform has a key for each of the tracks' keys.
Node export_transform(const Graph& graph, const Library& library, const std::string& tracker, TrackUse use);
/// With four tracks its corners are linked to them; with fewer they are keyed.
Node export_corner_pin(const Graph& graph, const Library& library, const std::string& tracker, TrackUse use);
/// A corner_pin that puts the corners of its input on the four tracks, as for a screen.
Node export_insert(const Graph& graph, const Library& library, const std::string& tracker);

} // namespace pragmatte
