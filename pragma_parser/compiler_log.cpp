// Reads `file:3:7: error: text` from clang and g++, and `file(3): error: text` with a caret below it from NVRTC.
#include "pragma_parser/characters.h"
#include "pragma_parser/unit.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

namespace pragmatte {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Removes `separator` and a number from the end of the text.
std::optional<int> take_last_number(std::string_view& text, char separator)
{
    const std::size_t at = text.rfind(separator);
    int number = 0;
    const char* last = text.data() + text.size();
    if (at == none || at + 1 == text.size() || std::from_chars(text.data() + at + 1, last, number).ptr != last)
        return std::nullopt;
    text = text.substr(0, at);
    return number;
}

Location read_location(std::string_view text)
{
    if (text.ends_with(')')) {
        std::string_view file = text.substr(0, text.size() - 1);
        if (const auto line = take_last_number(file, '('))
            return {std::string(file), *line};
    }
    const std::optional<int> last = take_last_number(text, ':');
    const std::optional<int> first = last ? take_last_number(text, ':') : std::nullopt;
    return {std::string(text), first.value_or(last.value_or(0)), first ? last.value_or(0) : 0};
}

/// clang and NVRTC say in notes after an error which lines led into a template. g++ names the function that it is in,
/// and then those lines, before the first of that function's errors.
enum class Level { Error, Warning, Note, Function, Caller };

struct Message {
    Level level;
    Location location;
    std::string text;
};

/// NVRTC's `instantiation of "..." at line 3 of file`, which follows an error within a template.
std::optional<Message> read_instantiation(std::string_view line)
{
    constexpr std::string_view before_line = "\" at line ";
    const std::size_t at = line.rfind(before_line);
    const std::size_t file = line.find(" of ", at);
    int number = 0;
    if (line.find("instantiation of \"") == none || file == none ||
        std::from_chars(line.data() + at + before_line.size(), line.data() + file, number).ec != std::errc())
        return std::nullopt;
    return Message{Level::Note, {std::string(without_outer_space(line.substr(file + 4))), number}, {}};
}

/// Without the names that the host adds, and with a remedy where the compiler's own words suggest none.
std::string in_authors_terms(std::string text)
{
    for (const std::string_view prefix : {entry_prefix, std::string_view("pragmatte::shading::")})
        for (std::size_t at = text.find(prefix); at != none; at = text.find(prefix, at))
            text.erase(at, prefix.size());
    if (text.starts_with("dynamic initialization is not supported for a __device__"))
        return "a GPU cannot compute a value outside a function: move it into one, or make it a #define";
    return text;
}

std::optional<Message> read_message(std::string_view line)
{
    constexpr std::pair<std::string_view, Level> markers[] = {
        {": error", Level::Error},     {": fatal error", Level::Error}, {": catastrophic error", Level::Error},
        {": warning", Level::Warning}, {": note", Level::Note},         {":   required from", Level::Caller}};
    // Echoed source is indented.
    if (line.empty() || is_space(line.front()))
        return read_instantiation(line);
    const auto* first = std::min_element(std::begin(markers), std::end(markers), [&](const auto& a, const auto& b) {
        return line.find(a.first) < line.find(b.first);
    });
    const std::size_t at = line.find(first->first);
    if (at == none && (line.find(": In ") != none || line.ends_with(": At global scope:")))
        return Message{Level::Function, {}, {}};
    if (at == none)
        return std::nullopt;
    std::string text(without_outer_space(line.substr(std::min(line.find(':', at + 1), line.size() - 1) + 1)));
    return Message{first->second, read_location(line.substr(0, at)), in_authors_terms(std::move(text))};
}

std::size_t indent_of(std::string_view line)
{
    return std::min(line.find_first_not_of(" \t"), line.size());
}

/// Moves a location in prepared source to the author's text; false if it is in no author's file. NVRTC gives no
/// column, but a caret that lies `past_indent` characters into the line.
bool place_in_original(Diagnostic& diagnostic, std::optional<int> past_indent,
                       const std::vector<const PreparedSource*>& sources)
{
    Location& where = diagnostic.location;
    for (const PreparedSource* source : sources) {
        const auto file = std::find_if(source->files.begin(), source->files.end(),
                                       [&](const SourceFile& f) { return f.path == where.file; });
        if (file == source->files.end())
            continue;
        diagnostic.source_line = line_of(file->text, where.line);
        if (where.column == 0)
            where.column = static_cast<int>(indent_of(diagnostic.source_line)) + past_indent.value_or(0) + 1;
        for (const Insertion& insertion : source->insertions)
            if (insertion.file == file - source->files.begin() && insertion.line == where.line &&
                insertion.column < where.column)
                where.column = std::max(where.column - insertion.length, insertion.column);
        return true;
    }
    return false;
}

std::optional<int> caret_past_indent(std::span<const std::string_view> following)
{
    for (std::size_t i = 1; i < following.size() && !read_message(following[i - 1]); ++i)
        if (without_outer_space(following[i]) == "^")
            return std::max(static_cast<int>(following[i].find('^')) - static_cast<int>(indent_of(following[i - 1])),
                            0);
    return std::nullopt;
}

} // namespace

std::vector<Diagnostic> read_compiler_log(std::string_view log, const std::vector<const PreparedSource*>& sources)
{
    std::vector<std::string_view> lines;
    for (; !log.empty(); log.remove_prefix(std::min(log.find('\n'), log.size() - 1) + 1))
        lines.push_back(line_of(log, 1));

    std::vector<Diagnostic> diagnostics;
    bool last_is_placed = true;
    // An error in our header or in generated code is shown at the author's line that led to it.
    const auto show_last_at = [&](const Diagnostic& place) {
        if (std::exchange(last_is_placed, true) || diagnostics.back().severity != Severity::Error)
            return;
        diagnostics.back().location = place.location;
        diagnostics.back().source_line = place.source_line;
    };
    std::optional<Diagnostic> caller;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::optional<Message> message = read_message(lines[i]);
        if (!message)
            continue;
        Diagnostic diagnostic{message->level == Level::Warning ? Severity::Warning : Severity::Error, message->location,
                              message->text};
        const bool placed = place_in_original(diagnostic, caret_past_indent(std::span(lines).subspan(i + 1)), sources);
        if (message->level == Level::Function) {
            caller.reset();
        } else if (message->level == Level::Caller) {
            if (placed && !caller)
                caller = std::move(diagnostic);
        } else if (message->level == Level::Note) {
            if (placed)
                show_last_at(diagnostic);
        } else {
            diagnostics.push_back(std::move(diagnostic));
            last_is_placed = placed;
            if (caller)
                show_last_at(*caller);
        }
    }
    // A template or a macro repeats its messages for each use.
    std::set<std::string> seen;
    std::erase_if(diagnostics, [&](const Diagnostic& found) { return !seen.insert(to_string(found)).second; });
    return diagnostics;
}

} // namespace pragmatte
