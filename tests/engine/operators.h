// Operators simple enough for the engine's tests to state their results, and helpers for stating them.
#pragma once

#include "tests/support/comp.h"

#include <functional>
#include <string>

namespace pragmatte::test {

/// Adds those in tests/engine/operators/.
Comp& with_test_operators(Comp& comp);

/// A colour from a formula for each component.
Color each(const std::function<double(int component)>& formula);

/// The message of what `work` throws; empty if it does not.
std::string failure_of(const std::function<void()>& work);

} // namespace pragmatte::test
