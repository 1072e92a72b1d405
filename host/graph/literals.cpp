#include "host/graph/literals.h"

#include "host/core/base/error.h"
#include "pragma_parser/characters.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace pragmatte {

std::optional<double> as_number(const Value& value)
{
    double number = std::numeric_limits<double>::quiet_NaN();
    if (value.number()) {
        number = *value.number();
    } else if (value.text()) {
        std::string_view text = without_outer_space(*value.text());
        if (text.starts_with('+') && !text.starts_with("+-"))
            text.remove_prefix(1);
        if (std::from_chars(text.data(), text.data() + text.size(), number).ptr != text.data() + text.size())
            return std::nullopt;
    }
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<int> as_integer(const Value& value)
{
    const auto number = as_number(value);
    if (!number || *number != std::floor(*number) || std::abs(*number) > std::numeric_limits<int>::max())
        return std::nullopt;
    return static_cast<int>(*number);
}

std::optional<bool> as_flag(const Value& value)
{
    if (value.flag())
        return *value.flag();
    if (const auto number = as_number(value))
        return *number == 0 || *number == 1 ? std::optional(*number == 1) : std::nullopt;
    const auto is = [&](std::string_view word) {
        return value.text() && equal_ignoring_case(without_outer_space(*value.text()), word);
    };
    if (is("true") || is("on") || is("yes"))
        return true;
    if (is("false") || is("off") || is("no"))
        return false;
    return std::nullopt;
}

void throw_expected(std::string_view what, const Value& found)
{
    constexpr std::size_t shown = 60;
    const std::string text = to_json(found);
    throw Error(fmt::format("expected {}, not {:.{}}{}", what, text, shown, text.size() > shown ? "..." : ""));
}

const std::string& read_text(const Value& value)
{
    if (!value.text())
        throw_expected("a text", value);
    return *value.text();
}

} // namespace pragmatte
