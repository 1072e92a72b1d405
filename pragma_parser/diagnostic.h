// Messages about source text, placed at the author's own line.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace pragmatte {

/// Lines and columns count from 1; 0 means unknown.
struct Location {
    std::string file;
    int line = 0;
    int column = 0;
};

enum class Severity { Warning, Error };

struct Diagnostic {
    Severity severity = Severity::Error;
    Location location;
    std::string message;
    std::string source_line;
};

/// `file:line:column: error: message`, then the line and a caret.
std::string to_string(const Diagnostic& diagnostic);

class ParseError : public std::runtime_error {
public:
    explicit ParseError(Diagnostic diagnostic);
    const Diagnostic& diagnostic() const { return diagnostic_; }

private:
    Diagnostic diagnostic_;
};

} // namespace pragmatte
