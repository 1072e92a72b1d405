// An operator's C++, read only as far as its brackets: enough for the edits and warnings that need no types.
#pragma once

#include "pragma_parser/unit.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace pragmatte {

/// Tokens that may be looked up beyond their ends, and that need not be valid C++.
class Code {
public:
    explicit Code(Tokens tokens);

    int size() const { return static_cast<int>(tokens_.size()); }
    const Token& token(int at) const { return tokens_[at]; }
    /// Empty outside the tokens.
    std::string_view operator[](int at) const { return at >= 0 && at < size() ? tokens_[at].text : ""; }
    bool is_name(int at) const { return at >= 0 && at < size() && tokens_[at].kind == TokenKind::Name; }
    /// Whether symbols such as `<<=` start there, with no space between them.
    bool spells(int at, std::string_view symbols) const;

    /// The other bracket of a pair. Any other token is its own partner.
    int partner(int at) const { return at >= 0 && at < size() ? partners_[at] : at; }
    /// The next token that is not within brackets which open here.
    int after(int at) const { return std::max(partner(at), at) + 1; }
    /// False where each branch of an `#ifdef` opens a bracket, for instance.
    bool is_balanced() const { return is_balanced_; }

private:
    Tokens tokens_;
    std::vector<int> partners_;
    bool is_balanced_ = true;
};

/// The brace that opens the body of a class, if its `struct`, `class` or `union` is there.
std::optional<int> class_body(const Code& code, int keyword);

/// Whether `=`, `+=` or the like starts there.
bool is_assignment(const Code& code, int at);

/// Turns `.zyx` into a call, unless the operator has a member or a macro of that name.
void edit_swizzles(Unit& unit, const Code& code);

/// Marks the loops that may never end, and the ends of functions that may always return. The marks are macros of
/// host/engine/codegen/kernels/glue.cuh.
void edit_control_flow(Unit& unit, const Code& code);

/// Wraps `__shared__` declarations in the macros of ops/include/threads.cuh, so that the CPU catches their overruns.
void guard_shared_memory(Unit& unit, const Code& code);

/// Warns of `float4 sum;` before `sum += ...`, which compilers only do for built-in types.
void warn_of_unset_vectors(Sources& sources, const Code& code);

/// Warns of a variable outside the functions that one of them changes. In a shader each pixel has its own; here all
/// threads would race for it.
void warn_of_shared_variables(Sources& sources, const Code& code);

} // namespace pragmatte
