// JSON data, without the JSON library's headers.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pragmatte {

class Value {
public:
    using Array = std::vector<Value>;
    /// Keeps the order in which its keys were added.
    using Object = std::vector<std::pair<std::string, Value>>;

    Value();
    Value(bool flag);
    Value(int number);
    Value(double number);
    Value(const char* text);
    Value(std::string text);
    Value(Array array);
    Value(Object object);
    Value(const Value& other);
    Value(Value&& other) noexcept;
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value();

    bool is_null() const { return data_.index() == 0; }
    /// Each gives the content if it has that type, and otherwise null.
    const bool* flag() const { return std::get_if<bool>(&data_); }
    const double* number() const { return std::get_if<double>(&data_); }
    const std::string* text() const { return std::get_if<std::string>(&data_); }
    const Array* array() const { return std::get_if<Array>(&data_); }
    const Object* object() const { return std::get_if<Object>(&data_); }
    Array* array() { return std::get_if<Array>(&data_); }
    Object* object() { return std::get_if<Object>(&data_); }

    /// An object's member, or null.
    const Value* find(std::string_view key) const;
    /// Adds or replaces a member. Anything but an object first becomes an empty one.
    void set(std::string_view key, Value value);
    void erase(std::string_view key);

    bool operator==(const Value& other) const;

private:
    std::variant<std::monostate, bool, double, std::string, Array, Object> data_;
};

/// Accepts a BOM, comments and trailing commas. Throws Error with `origin`, the line and the column.
Value parse_json(std::string_view text, std::string_view origin);

bool has_comments(std::string_view json);

/// On one line. Numbers and texts read back exactly, even bytes that are not UTF-8; NaN and infinity become null.
std::string to_json(const Value& value);

} // namespace pragmatte
