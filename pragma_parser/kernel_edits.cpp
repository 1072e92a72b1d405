// A raw kernel is launched through a generated one, so the author's becomes a device function.
#include "pragma_parser/code.h"
#include "pragma_parser/header.h"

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

} // namespace

void prepare_kernels(Header& header)
{
    const Tokens code = header.unit.code;
    if (std::ranges::count(code, "__global__", &Token::text) > 0)
        guard_shared_memory(header.unit, Code(code));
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
        }
    }
}

} // namespace pragmatte
