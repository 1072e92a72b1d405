// The stages that an operator declares, added to the stage graph for one group of channels.
#pragma once

#include "host/engine/evaluate/apply_operator.h"
#include "host/engine/evaluate/operator_values.h"

namespace pragmatte {

/// One use of an operator: all that is the same for every layer.
struct OperatorUse {
    const NodeContext& context;
    const OperatorHandle& op;
    const Parameters& parameters;
    /// One for each input of the definition.
    std::span<const Picture* const> inputs;
    const Overrides& overrides;
    Format format;
    const OperatorValues& values;
};

/// A call with the node's precision and float mode, or the project's.
Call make_call(const NodeContext& context, const OperatorHandle& op, const std::string& function);

/// Adds the stages before the entry, and returns the entry's, for the caller to finish and add: a Call, with the
/// operator's own box. `packs` holds each input's float4.
Stage lower_stages(const OperatorUse& use, std::span<const Pack> packs);

} // namespace pragmatte
