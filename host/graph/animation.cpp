#include "host/graph/animation.h"

#include "host/core/base/error.h"
#include "host/graph/literals.h"
#include "pragma_parser/characters.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pragmatte {
namespace {

/// In the order of Interpolation.
constexpr std::array<std::string_view, 3> interpolation_names{"smooth", "linear", "constant"};

/// The position of the first key at or after a frame.
std::size_t first_from(const std::vector<Key>& keys, double frame)
{
    return std::partition_point(keys.begin(), keys.end(), [&](const Key& key) { return key.frame < frame; }) -
           keys.begin();
}

const Value::Array& key_list(const Value& keyed)
{
    const Value* keys = keyed.find("keys");
    if (!keys || !keys->array() || keys->array()->empty())
        throw_expected("at least one key, as in {\"keys\": [[1, 0.5]]}", keyed);
    for (const Value& key : *keys->array()) {
        if (!key.array() || key.array()->size() < 2 || key.array()->size() > 5)
            throw_expected("a key such as [frame, value] or [frame, value, \"linear\"]", key);
    }
    return *keys->array();
}

double read_component(const Value& value, std::size_t component)
{
    const Value::Array* vector = value.array();
    if (vector && component >= vector->size())
        throw_expected(fmt::format("at least {} numbers in each key", component + 1), value);
    const auto number = as_number(vector ? (*vector)[component] : value);
    if (number)
        return *number;
    if (value.flag())
        return *value.flag();
    throw_expected("a number in the key", value);
}

Key read_key(const Value::Array& fields, int component)
{
    const auto frame = as_number(fields[0]);
    if (!frame)
        throw_expected("a frame number at the start of the key", fields[0]);
    Key key{*frame, read_component(fields[1], component)};
    if (fields.size() > 2)
        key.interpolation = read_interpolation(fields[2]);
    if (fields.size() > 3)
        key.slopes = Slopes{read_component(fields[3], component), read_component(fields.back(), component)};
    return key;
}

} // namespace

Interpolation read_interpolation(const Value& value)
{
    if (!value.text())
        throw_expected(R"("smooth", "linear" or "constant" after the key's value)", value);
    for (std::size_t index = 0; index < interpolation_names.size(); ++index) {
        if (equal_ignoring_case(*value.text(), interpolation_names[index]))
            return static_cast<Interpolation>(index);
    }
    throw Error(fmt::format("no interpolation \"{}\"{}", *value.text(),
                            did_you_mean(*value.text(), {interpolation_names.begin(), interpolation_names.end()})));
}

std::string_view name_of(Interpolation interpolation)
{
    return interpolation_names[static_cast<int>(interpolation)];
}

void Curve::set(const Key& key)
{
    const std::size_t index = first_from(keys_, key.frame);
    if (find(key.frame))
        keys_[index] = key;
    else
        keys_.insert(keys_.begin() + index, key);
}

void Curve::set_value(double frame, double value)
{
    const Key* existing = find(frame);
    Key key = existing ? *existing : Key{frame};
    key.value = value;
    set(key);
}

bool Curve::erase(double frame)
{
    return std::erase_if(keys_, [&](const Key& key) { return key.frame == frame; }) > 0;
}

const Key* Curve::find(double frame) const
{
    const std::size_t index = first_from(keys_, frame);
    return index < keys_.size() && keys_[index].frame == frame ? &keys_[index] : nullptr;
}

double Curve::at(double frame) const
{
    const std::size_t next = first_from(keys_, frame);
    if (next == keys_.size())
        return keys_.empty() ? 0 : keys_.back().value;
    const Key& to = keys_[next];
    if (next == 0 || to.frame == frame)
        return to.value;
    const Key& from = keys_[next - 1];
    if (from.interpolation == Interpolation::Constant)
        return from.value;
    const double span = to.frame - from.frame;
    const double t = (frame - from.frame) / span;
    if (from.interpolation == Interpolation::Linear)
        return std::lerp(from.value, to.value, t);
    const double bend = slopes(next - 1).out * (1 - t) - slopes(next).in * t;
    return std::lerp(from.value, to.value, t * t * (3 - 2 * t)) + span * t * (1 - t) * bend;
}

Slopes Curve::slopes(std::size_t index) const
{
    const Key& key = keys_[index];
    if (key.slopes)
        return *key.slopes;
    if (index == 0 || index + 1 == keys_.size())
        return {};
    const Key& before = keys_[index - 1];
    const Key& after = keys_[index + 1];
    if ((key.value - before.value) * (after.value - key.value) <= 0)
        return {};
    const double slope = (after.value - before.value) / (after.frame - before.frame);
    return {slope, slope};
}

bool is_keyed(const Value& value)
{
    return value.find("keys") != nullptr;
}

const std::string* expression_text(const Value& value)
{
    const Value* expression = value.find("expr");
    return expression ? expression->text() : nullptr;
}

bool is_animated(const Value& value)
{
    if (const Value::Array* elements = value.array())
        return std::any_of(elements->begin(), elements->end(), is_animated);
    return is_keyed(value) || expression_text(value);
}

int keyed_components(const Value& keyed)
{
    std::size_t count = 1;
    for (const Value& key : key_list(keyed)) {
        if (const Value::Array* vector = (*key.array())[1].array())
            count = std::max(count, vector->size());
    }
    return static_cast<int>(count);
}

Curve read_curve(const Value& keyed, int component)
{
    std::vector<Key> keys;
    for (const Value& key : key_list(keyed))
        keys.push_back(read_key(*key.array(), component));
    std::sort(keys.begin(), keys.end(), [](const Key& a, const Key& b) { return a.frame < b.frame; });
    Curve curve;
    for (const Key& key : keys) {
        if (curve.find(key.frame))
            throw Error(fmt::format("two keys at frame {}", key.frame));
        curve.set(key);
    }
    return curve;
}

Value to_value(const Curve& curve)
{
    Value::Array keys;
    for (const Key& key : curve.keys()) {
        Value::Array fields{key.frame, key.value};
        if (key.interpolation != Interpolation::Smooth || key.slopes)
            fields.emplace_back(std::string(name_of(key.interpolation)));
        if (key.slopes)
            fields.emplace_back(key.slopes->in);
        if (key.slopes && key.slopes->out != key.slopes->in)
            fields.emplace_back(key.slopes->out);
        keys.emplace_back(std::move(fields));
    }
    return Value::Object{{"keys", std::move(keys)}};
}

} // namespace pragmatte
