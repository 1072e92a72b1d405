// The values of a node's parameters at one time.
#pragma once

#include "host/core/base/value.h"
#include "pragma_parser/definition.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

struct ParameterValue {
    /// As in ParameterDefinition::default_numbers.
    std::vector<double> numbers;
    /// A string, or a menu's token.
    std::string text;
    Value object;

    bool operator==(const ParameterValue&) const = default;
};

bool is_menu(const ParameterDefinition& parameter);
bool is_toggle(const ParameterDefinition& parameter);
/// Whether keys and expressions apply: numbers, vectors, toggles and menus.
bool can_animate(const ParameterDefinition& parameter);

ParameterValue default_value(const ParameterDefinition& parameter);
/// From a constant as a graph file would state it. Throws Error if it does not suit the parameter.
ParameterValue read_constant(const ParameterDefinition& parameter, const Value& constant);
/// As a saved graph states it.
Value to_value(const ParameterDefinition& parameter, const ParameterValue& value);
/// Nothing for what no expression can hold: ramps, objects and arrays of more than four numbers.
std::optional<ExpressionValue> to_expression_value(const ParameterDefinition& parameter, const ParameterValue& value);

/// The position of a parameter. Throws Error with the nearest valid name.
std::size_t parameter_index(const OpDefinition& definition, std::string_view name);

/// A value for each parameter of a definition, which must outlive it. Asking for a name that the definition lacks is a
/// mistake in the program, and throws std::logic_error.
class Parameters {
public:
    /// All at their defaults.
    explicit Parameters(const OpDefinition& definition);
    /// The same, for a definition that nothing else may keep alive.
    explicit Parameters(std::shared_ptr<const OpDefinition> definition);

    const OpDefinition& definition() const { return *definition_; }
    bool has(std::string_view name) const { return definition_->find_parameter(name) != nullptr; }

    /// By position in the definition.
    const ParameterValue& operator[](std::size_t index) const { return values_[index]; }
    ParameterValue& operator[](std::size_t index) { return values_[index]; }
    const ParameterValue& value(std::string_view name) const;

    double number(std::string_view name) const { return value(name).numbers.front(); }
    int integer(std::string_view name) const { return static_cast<int>(number(name)); }
    bool flag(std::string_view name) const { return number(name) != 0; }
    std::span<const double> numbers(std::string_view name) const { return value(name).numbers; }
    const std::string& text(std::string_view name) const { return value(name).text; }
    const Value& object(std::string_view name) const { return value(name).object; }

    /// Takes a constant as a graph file would state it. Throws Error if it does not suit the parameter.
    Parameters& set(std::string_view name, const Value& constant);
    Parameters& set_numbers(std::string_view name, std::vector<double> numbers);

    /// For a Scope: the value of the parameter with that name, if there is one.
    std::optional<ExpressionValue> lookup(std::string_view name) const;

private:
    std::shared_ptr<const OpDefinition> definition_;
    std::vector<ParameterValue> values_;
};

} // namespace pragmatte
