// Keyed values. A graph states them as `{"keys": [[frame, value, interpolation, slope in, slope out], ...]}`, where all
// after the value is optional.
#pragma once

#include "host/core/base/value.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// How a curve leaves a key.
enum class Interpolation { Smooth, Linear, Constant };

/// As a key states it. Reading throws Error.
Interpolation read_interpolation(const Value& value);
std::string_view name_of(Interpolation interpolation);

/// In value per frame.
struct Slopes {
    double in = 0;
    double out = 0;

    bool operator==(const Slopes&) const = default;
};

struct Key {
    double frame = 0;
    double value = 0;
    Interpolation interpolation = Interpolation::Smooth;
    /// Unset, they are automatic.
    std::optional<Slopes> slopes;

    bool operator==(const Key&) const = default;
};

/// One number over time. Its keys are in order, one for a frame.
class Curve {
public:
    const std::vector<Key>& keys() const { return keys_; }

    /// Adds a key, or replaces the one at its frame.
    void set(const Key& key);
    /// Keys a value. A key that is already at that frame keeps its interpolation and slopes.
    void set_value(double frame, double value);
    /// Whether there was a key at that frame.
    bool erase(double frame);
    const Key* find(double frame) const;

    /// The value holds beyond the end keys, and is 0 without any.
    double at(double frame) const;
    /// A key's own slopes, or else Catmull-Rom's, which are flat at the ends and at extrema.
    Slopes slopes(std::size_t index) const;

    bool operator==(const Curve&) const = default;

private:
    std::vector<Key> keys_;
};

/// Whether a value is `{"keys": ...}`.
bool is_keyed(const Value& value);
/// The text of `{"expr": ...}`, or null.
const std::string* expression_text(const Value& value);
/// Whether a value, or an element of it, is keyed or an expression.
bool is_animated(const Value& value);

/// The number of components that a keyed value states: 1 unless its keys hold vectors. Throws Error.
int keyed_components(const Value& keyed);
/// One component of a keyed value; a scalar fills a vector. Throws Error.
Curve read_curve(const Value& keyed, int component = 0);
/// A curve with at least one key, as a graph states it.
Value to_value(const Curve& curve);

} // namespace pragmatte
