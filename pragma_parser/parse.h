// Operator source text to a definition, and to source that can share a kernel with any other operator's.
#pragma once

#include "pragma_parser/definition.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

struct SourceFile {
    std::string path;
    std::string text;
};

/// Reads the file of a quoted include, given its path joined to the including file's folder.
using IncludeReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Text that preparation added to a line, which moves the columns after it.
struct Insertion {
    int file = 0;
    int line = 0;
    int column = 0; ///< in the original
    int length = 0;
};

/// Source to paste inside a namespace: our pragmas and the BOM are blanked, includes expanded, `0.1` made a float, the
/// entry renamed and its macros undefined at the end. `#line` directives keep the author's file and lines.
struct PreparedSource {
    std::string text;
    std::vector<SourceFile> files; ///< the originals: the operator's file, then what it includes
    std::vector<Insertion> insertions;
    bool uses_connected = false;
    /// Whether it may call `Pixel::ahead`.
    bool works_ahead = false;
    /// It mentions a barrier, a shuffle or a vote, so the threads of a block must run side by side.
    bool synchronizes = false;
};

struct ParsedOperator {
    OpDefinition definition;
    PreparedSource source;
};

/// Parses a `.cu` operator, and adds the common parameters. Throws ParseError.
ParsedOperator parse_operator(const SourceFile& file, const IncludeReader& read_include = {});

/// Parses one `__global__` function of a file, to be launched over arrays: the definition's only stage. An `ArrayView`
/// is a Table argument. Each value is a parameter, whose argument has no origin unless it has a default. Of the pragmas
/// only `precision`, `floatmode`, `blocksize` and `sharedmemory` count. Throws ParseError.
ParsedOperator parse_kernel(const SourceFile& file, std::string_view name, const IncludeReader& read_include = {});

/// Which common parameters a C++ node takes. `disable` comes with every input.
enum class CommonParameters { None, MaskAndMix, All };

/// Parses the declaration of a C++ node: pragmas and a prototype, such as
/// `void read(Image source, string file = "", int missing = 0, object map = {});`. Throws ParseError.
OpDefinition parse_declaration(const SourceFile& file, CommonParameters common);

/// Parses the header and the context function's signature of a VEX file. Throws ParseError.
OpDefinition parse_vex(const SourceFile& file);

/// Turns the log of clang, g++ or NVRTC into diagnostics at the authors' own lines and columns.
std::vector<Diagnostic> read_compiler_log(std::string_view log, const std::vector<const PreparedSource*>& sources);

} // namespace pragmatte
