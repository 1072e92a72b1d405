// The files being parsed, and messages about places in them.
#pragma once

#include "pragma_parser/parse.h"

#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

enum class Dialect { Operator, Kernel, Declaration, Vex };

struct Place {
    int file = 0;
    std::size_t offset = 0;

    Place operator+(std::size_t distance) const { return {file, offset + distance}; }
};

class Sources {
public:
    /// Drops a BOM, which editors do not count as a column. The text stays where it is while more files are added.
    int add(SourceFile file);

    int size() const { return static_cast<int>(files_.size()); }
    const SourceFile& operator[](int file) const { return files_[file].source; }

    Location location(Place place) const;
    /// With the source line of its location, if that is in one of the files.
    Diagnostic with_line(Diagnostic diagnostic) const;

    [[noreturn]] void fail(Place place, std::string message) const;
    void warn(Place place, std::string message) { warn(location(place), std::move(message)); }
    void warn(Location where, std::string message);
    /// Warnings past a limit are dropped, and need not be worked out.
    bool takes_warnings() const;
    const std::vector<Diagnostic>& warnings() const { return warnings_; }

private:
    struct File {
        SourceFile source;
        std::vector<std::size_t> line_starts;
    };

    std::deque<File> files_;
    std::size_t total_bytes_ = 0;
    std::vector<Diagnostic> warnings_;
};

/// Without its line end; empty if there is no such line.
std::string_view line_of(std::string_view text, int line);

} // namespace pragmatte
