// Which file, or which frame of a movie, a Read shows at a time.
#pragma once

#include "host/core/base/files.h"
#include "host/graph/parameters.h"
#include "host/graph/project.h"
#include "host/io/sequence.h"

#include <optional>
#include <string>

namespace pragmatte {

struct ClipFrame {
    /// The file need not exist. For a black frame it is a neighbour that lends its format and channels, or empty.
    std::string path;
    int frame = 0;
    bool black = false;
};

/// A still, a sequence or a movie, with the range and the policies of a Read.
class Clip {
public:
    /// Throws Error.
    Clip(const Parameters& parameters, const Project& project);

    const FramePattern& pattern() const { return pattern_; }
    /// Whether the range lets it read that frame of its files.
    bool covers(int frame) const { return frame >= first_.frame && frame <= last_.frame; }

    /// Opens a movie to learn its length. Throws Error.
    ClipFrame at(double time) const;

private:
    struct End {
        int frame = 0;
        /// What lies beyond it.
        std::string policy;

        /// Nothing was said of this end, so frames that the files lack are missing, rather than beyond it.
        bool is_open() const { return policy == "auto"; }
    };

    std::pair<int, int> range() const;
    ClipFrame substitute(int frame, bool black) const;

    FramePattern pattern_;
    End first_;
    End last_;
    std::string missing_;
    int offset_;
};

} // namespace pragmatte
