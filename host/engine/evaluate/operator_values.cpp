#include "host/engine/evaluate/operator_values.h"

namespace pragmatte {

OperatorValues::OperatorValues(const Parameters& parameters) : parameters_(parameters)
{
    for (const Derived& derived : parameters.definition().derived)
        derived_.push_back(evaluate(derived.expression));
}

ExpressionValue OperatorValues::evaluate(const Expression& expression) const
{
    return expression.evaluate([this](const Reference& reference) -> std::optional<ExpressionValue> {
        if (!reference.member.empty())
            return std::nullopt;
        for (std::size_t i = 0; i < derived_.size(); ++i)
            if (parameters_.definition().derived[i].name == reference.name)
                return derived_[i];
        return parameters_.lookup(reference.name);
    });
}

ExpressionValue OperatorValues::value(const Argument& argument) const
{
    if (argument.origin == Origin::Derived)
        return derived_[argument.index];
    if (argument.origin == Origin::Parameter)
        return parameters_.lookup(parameters_.definition().parameters[argument.index].name).value();
    return evaluate(argument.expression.value());
}

NumberOperand OperatorValues::operand(const Argument& argument) const
{
    NumberOperand operand{argument.value_type};
    if (argument.origin == Origin::Parameter) {
        const ParameterDefinition& parameter = parameters_.definition().parameters[argument.index];
        operand.compiled_in = is_toggle(parameter) || !parameter.choices.empty();
        if (parameter.type == argument.value_type) {
            operand.numbers = parameters_[argument.index].numbers;
            return operand;
        }
    }
    const ExpressionValue numbers = value(argument);
    for (int component = 0; component < component_count(argument.value_type); ++component)
        operand.numbers.push_back(numbers[component]);
    return operand;
}

std::array<double, 2> OperatorValues::reach(const Argument& argument) const
{
    if (!argument.reach)
        return {};
    const ExpressionValue distance = evaluate(*argument.reach);
    return {distance[0] > 0 ? distance[0] : 0, distance[1] > 0 ? distance[1] : 0};
}

Bounds OperatorValues::bounds() const
{
    for (const Bounds& candidate : parameters_.definition().bounds)
        if (!candidate.when || evaluate(*candidate.when).is_true())
            return candidate;
    return {};
}

} // namespace pragmatte
