// Measures the kernels behind the viewed node, for the node graph's overlay. The viewer's own renders will not do: they
// skip what is cached, and start unfused.
#pragma once

#include "ui/model/editor.h"
#include "ui/model/worker.h"

#include <cstdint>
#include <memory>
#include <string>
#include <tuple>

namespace pragmatte {

/// While the editor's `show_kernels` is set, fills in its `kernels` whenever edits and time come to rest.
class KernelTimer {
public:
    explicit KernelTimer(Editor& editor) : editor_(editor) {}

    void update();

private:
    using Subject = std::tuple<std::uint64_t, int, std::string>;

    Editor& editor_;
    Subject wanted_;
    Subject started_;
    Mailbox::Clock::time_point due_;
    /// On the editor's device, with a cache of its own that keeps only the files.
    std::shared_ptr<Engine> engine_;
    Worker worker_;
};

} // namespace pragmatte
