#include "ui/properties/parameter_widget.h"

namespace pragmatte {
namespace {

bool suits(const Operator&, const ParameterDefinition& parameter)
{
    return is_menu(parameter);
}

void draw(const ParameterRow& row)
{
    std::vector<std::string> labels;
    std::string shown = row.value.text;
    for (const Choice& choice : row.definition.choices) {
        labels.push_back(choice.label);
        if (choice.token == row.value.text)
            shown = choice.label;
    }
    if (const std::optional<int> picked = menu(row.name(), shown, labels, row.width))
        row.set_numbers({static_cast<double>(*picked)});
}

const bool registered = register_parameter_widget({1, suits, draw});

} // namespace
} // namespace pragmatte
