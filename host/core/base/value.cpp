#include "host/core/base/value.h"

#include <algorithm>

namespace pragmatte {

Value::Value() = default;
Value::Value(bool flag) : data_(flag) {}
Value::Value(int number) : data_(static_cast<double>(number)) {}
Value::Value(double number) : data_(number) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(Array array) : data_(std::move(array)) {}
Value::Value(Object object) : data_(std::move(object)) {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value::~Value() = default;

// Both go through a temporary, because `other` may be a part of this value.
Value& Value::operator=(const Value& other)
{
    Value copy(other);
    data_.swap(copy.data_);
    return *this;
}

Value& Value::operator=(Value&& other) noexcept
{
    Value taken(std::move(other));
    data_.swap(taken.data_);
    return *this;
}

const Value* Value::find(std::string_view key) const
{
    if (const Object* members = object()) {
        for (const auto& [name, value] : *members) {
            if (name == key)
                return &value;
        }
    }
    return nullptr;
}

void Value::set(std::string_view key, Value value)
{
    if (!object())
        data_ = Object{};
    for (auto& [name, old] : *object()) {
        if (name == key) {
            old = std::move(value);
            return;
        }
    }
    object()->emplace_back(key, std::move(value));
}

void Value::erase(std::string_view key)
{
    if (Object* members = object()) {
        const auto found = std::find_if(members->begin(), members->end(), [&](auto& m) { return m.first == key; });
        if (found != members->end())
            members->erase(found);
    }
}

bool Value::operator==(const Value& other) const
{
    const Object* ours = object();
    const Object* theirs = other.object();
    if (!ours || !theirs)
        return data_ == other.data_;
    // As in JSON, the order of an object's members means nothing.
    return std::is_permutation(ours->begin(), ours->end(), theirs->begin(), theirs->end());
}

} // namespace pragmatte
