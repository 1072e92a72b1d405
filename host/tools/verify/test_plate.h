// The pictures that operators are tried on: gradients, soft and hard edges, fine detail, holes in alpha and a
// highlight.
#pragma once

#include "host/core/image/box.h"
#include "host/graph/operator.h"

namespace pragmatte {

constexpr Format test_plate_format{192, 128};

/// A node with the parameters `number`, which picks the picture, and `cropped`, which gives it a box inside the format.
/// Beside rgba it has `depth`, `forward` (motion), `normals` and the Cryptomatte `Objects`, with the names `disc` and
/// `wall`; `layers` names more, with commas between.
OperatorHandle test_plate_operator();

} // namespace pragmatte
