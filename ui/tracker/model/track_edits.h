// What the user does to a tracker's tracks by hand, at the editor's frame. Each is one step of undo.
#pragma once

#include "host/nodes/track/export.h"
#include "host/nodes/track/tracks.h"
#include "ui/model/editor.h"

#include <functional>
#include <string>
#include <vector>

namespace pragmatte {

/// Keys the first free track there. The first of all also makes this frame the reference.
void place_track(Editor& editor, const std::string& tracker, Point position);
/// One step of a drag.
void move_track(Editor& editor, const std::string& tracker, int track, Point position);

enum class Frames { Earlier, Later, All };
/// A track that loses all its keys is removed.
void clear_tracks(Editor& editor, const std::string& tracker, const std::vector<int>& tracks, Frames frames);

/// Adds what `make` exports beside the tracker, and selects it. One that stabilises is wired to the plate.
void add_export(Editor& editor, const std::string& tracker, const std::function<Node(const Graph&)>& make);

} // namespace pragmatte
