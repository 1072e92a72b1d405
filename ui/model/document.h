// The graph under edit, and its history. Each edit makes a new immutable snapshot, which any thread may keep; the
// history holds only the nodes that a step changed.
#pragma once

#include "host/graph/graph.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte {

using GraphSnapshot = std::shared_ptr<const Graph>;

enum class Undo {
    /// The edit is a step of its own.
    Step,
    /// The edit joins the others of the same label until `end_gesture`, so that a drag is one step.
    Gesture,
};

/// For the UI thread only.
class Document {
public:
    explicit Document(Graph graph = {});

    /// The reference lasts until the next edit; keep a snapshot to hold on to it.
    const Graph& graph() const { return *graph_; }
    const GraphSnapshot& snapshot() const { return graph_; }

    /// Counts every change.
    std::uint64_t revision() const { return revision_; }
    /// Counts the changes that can alter a picture: all but moving nodes.
    std::uint64_t picture_revision() const { return picture_revision_; }

    /// Applies `change` to a copy. If it throws or changes nothing, the document stays as it was.
    void edit(const std::string& label, const std::function<void(Graph&)>& change, Undo undo = Undo::Step);
    void end_gesture();
    bool in_gesture() const { return in_gesture_; }

    /// The label of the step that would be taken, if there is one.
    std::optional<std::string> undo_label() const;
    std::optional<std::string> redo_label() const;
    void undo();
    void redo();

    /// Starts afresh, with no history and nothing to save.
    void reset(Graph graph);
    /// Changes each node and the project, now and throughout the history, without a step: for what must follow the
    /// graph to another folder.
    void rewrite(const std::function<void(Graph&)>& change);
    /// Notes that the graph is now in this file.
    void mark_saved(const std::string& file);
    bool modified() const { return saved_at_ != done_.size(); }

private:
    /// What to put into a graph to reach its neighbour in the history.
    struct Patch {
        std::string label;
        /// No node means that there is none of that name.
        std::map<std::string, std::optional<Node>> nodes;
        std::optional<Value> project;
        std::optional<Value> extra;

        bool empty() const { return nodes.empty() && !project && !extra; }
    };

    static Patch difference(const Graph& from, const Graph& to);
    void publish(Graph graph, const Patch& changed);
    void travel(std::vector<Patch>& from, std::vector<Patch>& to);

    GraphSnapshot graph_;
    std::vector<Patch> done_;
    std::vector<Patch> undone_;
    /// How many steps were done when the graph was saved; nothing once no undo or redo leads back there.
    std::optional<std::size_t> saved_at_ = 0;
    bool in_gesture_ = false;
    std::uint64_t revision_ = 1;
    std::uint64_t picture_revision_ = 1;
};

} // namespace pragmatte
