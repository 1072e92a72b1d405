#include "ui/model/document.h"

#include <algorithm>
#include <utility>

namespace pragmatte {
namespace {

bool same_picture(const Node& a, const Node& b)
{
    return a.op == b.op && a.inputs == b.inputs && a.mask == b.mask && a.params == b.params && a.extra == b.extra;
}

} // namespace

Document::Document(Graph graph) : graph_(std::make_shared<const Graph>(std::move(graph))) {}

Document::Patch Document::difference(const Graph& from, const Graph& to)
{
    Patch patch;
    auto old = from.nodes.begin();
    for (const auto& [name, node] : to.nodes) {
        for (; old != from.nodes.end() && old->first < name; ++old)
            patch.nodes.emplace(old->first, std::nullopt);
        const bool existed = old != from.nodes.end() && old->first == name;
        if (!existed || old->second != node)
            patch.nodes.emplace(name, node);
        if (existed)
            ++old;
    }
    for (; old != from.nodes.end(); ++old)
        patch.nodes.emplace(old->first, std::nullopt);
    if (from.project != to.project)
        patch.project = to.project;
    if (from.extra != to.extra)
        patch.extra = to.extra;
    return patch;
}

void Document::publish(Graph graph, const Patch& changed)
{
    const auto alters_picture = [&](const auto& entry) {
        const auto before = graph_->nodes.find(entry.first);
        const auto after = graph.nodes.find(entry.first);
        return before == graph_->nodes.end() || after == graph.nodes.end() ||
               !same_picture(before->second, after->second);
    };
    if (changed.project || std::any_of(changed.nodes.begin(), changed.nodes.end(), alters_picture))
        ++picture_revision_;
    ++revision_;
    graph_ = std::make_shared<const Graph>(std::move(graph));
}

void Document::edit(const std::string& label, const std::function<void(Graph&)>& change, Undo undo)
{
    Graph next = *graph_;
    change(next);
    Patch back = difference(next, *graph_);
    if (back.empty())
        return;
    back.label = label;
    const bool continues = undo == Undo::Gesture && in_gesture_ && done_.back().label == label;
    if (!continues)
        end_gesture();
    publish(std::move(next), back);

    undone_.clear();
    if (saved_at_ > done_.size())
        saved_at_.reset();
    in_gesture_ = undo == Undo::Gesture;
    if (!continues) {
        done_.push_back(std::move(back));
        return;
    }
    // What the gesture found first is what undo restores.
    Patch& step = done_.back();
    step.nodes.merge(back.nodes);
    if (!step.project)
        step.project = std::move(back.project);
    if (!step.extra)
        step.extra = std::move(back.extra);
}

void Document::end_gesture()
{
    if (!std::exchange(in_gesture_, false))
        return;
    const Patch& step = done_.back();
    const auto unchanged = [&](const auto& entry) {
        const auto now = graph_->nodes.find(entry.first);
        return now == graph_->nodes.end() ? !entry.second : entry.second == now->second;
    };
    const bool ended_where_it_began = std::all_of(step.nodes.begin(), step.nodes.end(), unchanged) &&
                                      step.project.value_or(graph_->project) == graph_->project &&
                                      step.extra.value_or(graph_->extra) == graph_->extra;
    if (ended_where_it_began)
        done_.pop_back();
}

std::optional<std::string> Document::undo_label() const
{
    return done_.empty() ? std::nullopt : std::optional(done_.back().label);
}

std::optional<std::string> Document::redo_label() const
{
    return undone_.empty() ? std::nullopt : std::optional(undone_.back().label);
}

void Document::travel(std::vector<Patch>& from, std::vector<Patch>& to)
{
    end_gesture();
    if (from.empty())
        return;
    Patch patch = std::move(from.back());
    from.pop_back();
    Graph next = *graph_;
    for (auto& [name, node] : patch.nodes) {
        if (node)
            next.nodes.insert_or_assign(name, std::move(*node));
        else
            next.nodes.erase(name);
    }
    if (patch.project)
        next.project = std::move(*patch.project);
    if (patch.extra)
        next.extra = std::move(*patch.extra);
    to.push_back(difference(next, *graph_));
    to.back().label = std::move(patch.label);
    publish(std::move(next), to.back());
}

void Document::undo()
{
    travel(done_, undone_);
}

void Document::redo()
{
    travel(undone_, done_);
}

void Document::reset(Graph graph)
{
    graph_ = std::make_shared<const Graph>(std::move(graph));
    done_.clear();
    undone_.clear();
    saved_at_ = 0;
    in_gesture_ = false;
    ++revision_;
    ++picture_revision_;
}

void Document::rewrite(const std::function<void(Graph&)>& change)
{
    for (std::vector<Patch>* steps : {&done_, &undone_}) {
        for (Patch& patch : *steps) {
            Graph part{graph_->file, patch.project.value_or(graph_->project)};
            for (const auto& [name, node] : patch.nodes)
                if (node)
                    part.nodes.emplace(name, *node);
            change(part);
            for (auto& [name, node] : part.nodes)
                patch.nodes[name] = std::move(node);
            if (patch.project)
                patch.project = std::move(part.project);
        }
    }
    Graph next = *graph_;
    change(next);
    const Patch changed = difference(next, *graph_);
    publish(std::move(next), changed);
}

void Document::mark_saved(const std::string& file)
{
    end_gesture();
    saved_at_ = done_.size();
    ++revision_;
    if (file == graph_->file)
        return;
    Graph moved = *graph_;
    moved.file = file;
    graph_ = std::make_shared<const Graph>(std::move(moved));
    ++picture_revision_;
}

} // namespace pragmatte
