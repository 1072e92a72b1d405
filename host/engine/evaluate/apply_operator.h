// Lowering an operator file to stages. Operator nodes go through here, and so do C++ nodes that compute pixels.
#pragma once

#include "host/engine/evaluate/node_context.h"

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace pragmatte {

/// What a C++ node knows better than its operator's pragmas. Keys are the names of the operator's inputs.
struct Overrides {
    std::optional<Format> format;
    std::optional<Box> box;
    /// In place of `reach`.
    std::map<std::string, RegionMap> reads;
    /// In place of the edge rule.
    std::map<std::string, Edges> edges;
    /// For `Table` arguments that no stage provides, by the argument's name.
    std::map<std::string, StageId> tables;
    /// The result gets a buffer of its own: see Stage::buffered.
    bool buffered = false;
};

/// The operator as the node itself: the context's mask, `mix`, `channels` and `unpremult` apply, as far as the node has
/// them, and otherwise those of `parameters`.
Picture apply_as_node(const NodeContext& context, const OperatorHandle& op, const Parameters& parameters,
                      std::span<const Picture* const> inputs, const Overrides& overrides = {});

/// The operator as one step of a node's work: the mask does not apply, and `channels` comes from `parameters`. With
/// `channels` set to `all`, no channel is left untouched, so the box is exactly the operator's.
Picture apply_operator(const NodeContext& context, const OperatorHandle& op, const Parameters& parameters,
                       std::span<const Picture* const> inputs, const Overrides& overrides = {});

/// Applies the context's mask and `mix` to a result that a node has put together itself, on all of its channels.
Picture blend_with_original(const NodeContext& context, const Picture& original, const Picture& result);

} // namespace pragmatte
