// The functions of a file, their arguments, and the values of defaults.
#pragma once

#include "pragma_parser/unit.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

struct Function {
    Token name;
    Tokens prefix; ///< qualifiers and the return type
    Tokens arguments;
    Tokens body; ///< between the braces

    bool has_prefix(std::string_view word) const;
};

/// One argument as it is written.
struct Declarator {
    std::string type;
    Place type_place;
    std::string name;
    Place place;
    bool exported = false;
    std::optional<Tokens> extent; ///< between the brackets of an array
    Tokens initializer;           ///< from the `=` on; empty without a default
};

/// The macros and `const` values of a file that are plain numbers, for defaults and array sizes.
using Constants = std::map<std::string, ExpressionValue, std::less<>>;

/// The constants must outlive it.
Scope scope_of(const Constants& constants);

struct Outline {
    /// Definitions outside any class or namespace; in a declaration, prototypes too.
    std::vector<Function> functions;
    Constants constants;
};

Outline read_outline(const Sources& sources, const Unit& unit, Dialect dialect);

std::vector<Declarator> read_declarators(const Sources& sources, const Function& function, Dialect dialect);

/// Nothing if no parameter can have that type.
std::optional<ValueType> parameter_type(const Declarator& declarator, Dialect dialect);

/// The parameter that an argument declares, with its default. Throws ParseError.
ParameterDefinition read_parameter(Sources& sources, const Constants& constants, const Declarator& declarator,
                                   Dialect dialect);

/// Throws ParseError unless the text is a constant.
ExpressionValue evaluate_constant(const Sources& sources, const Constants& constants, const Excerpt& excerpt);

} // namespace pragmatte
