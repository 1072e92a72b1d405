// Values to and from JSON text.
#include "host/core/base/error.h"
#include "host/core/base/value.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>
#include <unordered_set>

namespace pragmatte {
namespace {

using Json = nlohmann::json;

constexpr std::size_t nesting_limit = 200;

/// The position after the string or comment that starts at `at`, or `at` if none does.
std::size_t skip_string_or_comment(std::string_view text, std::size_t at)
{
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"'; ++at)
            at += text[at] == '\\';
        return at + 1;
    }
    const std::string_view opening = text.substr(at, 2);
    if (opening == "//")
        return std::min(text.find_first_of("\r\n", at), text.size());
    if (opening == "/*")
        return std::min(text.find("*/", at + 2), text.size()) + 2;
    return at;
}

/// Blanks the one thing that people type and the JSON library refuses, without moving anything else.
std::string without_trailing_commas(std::string_view original)
{
    std::string text(original);
    std::size_t previous = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        const std::size_t next = skip_string_or_comment(text, at);
        if ((letter == ']' || letter == '}') && text[previous] == ',')
            text[previous] = ' ';
        const bool is_comment = letter == '/' && next != at;
        const bool follows_nothing = letter == ',' && (text[previous] == '[' || text[previous] == '{');
        if (!is_comment && !follows_nothing && static_cast<unsigned char>(letter) > ' ')
            previous = at;
        at = std::max(next, at + 1);
    }
    return text;
}

// JSON is UTF-8, and paths need not be. A stray byte is written as the private character U+10FE00 plus its value, which
// is these two bytes and two more.
constexpr std::string_view stray_prefix = "\xF4\x8F";

/// The length of the UTF-8 character that the text starts with; 0 if it starts with none.
std::size_t character_length(std::string_view text)
{
    const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0; };
    const int lead = byte(0);
    const std::size_t length = lead < 0x80 ? 1 : lead < 0xC2 || lead > 0xF4 ? 0 : std::countl_one(std::uint8_t(lead));
    for (std::size_t at = 1; at < length; ++at)
        if ((byte(at) & 0xC0) != 0x80)
            return 0;
    const bool overlong = (lead == 0xE0 && byte(1) < 0xA0) || (lead == 0xF0 && byte(1) < 0x90);
    const bool no_character = (lead == 0xED && byte(1) >= 0xA0) || (lead == 0xF4 && byte(1) >= 0x90);
    return overlong || no_character ? 0 : length;
}

std::string hide_stray_bytes(std::string_view text)
{
    std::string hidden;
    for (std::size_t length = 0; !text.empty(); text.remove_prefix(std::max<std::size_t>(length, 1))) {
        length = character_length(text);
        hidden += length > 0 ? text.substr(0, length) : stray_prefix;
        if (const auto stray = static_cast<unsigned char>(text[0]); length == 0)
            hidden += {static_cast<char>(0xB8 | stray >> 6), static_cast<char>(0x80 | (stray & 0x3F))};
    }
    return hidden;
}

std::string restore_stray_bytes(std::string text)
{
    for (auto at = text.find(stray_prefix); at != std::string::npos; at = text.find(stray_prefix, at + 1))
        if (text[at + 2] == '\xBA' || text[at + 2] == '\xBB')
            text.replace(at, 4, 1, static_cast<char>((text[at + 2] & 3) << 6 | (text[at + 3] & 0x3F)));
    return text;
}

/// Builds a Value from the parser's events.
class Builder final : public Json::json_sax_t {
public:
    Builder(std::string_view text, std::string_view origin)
        : text_(text), origin_(origin), stream_(without_trailing_commas(text))
    {
    }

    Value build()
    {
        Json::sax_parse(stream_, this, Json::input_format_t::json, true, true);
        return std::move(result_);
    }

    bool null() override { return add({}); }
    bool boolean(bool flag) override { return add(flag); }
    bool number_integer(number_integer_t number) override { return add(static_cast<double>(number)); }
    bool number_unsigned(number_unsigned_t number) override { return add(static_cast<double>(number)); }
    bool number_float(double number, const std::string&) override { return add(number); }
    bool string(std::string& text) override { return add(restore_stray_bytes(std::move(text))); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open(Value::Object{}); }
    bool start_array(std::size_t) override { return open(Value::Array{}); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& name) override
    {
        if (!open_.back().names.insert(name).second)
            fail(position(), fmt::format("duplicate name \"{}\"", name));
        open_.back().value.object()->emplace_back(std::move(name), Value());
        return true;
    }

    bool parse_error(std::size_t at, const std::string&, const Json::exception& error) override
    {
        // The library's own prefix repeats the position, and what it last read may be the rest of the file.
        std::string cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.erase(0, dash == std::string::npos ? cause.find("] ") + 2 : dash + 3);
        fail(at, "not valid JSON: " + cause.substr(0, cause.find("; last read")));
    }

private:
    struct Container {
        Value value;
        std::unordered_set<std::string> names;
    };

    bool add(Value value)
    {
        if (open_.empty())
            result_ = std::move(value);
        else if (Value::Array* array = open_.back().value.array())
            array->push_back(std::move(value));
        else
            open_.back().value.object()->back().second = std::move(value);
        return true;
    }

    bool open(Value container)
    {
        if (open_.size() == nesting_limit)
            fail(position(), fmt::format("nested more deeply than the limit of {} levels", nesting_limit));
        open_.push_back({std::move(container), {}});
        return true;
    }

    bool close()
    {
        Value finished = std::move(open_.back().value);
        open_.pop_back();
        return add(std::move(finished));
    }

    std::size_t position() { return static_cast<std::size_t>(stream_.tellg()); }

    [[noreturn]] void fail(std::size_t bytes_read, std::string_view cause) const
    {
        const std::string_view before = text_.substr(0, std::max<std::size_t>(bytes_read, 1) - 1);
        const auto line = 1 + std::count(before.begin(), before.end(), '\n');
        const std::size_t column = before.size() - before.rfind('\n');
        throw Error(fmt::format("{}:{}:{}: {}", origin_, line, column, cause));
    }

    std::string_view text_;
    std::string_view origin_;
    std::istringstream stream_;
    std::vector<Container> open_;
    Value result_;
};

std::string quote(const std::string& text)
{
    return Json(hide_stray_bytes(text)).dump();
}

void append(std::string& out, const Value& value)
{
    const char* separator = "";
    if (const Value::Array* array = value.array()) {
        out += '[';
        for (const Value& element : *array) {
            out += std::exchange(separator, ", ");
            append(out, element);
        }
        out += ']';
    } else if (const Value::Object* object = value.object()) {
        out += '{';
        for (const auto& [name, member] : *object) {
            out += std::exchange(separator, ", ") + quote(name) + ": ";
            append(out, member);
        }
        out += '}';
    } else if (const std::string* text = value.text()) {
        out += quote(*text);
    } else if (const double* number = value.number(); number && std::isfinite(*number)) {
        out += *number == 0 && std::signbit(*number) ? "-0.0" : fmt::to_string(*number);
    } else if (const bool* flag = value.flag()) {
        out += *flag ? "true" : "false";
    } else {
        out += "null";
    }
}

} // namespace

Value parse_json(std::string_view text, std::string_view origin)
{
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw Error(fmt::format("{}: the file is UTF-16: save it as UTF-8", origin));
    return Builder(text, origin).build();
}

bool has_comments(std::string_view json)
{
    for (std::size_t at = 0; at < json.size(); at = std::max(skip_string_or_comment(json, at), at + 1))
        if (json[at] == '/')
            return true;
    return false;
}

std::string to_json(const Value& value)
{
    std::string text;
    append(text, value);
    return text;
}

} // namespace pragmatte
