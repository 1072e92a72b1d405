// A render as tasks for many machines.
#pragma once

#include "host/graph/graph.h"
#include "host/graph/library.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte {

struct FarmRequest {
    /// By default the project's range, and all Writes that are not disabled.
    std::vector<int> frames;
    std::vector<std::string> writes;
    /// Frames to a task. 0 is ten, or as many as keep a pass within Slurm's usual limit of 1,000 tasks.
    int chunk = 0;
    /// Renders files that are already there too.
    bool overwrite = false;
};

struct FarmTask {
    std::vector<std::string> writes;
    std::vector<int> frames;
    bool is_movie = false;
};

/// A file that the farm is to make.
struct ExpectedFile {
    std::string write;
    std::string path;
    /// All of a movie's.
    std::vector<int> frames;
    /// Of the file that it replaces.
    std::optional<std::filesystem::file_time_type> old_time;

    bool was_made() const;
};

struct FarmPlan {
    /// The tasks of a pass run side by side; it starts once the pass before, whose files it reads, has succeeded. A
    /// movie is one task.
    std::vector<std::vector<FarmTask>> passes;
    std::vector<ExpectedFile> files;
    /// Left alone, because they are there.
    int existing_files = 0;
};

/// Throws Error for whatever `render` would refuse.
FarmPlan plan_farm(const Graph& graph, const Library& library, const FarmRequest& request);

} // namespace pragmatte
