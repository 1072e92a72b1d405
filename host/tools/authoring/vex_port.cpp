#include "host/tools/authoring/vex_port.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/graph/literals.h"
#include "host/graph/parameters.h"
#include "pragma_parser/characters.h"
#include "pragma_parser/common_parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

namespace pragmatte {
namespace {

/// More than an operator has any use for; VEX contexts may allow thousands.
constexpr int most_inputs = 16;

/// C++'s keywords, and the types and built-in variables that an operator sees.
constexpr std::string_view taken_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int "
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t "
    "while xor xor_eq float2 float3 float4 Image Pixel Ramp Time connected ";

/// For each parameter that a kernel can take, its name there.
using Names = std::map<std::string, std::string>;

bool is_portable(const ParameterDefinition& parameter)
{
    return is_menu(parameter) || !parameter.default_numbers.empty();
}

std::string free_name(const OpDefinition& definition, std::string name, bool is_new)
{
    if (name.starts_with("host_"))
        name.insert(0, "vex_");
    while (is_reserved_name(name) || taken_words.find(' ' + name + ' ') != std::string_view::npos ||
           (is_new && definition.find_parameter(name))) {
        name += '_';
        is_new = true;
    }
    return name;
}

std::string in_quotes(std::string_view text)
{
    std::string result = "\"";
    for (const char letter : text)
        result +=
            letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter == '\n' ? ' ' : letter};
    return result + '"';
}

/// Back from an expression to Houdini's braces. Empty if it reads a parameter that is left out.
std::string condition_text(const Expression& condition, const Names& names, int inputs)
{
    std::string text = condition.text();
    const std::vector<NameUse> uses = condition.names();
    for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
        const auto input = use->name.starts_with("hasinput") ? as_integer(use->name.substr(8)) : std::nullopt;
        if (!names.contains(use->name) && use->name != "ninputs" && input.value_or(inputs) >= inputs)
            return {};
        // A vector's comparison stands in `all(...)` or `any(...)`.
        const std::size_t call = use->offset >= 4 && text[use->offset - 1] == '(' ? 4 : 0;
        if (call > 0)
            text.erase(text.find(')', use->offset), 1);
        text.replace(use->offset - call, call + use->name.size(),
                     names.contains(use->name) ? names.at(use->name)
                     : input                   ? fmt::format("hasinput({})", *input)
                                               : "ninputs()");
    }
    for (const auto& [symbol, replacement] : {std::pair{" && ", " "}, std::pair{" || ", " } { "}}) {
        for (std::size_t at = text.find(symbol); at != std::string::npos; at = text.find(symbol, at))
            text.replace(at, 4, replacement);
    }
    return "{ " + text + " }";
}

std::string parameter_pragmas(const ParameterDefinition& parameter, const Names& names, int inputs)
{
    const std::string& name = names.at(parameter.name);
    std::string text;
    const auto add = [&](std::string_view pragma, const std::string& words) {
        text += words.empty() ? "" : fmt::format("#pragma {:<8} {} {}\n", pragma, name, words);
    };
    add("label", parameter.label == name ? "" : in_quotes(parameter.label));
    add("parmhelp", parameter.help.empty() ? "" : in_quotes(parameter.help));
    if (const auto& range = parameter.range)
        add("range", fmt::format("{}{} {}{}", range->low, range->clamps_low ? "!" : "", range->high,
                                 range->clamps_high ? "!" : ""));
    for (const Hint hint : parameter.hints)
        add("hint", std::string(name_of(hint)));
    for (const Choice& choice : parameter.choices)
        add("choice", in_quotes(choice.token) + ' ' + in_quotes(choice.label));
    add("disablewhen", parameter.disable_when ? condition_text(*parameter.disable_when, names, inputs) : "");
    add("hidewhen", parameter.hide_when ? condition_text(*parameter.hide_when, names, inputs) : "");
    if (!parameter.group.empty())
        text += fmt::format("#pragma group    {} {}\n", in_quotes(parameter.group), name);
    return text;
}

std::string argument_text(const ParameterDefinition& parameter, const std::string& name)
{
    const std::vector<double> numbers = default_value(parameter).numbers;
    if (is_menu(parameter))
        return fmt::format("int {} = {}", name, numbers.empty() ? 0 : numbers.front());
    if (parameter.type == ValueType::FloatArray)
        return fmt::format("float {}[{}] = {{{}}}", name, numbers.size(), fmt::join(numbers, ", "));
    if (numbers.size() == 1)
        return fmt::format("{} {} = {}", name_of(parameter.type), name, numbers.front());
    return fmt::format("{} {} = {{{}}}", name_of(parameter.type), name, fmt::join(numbers, ", "));
}

std::string identity_pragmas(const OpDefinition& definition, const std::string& name, int inputs)
{
    std::string text =
        fmt::format("#pragma opname      {}\n#pragma oplabel     {}\n", name, in_quotes(definition.label));
    for (const auto& [pragma, all] : {std::pair{"help", &definition.help}, std::pair{"info", &definition.info}}) {
        std::istringstream lines(*all);
        for (std::string line; std::getline(lines, line);)
            text += fmt::format("#pragma {:<11} {}\n", pragma, in_quotes(line));
    }
    if (definition.min_inputs > 0)
        text += fmt::format("#pragma opmininputs {}\n", std::min(definition.min_inputs, inputs));
    for (int index = 0; index < std::min(inputs, definition.max_inputs); ++index)
        text += fmt::format("#pragma inputlabel  {} {}\n", index + 1, in_quotes(definition.inputs[index].label));
    return text;
}

/// A backslash at a line's end would carry the comment on.
std::string as_comment(std::string_view source)
{
    std::string text;
    std::istringstream lines{std::string(source.substr(source.starts_with("\xEF\xBB\xBF") ? 3 : 0))};
    for (std::string line; std::getline(lines, line);) {
        std::erase(line, '\r');
        line.erase(line.find_last_not_of(" \t\\") + 1);
        text += line.empty() ? "//\n" : "// " + line + '\n';
    }
    return text;
}

} // namespace

bool is_vex_file(std::string_view path)
{
    return path.size() > 4 && equal_ignoring_case(path.substr(path.size() - 4), ".vfl");
}

OperatorHandle load_vex(const std::string& file)
{
    const SourceFile source{file, read_file(file, operator_bytes_limit)};
    try {
        return std::make_shared<Operator>(Operator{parse_vex(source), {.files = {source}}, hash_of(source.text), file});
    } catch (const ParseError& error) {
        throw Error(to_string(error.diagnostic()));
    }
}

std::string start_port(const Operator& vex, const std::string& name)
{
    const OpDefinition& definition = vex.definition;
    const int inputs = std::clamp(definition.max_inputs, 1, most_inputs);
    std::vector<std::string> arguments;
    arguments.reserve(inputs);
    for (int index = 0; index < inputs; ++index)
        arguments.push_back("float4 " +
                            free_name(definition, inputs == 1 ? "source" : fmt::format("input{}", index + 1), true));
    const std::string first_input = arguments.front().substr(arguments.front().find(' ') + 1);

    Names names;
    for (const ParameterDefinition& parameter : definition.parameters) {
        if (is_portable(parameter))
            names[parameter.name] = free_name(definition, parameter.name, false);
    }
    std::string pragmas;
    for (const ParameterDefinition& parameter : definition.parameters) {
        if (is_portable(parameter)) {
            pragmas += parameter_pragmas(parameter, names, inputs);
            arguments.push_back(argument_text(parameter, names[parameter.name]));
        } else {
            pragmas += fmt::format("// Left out, because a kernel cannot take it: {} {}\n", name_of(parameter.type),
                                   parameter.name);
        }
    }
    return fmt::format("{}\n{}\n__device__ float4 {}(\n    {})\n{{\n    return {};\n}}\n\n// The VEX to port:\n//\n{}",
                       identity_pragmas(definition, name, inputs), pragmas, name, fmt::join(arguments, ",\n    "),
                       first_input, as_comment(vex.source.files.front().text));
}

} // namespace pragmatte
