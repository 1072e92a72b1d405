// The work that all matrix nodes share. Each passes on its source and its warp, so a chain of them resamples once.
#pragma once

#include "host/engine/evaluate/node_context.h"
#include "host/nodes/geometry/warp.h"

#include <functional>
#include <string>
#include <string_view>

namespace pragmatte {

struct PendingTransform {
    Picture source;
    Warp warp;
};

/// `input` through the warp, on all layers. A singular matrix gives an empty picture.
Picture resample(const NodeContext& context, const Picture& input, const Warp& warp);

/// `resample`, then the node's mask and mix.
Picture resample_as_node(const NodeContext& context, const Picture& input, const Warp& warp);

/// The warp of a node that has `filter`, `black_outside` and the motion blur parameters.
Warp moving_warp(const NodeContext& context, const Format& format,
                 const std::function<Matrix(const Parameters&)>& matrix_of);

/// A node's declaration with the pragmas of the parameters that `moving_warp` reads.
std::string with_warp_pragmas(std::string_view declaration);

} // namespace pragmatte
