// Just enough of C++'s tokens to find directives, signatures and literals. VEX has the same ones.
#pragma once

#include "pragma_parser/sources.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// A `Symbol` is one character. A `Pragma` is a whole directive.
enum class TokenKind { Name, Number, Quoted, Symbol, Pragma };

struct Token {
    TokenKind kind = TokenKind::Symbol;
    std::string_view text;
    Place place;
    bool starts_line = false;

    Place end() const { return place + text.size(); }
};

using Tokens = std::span<const Token>;

std::vector<Token> tokenize(const Sources& sources, int file);

/// The length of the `\` and line end that `text` starts with, or 0.
std::size_t continuation_length(std::string_view text);

/// The pragma that `text` starts with, its comments and continuations blanked so that offsets stay true.
std::string clean_pragma(std::string_view text);

/// Turns all but line ends into spaces.
std::string blanked(std::string_view text);

/// The tokens as they are laid out in their file, without comments.
std::string text_of(const Sources& sources, Tokens tokens);

/// The position of the bracket that closes the one at `opener`. Throws ParseError.
std::size_t closing_bracket(const Sources& sources, Tokens tokens, std::size_t opener);

/// Splits at each `separator` outside brackets. One at the very end separates nothing.
std::vector<Tokens> split_tokens(const Sources& sources, Tokens tokens, std::string_view separator);

} // namespace pragmatte
