// One shape of a roto node, as the list in its `shapes` parameter states it:
//
//     {"name": "hand", "points": [[10, 10], [90, 10, -20, 0, 20, 0], [50, 80, 4]], "feather": 2}
//
// A point is x, y, then optionally both tangents, then optionally its feather. `points` may be keyed, and `ellipse` or
// `rectangle` may take its place. The other members are the properties of `shape_definition`.
#pragma once

#include "host/graph/parameters.h"
#include "host/nodes/roto/outline.h"

#include <string>
#include <vector>

namespace pragmatte {

struct Shape {
    std::string name;
    /// Never empty. A shape that is not `keyed` has one, whose frame means nothing.
    std::vector<OutlineKey> keys{{}};
    bool keyed = false;
    /// An object: only what is set, as constants or keys.
    Value properties = Value::Object{};

    bool operator==(const Shape&) const = default;
};

/// `blend`, `invert`, `opacity`, `feather`, `falloff`, `visible`, and the parameters of a Placement.
const OpDefinition& shape_definition();

/// The bottom shape first. Throws Error, which names the shape.
std::vector<Shape> read_shapes(const Value& shapes);
/// Points are rounded to 1/10000 of a pixel.
Value to_value(const Shape& shape);

/// Throws Error, which names the shape.
Parameters properties_at(const Shape& shape, double frame);
/// The outline as it lies on the picture, with the feather and the transform that `properties` give it. Throws
/// Error if it reaches beyond the coordinate limit.
Outline placed_outline(const Shape& shape, double frame, const Parameters& properties, double pixel_aspect);

} // namespace pragmatte
