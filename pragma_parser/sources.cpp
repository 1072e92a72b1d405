#include "pragma_parser/sources.h"

#include <algorithm>
#include <utility>

namespace pragmatte {
namespace {

constexpr std::size_t most_bytes = std::size_t{8} << 20;
constexpr std::size_t most_warnings = 100;

/// Code that was pasted from a web page often has no-break spaces, which would hide a pragma. Those in quotes stay.
std::string with_plain_spaces(std::string_view text)
{
    constexpr std::string_view no_break_space = "\u00A0";
    std::string plain;
    for (bool quoted = false; !text.empty();) {
        const bool replaced = !quoted && text.starts_with(no_break_space);
        const std::string_view piece = text.substr(0, replaced || text.front() == '\\' ? 2 : 1);
        plain += replaced ? " " : piece;
        quoted = piece != "\n" && quoted != (piece == "\"");
        text.remove_prefix(piece.size());
    }
    return plain;
}

std::string_view without_bom(std::string_view text)
{
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

} // namespace

int Sources::add(SourceFile file)
{
    file.text = with_plain_spaces(without_bom(file.text));
    total_bytes_ += file.text.size();
    if (total_bytes_ > most_bytes)
        throw ParseError({.location = {file.path, 1, 1}, .message = "an operator's source is at most 8 MB"});

    File& added = files_.emplace_back(File{std::move(file), {0}});
    const std::string& text = added.source.text;
    for (std::size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1))
        added.line_starts.push_back(end + 1);
    if (const std::size_t zero = text.find('\0'); zero != std::string::npos)
        fail({size() - 1, zero}, "the file holds a zero byte: save it as UTF-8 text");
    return size() - 1;
}

Location Sources::location(Place place) const
{
    const File& file = files_[place.file];
    const auto next = std::upper_bound(file.line_starts.begin(), file.line_starts.end(), place.offset);
    return {file.source.path, static_cast<int>(next - file.line_starts.begin()),
            static_cast<int>(place.offset - next[-1]) + 1};
}

Diagnostic Sources::with_line(Diagnostic diagnostic) const
{
    const int line = diagnostic.location.line;
    for (const File& file : files_) {
        if (file.source.path == diagnostic.location.file && line >= 1 && line <= std::ssize(file.line_starts)) {
            diagnostic.source_line = line_of(std::string_view(file.source.text).substr(file.line_starts[line - 1]), 1);
            break;
        }
    }
    return diagnostic;
}

void Sources::fail(Place place, std::string message) const
{
    throw ParseError(with_line({.location = location(place), .message = std::move(message)}));
}

void Sources::warn(Location where, std::string message)
{
    if (takes_warnings())
        warnings_.push_back(with_line({Severity::Warning, std::move(where), std::move(message)}));
}

bool Sources::takes_warnings() const
{
    return warnings_.size() < most_warnings;
}

std::string_view line_of(std::string_view text, int line)
{
    for (; line > 1; --line) {
        const std::size_t end = text.find('\n');
        if (end == std::string_view::npos)
            return {};
        text.remove_prefix(end + 1);
    }
    text = text.substr(0, text.find('\n'));
    return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
}

} // namespace pragmatte
