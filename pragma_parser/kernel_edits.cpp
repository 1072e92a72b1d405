// A raw kernel is launched through a generated one, so the author's becomes a device function.
#include "pragma_parser/code.h"
#include "pragma_parser/header.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

/// `extern __shared__ float tile[];` becomes `float *const tile = host_dynamic_shared();`, which a CPU can link too.
void edit_dynamic_shared(Header& header, Tokens rest, int depth)
{
    const auto end = std::find_if(rest.begin(), rest.end(), [](const Token& token) { return token.text == ";"; });
    const auto open = std::find_if(rest.begin(), end, [](const Token& token) { return token.text == "["; });
    if (end == rest.end() || open == end || open[1].text != "]" || open[-1].kind != TokenKind::Name)
        header.sources.fail(rest[0].place, "expected extern __shared__ TYPE NAME[];");
    if (depth == 0)
        header.sources.fail(rest[0].place, "declare an extern __shared__ array inside the function that uses it");
    if (!header.definition.shared_bytes)
        header.sources.fail(rest[0].place, "an extern __shared__ array needs its size: add #pragma sharedmemory BYTES");
    header.unit.blank(rest.first(2));
    // Only `tile[][8]` needs parentheses, and g++ warns of others.
    const bool has_rows = open[2].text == "[";
    header.unit.insert(open[-1].place, has_rows ? "(*const " : "*const ");
    header.unit.edits.push_back({EditKind::Overwrite, open->place, has_rows ? ")" : " "});
    header.unit.blank({open + 1, 1});
    header.unit.insert(end->place, "= host_dynamic_shared()");
}

struct Declaration {
    std::vector<std::string_view> names;
    /// Its semicolon.
    int end = 0;
};

/// Nothing unless each variable is a plain `name` or `name[...]`.
std::optional<Declaration> read_declaration(const Code& code, int first)
{
    Declaration declaration;
    std::size_t count = 1;
    int angles = 0;
    for (int& at = declaration.end = first; at < code.size() && code[at] != ";"; at = code.after(at)) {
        angles += code[at] == "<" ? 1 : code[at] == ">" ? -1 : 0;
        count += angles == 0 && code[at] == "," ? 1 : 0;
        if (angles == 0 && code.is_name(at) && (code[at + 1] == "[" || code[at + 1] == "," || code[at + 1] == ";"))
            declaration.names.push_back(code[at]);
    }
    return code[declaration.end] == ";" && declaration.names.size() == count ? std::optional(declaration)
                                                                             : std::nullopt;
}

/// Wraps the declaration that has its `__shared__` there in the macros of ops/include/threads.cuh. One that cannot be
/// read without types stays as it is: it works the same, but the CPU does not catch its overruns.
void edit_static_shared(Unit& unit, const Code& code, int keyword)
{
    int first = keyword;
    while (code[first - 1] == "static" || code[first - 1] == "volatile" || code[first - 1] == "__device__")
        --first;
    const std::optional<Declaration> declaration = read_declaration(code, first);
    if (!declaration || (first > 0 && code[first - 1] != ";" && code[first - 1] != "{" && code[first - 1] != "}"))
        return;
    for (int at = first; at < declaration->end; at = code.after(at))
        if (code[at] == "static")
            unit.blank({&code.token(at), 1});
    const std::string type = fmt::format("host_shared_{}", keyword);
    std::string ending = "PRAGMATTE_END_SHARED ";
    for (const std::string_view name : declaration->names)
        ending += fmt::format("PRAGMATTE_NAME_SHARED({}, {})", type, name);
    unit.insert(code.token(first).place, fmt::format("PRAGMATTE_BEGIN_SHARED({})", type));
    unit.edits.push_back({EditKind::Overwrite, code.token(keyword).place, "host_block"});
    unit.append(code.token(declaration->end), ending);
}

} // namespace

void prepare_kernels(Header& header)
{
    const Tokens code = header.unit.code;
    const Code bracketed(code);
    const bool has_kernel = std::ranges::count(code, "__global__", &Token::text) > 0;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < code.size(); ++i) {
        const std::string_view text = code[i].text;
        const std::string_view next = code[i + 1].text;
        depth += text == "{" ? 1 : text == "}" ? -1 : 0;
        if (text == "__global__") {
            header.unit.edits.push_back({EditKind::Overwrite, code[i].place, "__device__"});
        } else if (text == "__launch_bounds__" && next == "(") {
            const std::size_t close = closing_bracket(header.sources, code, i + 1);
            header.unit.blank(code.subspan(i, close + 1 - i));
            i = close;
        } else if (text == "extern" && next == "\"C\"" && i + 2 < code.size() && code[i + 2].text != "{") {
            header.unit.blank(code.subspan(i, 2));
        } else if ((text == "extern" && next == "__shared__") || (text == "__shared__" && next == "extern")) {
            edit_dynamic_shared(header, code.subspan(i), depth);
            while (code[i].text != ";")
                ++i;
        } else if (text == "__shared__" && has_kernel) {
            edit_static_shared(header.unit, bracketed, static_cast<int>(i));
        }
    }
}

} // namespace pragmatte
