// Everything that the panels share. They draw it and send it edits; tests drive it without a window.
#pragma once

#include "host/execute/renderer.h"
#include "host/graph/parameters.h"
#include "host/graph/project.h"
#include "host/library/library.h"
#include "ui/model/document.h"
#include "ui/model/mailbox.h"
#include "ui/model/settings.h"

#include <array>
#include <cstdint>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace pragmatte {

using NodeNames = std::set<std::string, std::less<>>;

/// A device with its result cache. A worker keeps it alive, with whatever was allocated on it, by holding the pointer.
struct Engine {
    explicit Engine(std::shared_ptr<Device> opened, std::size_t memory_budget = 0);

    std::shared_ptr<Device> device;
    Renderer renderer;
};

/// All that a render needs, safe to take to another thread.
struct Scene {
    GraphSnapshot graph;
    std::shared_ptr<const Library> library;
    std::shared_ptr<Engine> engine;
    Fusion fusion = Fusion::WhenCompiled;
    /// Scenes of the same revision give the same pictures.
    std::uint64_t revision = 0;
};

struct NodeProblem {
    Severity severity = Severity::Error;
    std::string message;
};

/// By node.
using Problems = std::map<std::string, NodeProblem, std::less<>>;

struct Message {
    enum class Kind { Note, Warning, Error };
    Kind kind = Kind::Note;
    std::string text;
};

/// While there is one, a click or drag in the viewer calls `pick` with the float values under the pointer.
struct Eyedropper {
    /// Who asked, such as `grade1.white`.
    std::string owner;
    /// The viewer samples this node's picture, so that a pick does not feed back; if empty, the viewed one.
    std::string source;
    std::function<void(const std::array<float, 4>& color)> pick;
};

/// For the UI thread only, except `mailbox`.
class Editor {
public:
    Editor(std::shared_ptr<const Library> library, std::shared_ptr<Engine> engine, Settings remembered = Settings());

    Mailbox mailbox;
    Document document;
    Settings settings;

    NodeNames selection;
    /// The node whose properties and viewer handles show; empty for none.
    std::string current;
    /// The nodes in the viewer, A then B; empty for none.
    std::array<std::string, 2> viewed;
    int frame = 1;
    std::optional<Eyedropper> eyedropper;
    Fusion fusion = Fusion::WhenCompiled;

    /// While this is set, the viewer times its kernels and lists them in `kernels`.
    bool show_kernels = false;
    std::vector<KernelReport> kernels;
    /// What the viewer's last render ran into. It replaces them all each time.
    Problems render_problems;
    /// Work in progress, for the status bar, by who does it: {"viewer", "Rendering"}. Erase it when done.
    std::map<std::string, std::string> activities;

    const Graph& graph() const { return document.graph(); }
    const Library& library() const { return *library_; }
    Scene scene() const;
    /// The project's settings, or the defaults while they are invalid.
    const Project& project() const;

    /// Null for an unknown node or operator.
    OperatorHandle operator_of(const std::string& node) const;
    /// A node's values at the current frame; nothing if they cannot be worked out.
    std::optional<Parameters> parameters_of(const std::string& node) const;
    /// The frames at which the selected nodes have keys, in order.
    std::vector<double> key_frames() const;

    /// Edits the document. An Error that `change` throws becomes a message, and the result is false.
    bool edit(const std::string& label, const std::function<void(Graph&)>& change, Undo undo = Undo::Step);
    /// Sets a number or vector as a slider or a handle does: an animated component gets a key at the current frame.
    void set_numbers(const std::string& node, const std::string& parameter, const std::vector<double>& numbers,
                     Undo undo = Undo::Step);

    void set_library(std::shared_ptr<const Library> library);
    /// Call with what a render on `engine` threw. After a failure of the GPU the editor saves the work aside, says so,
    /// and carries on with the CPU.
    void device_failed(const std::shared_ptr<Engine>& engine, const std::string& node, const std::string& cause);

    /// Shows a line in the status bar.
    void say(Message::Kind kind, std::string text);
    const std::vector<Message>& messages() const { return messages_; }

private:
    std::shared_ptr<const Library> library_;
    std::shared_ptr<Engine> engine_;
    std::uint64_t setup_revision_ = 0;
    std::vector<Message> messages_;
    mutable Project project_;
    mutable std::uint64_t project_revision_ = 0;
};

} // namespace pragmatte
