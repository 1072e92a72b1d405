// On the CPU a `__shared__` variable becomes a reference to memory that ends at a page which faults. Where that might
// change what the code means, the declaration stays as it is, and its overruns are not caught.
#include "pragma_parser/code.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words)
{
    return std::ranges::count(words, text) > 0;
}

/// Whether the declaration that goes on from there is of a function with a reference among its arguments.
bool takes_a_reference(const Code& code, int at)
{
    while (at < code.size() && !is_one_of(code[at], {"(", "=", "{", ";"}))
        ++at;
    for (int inside = at; code[at] == "(" && inside < code.partner(at); ++inside)
        if (code[inside] == "&")
            return true;
    return false;
}

/// A reference has another type, is no constant, and is not bound if a jump passes it.
bool may_tell_a_reference(const Code& code)
{
    for (int at = 0; at < code.size(); ++at)
        if (is_one_of(code[at], {"decltype", "typeof", "__typeof", "__typeof__", "goto"}) ||
            (is_one_of(code[at], {"constexpr", "consteval"}) && code[at - 1] != "if" && takes_a_reference(code, at)))
            return true;
    return false;
}

/// Whether the rest of the block has a label of a switch that began earlier.
bool has_a_case_after(const Code& code, int at)
{
    for (int depth = 0; at < code.size() && depth >= 0; ++at) {
        if (is_one_of(code[at], {"case", "default"}))
            return true;
        if (code[at] == "switch")
            at = code.partner(code.after(at + 1));
        else
            depth += code[at] == "{" ? 1 : code[at] == "}" ? -1 : 0;
    }
    return false;
}

struct Declaration {
    std::vector<std::string_view> names;
    int first = 0;
    /// Its semicolon.
    int end = 0;
};

/// Nothing unless the `__shared__` there starts a statement that defines no type, and in which each variable is a plain
/// `name` or `name[...]`.
std::optional<Declaration> read_declaration(const Code& code, int keyword)
{
    Declaration declaration{.first = keyword};
    while (is_one_of(code[declaration.first - 1], {"static", "volatile", "__device__"}))
        --declaration.first;
    if (!is_one_of(code[declaration.first - 1], {"", ";", "{", "}"}))
        return std::nullopt;
    std::size_t count = 1;
    int angles = 0;
    int& at = declaration.end;
    for (at = keyword; !is_one_of(code[at], {"", ";", "{", "extern"}); at = code.after(at)) {
        angles += code[at] == "<" ? 1 : code[at] == ">" ? -1 : 0;
        count += angles == 0 && code[at] == "," ? 1 : 0;
        if (angles == 0 && code.is_name(at) && is_one_of(code[at + 1], {"[", ",", ";"}))
            declaration.names.push_back(code[at]);
    }
    return code[at] == ";" && declaration.names.size() == count ? std::optional(declaration) : std::nullopt;
}

void wrap(Unit& unit, const Code& code, const Declaration& declaration)
{
    const std::string type = fmt::format("host_shared_{}", declaration.first);
    unit.insert(code.token(declaration.first).place, fmt::format("PRAGMATTE_BEGIN_SHARED({})", type));
    for (int at = declaration.first; at < declaration.end; at = code.after(at)) {
        if (code[at] == "static")
            unit.blank({&code.token(at), 1});
        else if (code[at] == "__shared__")
            unit.edits.push_back({EditKind::Overwrite, code.token(at).place, "host_block"});
    }
    std::string ending = "PRAGMATTE_END_SHARED ";
    for (const std::string_view name : declaration.names)
        ending += fmt::format("PRAGMATTE_NAME_SHARED({}, {})", type, name);
    unit.append(code.token(declaration.end), ending);
}

} // namespace

void guard_shared_memory(Unit& unit, const Code& code)
{
    if (may_tell_a_reference(code) ||
        std::ranges::any_of(unit.macros, [](const Macro& macro) { return may_tell_a_reference(Code(macro.body)); }))
        return;
    const auto is_macro = [&](std::string_view name) {
        return std::ranges::count(unit.macros, name, &Macro::name) > 0;
    };
    for (int at = 0; at < code.size(); ++at) {
        const std::optional<Declaration> found = code[at] == "__shared__" ? read_declaration(code, at) : std::nullopt;
        if (found && std::ranges::none_of(found->names, is_macro) && !has_a_case_after(code, at))
            wrap(unit, code, *found);
    }
}

} // namespace pragmatte
