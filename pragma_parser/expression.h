// The one expression grammar of pragmas, animation and the expression node: C's arithmetic, comparison, logic and
// `?:`, the maths functions, and vectors of up to four components.
#pragma once

#include "pragma_parser/diagnostic.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// A number, a vector or a text. A menu is its position, and also equals its token and its label.
struct ExpressionValue {
    std::array<double, 4> numbers{};
    int size = 1; ///< 0 for a text
    std::string text;
    std::string label;

    /// A scalar fills a vector.
    double operator[](int component) const { return numbers[size == 1 ? 0 : component]; }
    /// As a condition. Comparisons go by component, and a vector holds if all of its components do.
    bool is_true() const;
};

/// A name that an expression reads: `name`, `name.member` or `name.member(frame)`.
struct Reference {
    std::string_view name;
    std::string_view member;
    std::optional<double> frame;
};

/// Gives the value of a name, or nothing if there is none. `a.b` is first asked for as `a`, with `b` as a component of
/// it, and only then as the member `b` of `a`.
using Scope = std::function<std::optional<ExpressionValue>(const Reference&)>;

/// A place where an expression's text mentions a name.
struct NameUse {
    std::string name;
    std::string member;     ///< what follows the dot, if anything
    std::size_t offset = 0; ///< of the name in the text
};

/// A parsed expression: immutable, and cheap to copy.
class Expression {
public:
    /// Throws ParseError. `where` is the place of the text's first character.
    static Expression parse(std::string_view text, const Location& where = {});

    /// Throws ParseError for a name that the scope lacks, or operands that do not go together.
    ExpressionValue evaluate(const Scope& scope) const;

    const std::string& text() const;

    /// Every name that it may read, in the order of the text. Functions and `pi` are not names.
    std::vector<NameUse> names() const;

    struct Tree;
    const Tree& tree() const { return *tree_; }

private:
    std::shared_ptr<const Tree> tree_;
};

} // namespace pragmatte
