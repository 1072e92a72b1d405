// Numbers and toggles as people type them in a graph or on the command line.
#pragma once

#include "host/core/base/value.h"

#include <optional>
#include <string>
#include <string_view>

namespace pragmatte {

/// A finite number, also in quotes.
std::optional<double> as_number(const Value& value);
/// The same, if it is whole and fits an int.
std::optional<int> as_integer(const Value& value);
/// A boolean, 0 or 1, or a word such as `true`, `off` or `yes`.
std::optional<bool> as_flag(const Value& value);

/// Throws Error: `expected WHAT, not VALUE`.
[[noreturn]] void throw_expected(std::string_view what, const Value& found);

/// Throws that unless the value is a text.
const std::string& read_text(const Value& value);

} // namespace pragmatte
