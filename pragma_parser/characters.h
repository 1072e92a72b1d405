// Classes of ASCII characters. Unlike <cctype>, they take any byte and ignore the locale.
#pragma once

#include <algorithm>
#include <string_view>

namespace pragmatte {

constexpr bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

constexpr bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

constexpr char to_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr char to_upper(char c)
{
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

constexpr bool equal_ignoring_case(std::string_view a, std::string_view b)
{
    return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

constexpr bool starts_name(char c)
{
    return c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
}

constexpr bool continues_name(char c)
{
    return starts_name(c) || is_digit(c);
}

constexpr bool is_c_identifier(std::string_view text)
{
    return !text.empty() && starts_name(text.front()) && std::all_of(text.begin(), text.end(), continues_name);
}

constexpr std::string_view without_outer_space(std::string_view text)
{
    while (!text.empty() && is_space(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && is_space(text.back()))
        text.remove_suffix(1);
    return text;
}

} // namespace pragmatte
