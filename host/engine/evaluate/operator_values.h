// The numbers of one use of an operator: its parameters, and what its pragmas work out from them on the host.
#pragma once

#include "host/engine/stage/stage.h"
#include "host/graph/parameters.h"

#include <array>
#include <vector>

namespace pragmatte {

class OperatorValues {
public:
    explicit OperatorValues(const Parameters& parameters);

    ExpressionValue evaluate(const Expression& expression) const;
    /// Of an argument of kind Value.
    ExpressionValue value(const Argument& argument) const;
    NumberOperand operand(const Argument& argument) const;
    /// Horizontally and vertically; never negative or NaN, and 0 without a `reach`.
    std::array<double, 2> reach(const Argument& argument) const;
    /// The first `bounds` that applies.
    Bounds bounds() const;

private:
    const Parameters& parameters_;
    std::vector<ExpressionValue> derived_;
};

} // namespace pragmatte
