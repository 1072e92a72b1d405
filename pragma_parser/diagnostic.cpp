#include "pragma_parser/diagnostic.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace pragmatte {
namespace {

constexpr std::size_t widest_excerpt = 200;

bool continues_character(char c)
{
    return (static_cast<unsigned char>(c) & 0xc0) == 0x80;
}

/// Control characters in a file must not reach the terminal.
std::string printable(std::string_view text)
{
    std::string result(text);
    for (char& c : result)
        if ((static_cast<unsigned char>(c) < ' ' && c != '\t' && c != '\n') || c == '\x7f')
            c = ' ';
    return result;
}

std::string excerpt(std::string_view line, int column)
{
    std::size_t caret = std::min<std::size_t>(std::max(column, 1) - 1, line.size());
    std::size_t first = caret < widest_excerpt ? 0 : caret - widest_excerpt / 2;
    while (first < caret && continues_character(line[first]))
        ++first;
    std::size_t end = std::min(line.size(), first + widest_excerpt);
    while (end < line.size() && end > caret && continues_character(line[end]))
        --end;
    line = line.substr(first, end - first);
    caret -= first;

    std::string result = "\n" + printable(line);
    if (column <= 0)
        return result;
    result += '\n';
    for (const char c : line.substr(0, caret))
        if (!continues_character(c))
            result += c == '\t' ? '\t' : ' ';
    return result + '^';
}

} // namespace

std::string to_string(const Diagnostic& diagnostic)
{
    const Location& where = diagnostic.location;
    std::string result = where.file;
    if (!result.empty()) {
        if (where.line > 0)
            result += ':' + std::to_string(where.line) + ':' + std::to_string(std::max(where.column, 1));
        result += ": ";
    }
    result += diagnostic.severity == Severity::Error ? "error: " : "warning: ";
    result += printable(diagnostic.message);
    if (!diagnostic.source_line.empty())
        result += excerpt(diagnostic.source_line, where.column);
    return result;
}

ParseError::ParseError(Diagnostic diagnostic)
    : std::runtime_error(to_string(diagnostic)), diagnostic_(std::move(diagnostic))
{
}

} // namespace pragmatte
