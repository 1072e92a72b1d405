// Questions about pictures, answered off the UI thread: the probe, samples for the eyedropper and the tools, and the
// format of a node's input.
#pragma once

#include "host/viewer/probe.h"
#include "ui/model/editor.h"
#include "ui/model/worker.h"

#include <array>
#include <functional>
#include <optional>
#include <string>

namespace pragmatte {

struct Reading {
    Box area;
    std::array<float, 4> values{};
};

class Prober {
public:
    using Answer = std::function<void(const std::array<float, 4>& values)>;

    explicit Prober(Editor& editor) : editor_(editor) {}

    /// The latest answer, which may be to an earlier question: asking again and again costs nothing.
    const std::optional<Reading>& watch(const ProbeRequest& request);
    /// Runs `question` on another thread, and what it returns on this one; unless a newer question overtakes it before
    /// it starts. An exception becomes a message.
    void ask(std::function<std::function<void()>(const Scene& scene)> question);
    /// The same, for a probe.
    void sample(const ProbeRequest& request, Answer answer);
    /// Of the node's first input, or the project's if it has none. Nothing until it is first known.
    std::optional<Format> input_format(const std::string& node);

    /// Returns when every answer is in the editor's mailbox.
    void wait() const;

private:
    Editor& editor_;

    ProbeRequest watched_;
    std::uint64_t watched_revision_ = 0;
    std::optional<Reading> reading_;

    std::string format_node_;
    std::uint64_t format_revision_ = 0;
    std::optional<Format> format_;

    Worker watching_;
    Worker asking_;
    Worker describing_;
};

} // namespace pragmatte
