#include "host/tools/authoring/warnings.h"

#include "host/cpu/compiler.h"

#include <algorithm>
#include <regex>

namespace pragmatte {

std::optional<std::vector<Diagnostic>> compiler_warnings(const Program& program, const Operator& op)
{
    const std::string source = program.source();
    if (op.source.text.empty() || source.find(op.source.text) == std::string::npos)
        return std::nullopt;
    std::vector<Diagnostic> warnings = read_compiler_log(cpu_compiler_warnings(source), {&op.source});
    std::erase_if(warnings, [](const Diagnostic& found) {
        return found.severity != Severity::Warning || found.source_line.empty();
    });
    // The header words its own warnings as deprecations, which clang gives once for a template and again for its
    // instance.
    static const std::regex of_the_header("'.*' is deprecated: (a vector .*) \\[-W.*");
    for (Diagnostic& warning : warnings)
        warning.message = std::regex_replace(warning.message, of_the_header, "$1");
    const auto are_equal = [](const Diagnostic& a, const Diagnostic& b) { return to_string(a) == to_string(b); };
    warnings.erase(std::unique(warnings.begin(), warnings.end(), are_equal), warnings.end());
    return warnings;
}

} // namespace pragmatte
