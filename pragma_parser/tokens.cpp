#include "pragma_parser/tokens.h"

#include "pragma_parser/characters.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// Up to, and without, the line end that no `\` continues.
std::size_t line_length(std::string_view text)
{
    std::size_t length = 0;
    while (length < text.size() && text[length] != '\n')
        length += std::max<std::size_t>(continuation_length(text.substr(length)), 1);
    return length;
}

/// With both quotes; 0 if the line ends first.
std::size_t quoted_length(std::string_view text)
{
    for (std::size_t at = 1; at < text.size() && text[at] != '\n';) {
        if (text[at] == text[0])
            return at + 1;
        at += std::max<std::size_t>(continuation_length(text.substr(at)), text[at] == '\\' ? 2 : 1);
    }
    return 0;
}

std::size_t number_length(std::string_view text)
{
    std::size_t length = 1;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const char before = to_lower(text[length - 1]);
        const bool sign = (c == '+' || c == '-') && (before == 'e' || before == 'p');
        const bool separator = c == '\'' && length + 1 < text.size() && continues_name(text[length + 1]);
        if (!continues_name(c) && c != '.' && !sign && !separator)
            break;
    }
    return length;
}

std::size_t name_length(std::string_view text)
{
    const auto in_name = [](char c) { return continues_name(c) || static_cast<unsigned char>(c) >= 0x80; };
    return std::find_if_not(text.begin(), text.end(), in_name) - text.begin();
}

bool starts_pragma(std::string_view text)
{
    const std::size_t word = text.find_first_not_of(" \t", 1);
    return text.front() == '#' && word != none && text.substr(word, name_length(text.substr(word))) == "pragma";
}

class Lexer {
public:
    Lexer(const Sources& sources, int file) : sources_(sources), place_{file, 0}, rest_(sources[file].text) {}

    std::vector<Token> run()
    {
        std::vector<Token> tokens;
        for (skip_space(); !rest_.empty(); skip_space()) {
            tokens.push_back(next());
            starts_line_ = false;
        }
        return tokens;
    }

private:
    void skip(std::size_t length)
    {
        rest_.remove_prefix(length);
        place_.offset += length;
    }

    void skip_space()
    {
        while (!rest_.empty()) {
            if (is_space(rest_.front())) {
                if (rest_.front() == '\n') {
                    starts_line_ = true;
                    has_open_quote_ = false;
                }
                skip(1);
            } else if (const std::size_t length = continuation_length(rest_)) {
                skip(length);
            } else if (rest_.starts_with("//")) {
                skip(line_length(rest_));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == none)
                    sources_.fail(place_, "the comment is never closed");
                skip(end + 2);
            } else {
                return;
            }
        }
    }

    Token take(TokenKind kind, std::size_t length)
    {
        const Token token{kind, rest_.substr(0, length), place_, starts_line_};
        skip(length);
        return token;
    }

    Token next()
    {
        const char first = rest_.front();
        if (starts_line_ && starts_pragma(rest_))
            return take(TokenKind::Pragma, clean_pragma(rest_).size());
        if (is_digit(first) || (first == '.' && rest_.size() > 1 && is_digit(rest_[1])))
            return take(TokenKind::Number, number_length(rest_));
        if (rest_.starts_with("R\"("))
            return raw_string();
        if (const std::size_t length = name_length(rest_))
            return take(TokenKind::Name, length);
        // A lone quote is the compiler's to report: it is harmless between `#if 0` and `#endif`.
        if ((first == '"' || first == '\'') && !has_open_quote_) {
            if (const std::size_t length = quoted_length(rest_))
                return take(TokenKind::Quoted, length);
            has_open_quote_ = true;
        }
        return take(TokenKind::Symbol, 1);
    }

    Token raw_string()
    {
        const std::size_t end = rest_.find(")\"", 3);
        if (end == none)
            sources_.fail(place_, "the string is never closed");
        return take(TokenKind::Quoted, end + 2);
    }

    const Sources& sources_;
    Place place_;
    std::string_view rest_;
    bool starts_line_ = true;
    bool has_open_quote_ = false;
};

} // namespace

std::vector<Token> tokenize(const Sources& sources, int file)
{
    return Lexer(sources, file).run();
}

std::size_t continuation_length(std::string_view text)
{
    if (!text.starts_with('\\'))
        return 0;
    const std::size_t end = text.find_first_not_of(" \t\r", 1);
    return end != none && text[end] == '\n' ? end + 1 : 0;
}

std::string clean_pragma(std::string_view text)
{
    std::string clean;
    bool has_open_quote = false;
    while (clean.size() < text.size() && text[clean.size()] != '\n') {
        const std::string_view rest = text.substr(clean.size());
        if (const std::size_t continued = continuation_length(rest)) {
            clean += blanked(rest.substr(0, continued));
        } else if (rest.starts_with("//") && !clean.ends_with(':')) { // an unquoted address is one word
            clean += blanked(rest.substr(0, line_length(rest)));
        } else if (rest.starts_with("/*")) {
            const std::size_t end = rest.find("*/", 2);
            if (end == none)
                break;
            clean += blanked(rest.substr(0, end + 2));
        } else if (!has_open_quote && (rest[0] == '"' || (rest[0] == '\'' && !continues_name(clean.back())))) {
            const std::size_t length = quoted_length(rest);
            has_open_quote = length == 0;
            clean += rest.substr(0, std::max<std::size_t>(length, 1));
        } else {
            clean += rest[0];
        }
    }
    return clean;
}

std::string blanked(std::string_view text)
{
    std::string result(text);
    std::replace_if(
        result.begin(), result.end(), [](char c) { return c != '\n'; }, ' ');
    return result;
}

std::string text_of(const Sources& sources, Tokens tokens)
{
    std::string text;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (i > 0) {
            const Place gap = tokens[i - 1].end();
            const std::string_view file = sources[gap.file].text;
            const bool same_file = gap.file == tokens[i].place.file;
            text += same_file ? blanked(file.substr(gap.offset, tokens[i].place.offset - gap.offset)) : " ";
        }
        text += tokens[i].text;
    }
    return text;
}

std::size_t closing_bracket(const Sources& sources, Tokens tokens, std::size_t opener)
{
    constexpr std::string_view openers = "([{";
    constexpr std::string_view closers = ")]}";
    // Only its own kind is counted, so that a slip inside a body is left to the compiler, which explains it better.
    const std::string_view open = tokens[opener].text;
    const std::string_view close = closers.substr(openers.find(open), 1);
    int depth = 0;
    for (std::size_t i = opener; i < tokens.size(); ++i) {
        depth += tokens[i].text == open ? 1 : tokens[i].text == close ? -1 : 0;
        if (depth == 0)
            return i;
    }
    sources.fail(tokens[opener].place, fmt::format("this \"{}\" is never closed", open));
}

std::vector<Tokens> split_tokens(const Sources& sources, Tokens tokens, std::string_view separator)
{
    std::vector<Tokens> parts;
    std::size_t first = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view text = tokens[i].text;
        if (text == "(" || text == "[" || text == "{") {
            i = closing_bracket(sources, tokens, i);
        } else if (text == separator) {
            if (i == first)
                sources.fail(tokens[i].place, fmt::format("expected something before \"{}\"", separator));
            parts.push_back(tokens.subspan(first, i - first));
            first = i + 1;
        }
    }
    if (first < tokens.size())
        parts.push_back(tokens.subspan(first));
    return parts;
}

} // namespace pragmatte
