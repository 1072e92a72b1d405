#include "host/graph/literals.h"

#include "host/base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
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
        std::string_view text = trimmed(*value.text());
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
        return value.text() && equal_ignoring_case(trimmed(*value.text()), word);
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

bool equal_ignoring_case(std::string_view a, std::string_view b)
{
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool is_identifier(std::string_view name)
{
    const auto is_part = [](unsigned char letter) { return letter < 128 && (std::isalnum(letter) || letter == '_'); };
    return !name.empty() && !std::isdigit(static_cast<unsigned char>(name.front())) &&
           std::all_of(name.begin(), name.end(), is_part);
}

} // namespace pragmatte
