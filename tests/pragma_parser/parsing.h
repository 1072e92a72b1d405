// Short forms for the parser's tests.
#pragma once

#include "pragma_parser/parse.h"

#include <gmock/gmock.h>

#include <map>
#include <string>

namespace pragmatte::test {

using Files = std::map<std::string, std::string>;

inline ParsedOperator parsed(const std::string& text, const Files& includes = {})
{
    return parse_operator({"dir/op.cu", text}, [&](const std::string& path) {
        return includes.contains(path) ? std::optional(includes.at(path)) : std::nullopt;
    });
}

inline OpDefinition defined(const std::string& text)
{
    return parsed(text).definition;
}

/// The whole message, or `no error`.
inline std::string error_of(const std::string& text, const Files& includes = {})
{
    try {
        parsed(text, includes);
    } catch (const ParseError& error) {
        return error.what();
    }
    return "no error";
}

inline std::vector<std::string> warnings_of(const OpDefinition& definition)
{
    std::vector<std::string> warnings;
    warnings.reserve(definition.warnings.size());
    for (const Diagnostic& warning : definition.warnings)
        warnings.push_back(to_string(warning));
    return warnings;
}

inline std::vector<std::string> parameter_names(const OpDefinition& definition)
{
    std::vector<std::string> names;
    names.reserve(definition.parameters.size());
    for (const ParameterDefinition& parameter : definition.parameters)
        names.push_back(parameter.name);
    return names;
}

/// A scope of plain numbers.
inline Scope numbers(const std::map<std::string, double, std::less<>>& values)
{
    return [values](const Reference& reference) -> std::optional<ExpressionValue> {
        const auto found = values.find(reference.name);
        return found != values.end() && reference.member.empty() ? std::optional(ExpressionValue{{found->second}})
                                                                 : std::nullopt;
    };
}

} // namespace pragmatte::test
