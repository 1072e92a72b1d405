// Unsaved work, kept aside in case the editor is killed. Each editor writes one graph file, and holds a lock beside it
// while it runs; a file whose lock is free was abandoned.
#pragma once

#include "ui/model/editor.h"
#include "ui/model/worker.h"

#include <filesystem>
#include <string>
#include <vector>

namespace pragmatte {

struct AbandonedWork {
    /// With the `file` that it was to be saved in.
    Graph graph;
    std::string autosave_file;
    std::filesystem::file_time_type written;
};

/// The newest first.
std::vector<AbandonedWork> find_abandoned_work(const std::string& folder);
void discard(const AbandonedWork& work);

class Autosave {
public:
    /// With no folder, nothing is kept.
    Autosave(Editor& editor, std::string folder);
    /// Unsaved work stays on disk, unless it was dropped.
    ~Autosave();
    Autosave(const Autosave&) = delete;
    Autosave& operator=(const Autosave&) = delete;

    const std::string& folder() const { return folder_; }

    /// Writes in the background, a second after the first change that is not yet kept.
    void update();
    /// Writes at once. Returns whether the work is safe.
    bool flush();
    /// The user has chosen to lose the changes as they are now.
    void drop();

private:
    void start_writing();
    void write(const Graph& graph);

    Editor& editor_;
    std::string folder_;
    std::string file_;
    std::uint64_t kept_revision_ = 0;
    std::optional<Mailbox::Clock::time_point> due_;
    /// The worker's, until it has been waited for.
    int lock_ = -1;
    bool failing_ = false;
    Worker worker_;
};

} // namespace pragmatte
