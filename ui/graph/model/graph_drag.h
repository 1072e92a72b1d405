// What the left button does in the node graph, from press to release: selecting, moving, resizing and wiring.
#pragma once

#include "ui/graph/model/diagram.h"

#include <map>
#include <optional>
#include <string>

namespace pragmatte {

struct Pointer {
    /// In the graph's coordinates.
    Point at;
    /// How far from a thin thing still counts, at this zoom.
    double slack = 5;
    bool shift = false;
    bool control = false;
};

class GraphDrag {
public:
    /// The diagram is the one on the screen at each call.
    GraphDrag(Editor& editor, const Diagram& diagram, const Pointer& pressed);

    void move(const Diagram& diagram, const Pointer& pointer);
    void release(const Diagram& diagram, const Pointer& pointer);

    /// For drawing: the selection box, the loose wire with the one it was pulled from, and the wire that a node is
    /// about to be dropped into.
    std::optional<Rect> band;
    std::optional<Wire> loose_wire;
    std::optional<Port> lifted;
    std::optional<Port> insertion;

private:
    enum class Mode { Select, Move, Resize, SeekSource, SeekInput };

    void press_node(const Diagram& diagram, const NodeBox& box, const Pointer& pointer);
    void press_wire(const Diagram& diagram, const Wire& wire, const Pointer& pointer);
    void select_in_band(const Diagram& diagram, const Pointer& pointer);
    void move_nodes(const Diagram& diagram, const Pointer& pointer);
    Point snapped(Point shift, double slack) const;
    void resize(const Pointer& pointer);
    void stretch_wire(const Diagram& diagram, const Pointer& pointer);
    void drop_wire(const Diagram& diagram, const Pointer& pointer);

    Editor& editor_;
    Mode mode_ = Mode::Select;
    Pointer pressed_;
    bool moved_ = false;
    /// The node under the press, or the source of the loose wire.
    std::string node_;
    /// The fixed end of the loose wire.
    Point anchor_;
    Rect start_rect_;
    NodeNames kept_selection_;
    std::map<std::string, Point> starts_;
};

} // namespace pragmatte
