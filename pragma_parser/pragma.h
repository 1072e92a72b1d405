// One pragma, whose arguments split as in a shell.
#pragma once

#include "pragma_parser/tokens.h"

#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

struct Word {
    std::string text;
    Place place;
    std::size_t length = 0; ///< in the file, quotes and all
};

/// A piece of a pragma as it is written, for what has a grammar of its own.
struct Excerpt {
    std::string_view text;
    Place place;

    Excerpt from(std::size_t first, std::size_t length = std::string_view::npos) const;
    Excerpt trimmed() const;
    /// What is inside, if all of it is one quoted string.
    Excerpt unquoted() const;
};

class Pragma {
public:
    Pragma(const Sources& sources, const Token& token);

    const std::string& name() const { return name_; }
    /// Of the name.
    Place place() const { return place_; }

    /// The words after the name. Throws ParseError, which shows `usage`, unless there are from `least` to `most`.
    std::vector<Word> words(std::string_view usage, std::size_t least, std::size_t most = std::string_view::npos) const;

    /// All that follows the name, or the given word.
    Excerpt rest() const { return from(place_ + name_.size()); }
    Excerpt after(const Word& word) const { return from(word.place + word.length); }

    [[noreturn]] void fail_usage(Place place, std::string_view usage) const;

private:
    Excerpt from(Place place) const;

    const Sources* sources_;
    std::string text_;
    Place start_;
    std::string name_;
    Place place_;
};

/// The words from `first` on, with a space between them.
std::string join_words(const std::vector<Word>& words, std::size_t first = 0);

} // namespace pragmatte
