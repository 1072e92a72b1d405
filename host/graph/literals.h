// Numbers, toggles and names as people type them in a graph or on the command line.
#pragma once

#include "host/base/value.h"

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

bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);
/// Letters, digits and underscores, not starting with a digit.
bool is_identifier(std::string_view name);

} // namespace pragmatte
