// What `render` and `op run` share: their flags, and a batch as a process sees it, with signals and an exit status.
#pragma once

#include "cli/shared/flags.h"
#include "cli/shared/report.h"
#include "host/batch/batch.h"

#include <string>

namespace pragmatte {

/// `-F` and `-X`, which may be repeated.
void declare_frames(Options& options, std::vector<int>& frames);
void declare_writes(Options& options, std::vector<std::string>& writes);

struct BatchFlags {
    BatchOptions batch;
    std::string stats_file;

    /// `-F`, `--cont`, `--skip-existing` and `--stats`.
    void declare(Options& options);
    ExitStatus run(const Graph& graph, const Library& library, const SharedFlags& flags) const;
};

} // namespace pragmatte
