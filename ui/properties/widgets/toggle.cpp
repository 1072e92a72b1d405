#include "ui/model/operator_search.h"
#include "ui/properties/parameter_widget.h"

namespace pragmatte {
namespace {

bool suits(const Operator&, const ParameterDefinition& parameter)
{
    return is_checkbox(parameter);
}

void draw(const ParameterRow& row)
{
    bool on = row.value.numbers.front() != 0;
    if (checkbox(row.name(), on, title_of(row.definition)))
        row.set_numbers({on ? 1.0 : 0.0});
}

const bool registered = register_parameter_widget({1, suits, draw});

} // namespace
} // namespace pragmatte
