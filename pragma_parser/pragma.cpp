#include "pragma_parser/pragma.h"

#include "pragma_parser/characters.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

/// Adds the string that starts at `at` to the word, and returns the position after it.
std::size_t read_quoted(const Sources& sources, const Excerpt& line, std::size_t at, std::string& word)
{
    const std::string_view text = line.text;
    const char quote = text[at];
    for (std::size_t i = at + 1; i < text.size(); ++i) {
        if (const std::size_t length = continuation_length(text.substr(i))) {
            i += length - 1;
            continue;
        }
        if (text[i] == quote)
            return i + 1;
        if (text[i] == '\\' && i + 1 < text.size() && (text[i + 1] == quote || text[i + 1] == '\\'))
            ++i;
        word += text[i];
    }
    sources.fail(line.place + at, "the quote is never closed");
}

bool is_brace(char c)
{
    return c == '{' || c == '}';
}

Word read_word(const Sources& sources, const Excerpt& line, std::size_t first)
{
    const std::string_view text = line.text;
    Word word{.place = line.place + first};
    std::size_t at = first;
    if (is_brace(text[at])) {
        word.text = text[at++];
    } else {
        while (at < text.size() && !is_space(text[at]) && !is_brace(text[at])) {
            // After a letter, ' is an apostrophe.
            if (text[at] == '"' || (text[at] == '\'' && (at == first || !continues_name(text[at - 1])))) {
                at = read_quoted(sources, line, at, word.text);
            } else {
                const bool escapes = text[at] == '\\' && at + 1 < text.size() && !continues_name(text[at + 1]);
                at += escapes ? 1 : 0;
                word.text += text[at++];
            }
        }
    }
    word.length = at - first;
    return word;
}

} // namespace

Excerpt Excerpt::from(std::size_t first, std::size_t length) const
{
    first = std::min(first, text.size());
    return {text.substr(first, length), place + first};
}

Excerpt Excerpt::trimmed() const
{
    const std::string_view inner = without_outer_space(text);
    return inner.empty() ? from(0, 0) : from(inner.data() - text.data(), inner.size());
}

Excerpt Excerpt::unquoted() const
{
    const bool quoted =
        text.size() >= 2 && (text[0] == '"' || text[0] == '\'') && text.find(text[0], 1) == text.size() - 1;
    return quoted ? from(1, text.size() - 2) : *this;
}

Pragma::Pragma(const Sources& sources, const Token& token)
    : sources_(&sources), text_(clean_pragma(token.text)), start_(token.place)
{
    constexpr std::string_view keyword = "pragma";
    const Excerpt line = from(start_ + (text_.find(keyword) + keyword.size()));
    name_ = std::string(line.text.begin(), std::find_if_not(line.text.begin(), line.text.end(), continues_name));
    place_ = line.place;
}

std::vector<Word> Pragma::words(std::string_view usage, std::size_t least, std::size_t most) const
{
    const Excerpt line = rest();
    std::vector<Word> result;
    for (std::size_t at = 0; at < line.text.size();) {
        if (is_space(line.text[at])) {
            ++at;
        } else {
            result.push_back(read_word(*sources_, line, at));
            at += result.back().length;
        }
    }
    if (result.size() < least)
        fail_usage(line.place + line.text.size(), usage);
    if (result.size() > most)
        fail_usage(result[most].place, usage);
    return result;
}

void Pragma::fail_usage(Place place, std::string_view usage) const
{
    sources_->fail(place, fmt::format("expected #pragma {} {}", name_, usage));
}

Excerpt Pragma::from(Place place) const
{
    return Excerpt{text_, start_}.from(place.offset - start_.offset).trimmed();
}

std::string join_words(const std::vector<Word>& words, std::size_t first)
{
    std::string text;
    for (std::size_t i = first; i < words.size(); ++i)
        text += (i > first ? " " : "") + words[i].text;
    return text;
}

} // namespace pragmatte
