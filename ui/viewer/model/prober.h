// Questions about pictures, answered off the UI thread: the probe, samples for the eyedropper and the tools, and where
// a node's handles belong.
#pragma once

#include "host/nodes/geometry/matrix.h"
#include "host/viewer/probe.h"
#include "ui/model/editor.h"
#include "ui/model/worker.h"

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <tuple>

namespace pragmatte {

struct Reading {
    Box area;
    std::array<float, 4> values{};
};

/// Where a node's handles belong.
struct HandleSpace {
    /// Of its first input, or the project's if it has none.
    Format input_format;
    /// From its picture to the viewed one, through the matrix nodes between them. It has an inverse.
    Matrix to_viewed;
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
    /// Of a node of the shown graph, seen in the node at that path. Nothing until it is first known.
    std::optional<HandleSpace> handle_space(const std::string& node, const std::string& viewed);

    /// Returns when every answer is in the editor's mailbox.
    void wait() const;

private:
    Editor& editor_;

    ProbeRequest watched_;
    std::uint64_t watched_revision_ = 0;
    std::optional<Reading> reading_;

    /// The node's path, the viewed one's, the frame and the revision.
    std::tuple<std::string, std::string, int, std::uint64_t> placed_;
    std::optional<HandleSpace> space_;

    Worker watching_;
    Worker asking_;
    Worker describing_;
};

} // namespace pragmatte
