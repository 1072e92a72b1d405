#include "host/batch/passes.h"

#include "host/batch/missing_files.h"
#include "host/batch/write_output.h"
#include "host/core/base/error.h"
#include "host/core/base/frame_range.h"
#include "host/graph/resolver.h"
#include "host/graph/wires.h"
#include "host/io/image_file.h"
#include "host/nodes/files/clip.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

/// The files that a node reads through one parameter.
struct Input {
    std::string node;
    /// In its real place.
    FramePattern file;
    int first = -frame_limit;
    int last = frame_limit;
    /// Where those of its files that are links lead.
    std::set<std::string> targets;

    bool includes(const std::string& place) const
    {
        if (place == file.text() || targets.contains(place))
            return true;
        const auto frame = file.frame_of(std::string_view(place).substr(place.rfind('/') + 1));
        return frame && *frame >= first && *frame <= last && file.path(*frame) == place;
    }
};

Input input_of(const std::string& node, const std::string& path, int first, int last)
{
    Input input{node, FramePattern::for_reading(real_place(path)), first, last};
    for (const int frame : input.file.is_sequence() ? input.file.frames_on_disk() : std::vector{0})
        if (std::error_code ignored; fs::is_symlink(input.file.path(frame), ignored))
            input.targets.insert(fs::weakly_canonical(input.file.path(frame), ignored));
    return input;
}

class Inputs {
public:
    Inputs(const Graph& graph, const Library& library, std::span<const int> frames)
        : graph_(graph), library_(library), project_(read_project(graph)), resolver_(graph, library),
          times_(frames.begin(), frames.end())
    {
    }

    /// Whatever is wired to a node, whether or not a switch or `disable` leaves it unused.
    std::vector<const Input*> upstream_of(const std::string& write)
    {
        std::vector<const Input*> found;
        for (const std::string& name : pragmatte::upstream_of(graph_.nodes, {write}))
            if (const auto node = graph_.nodes.find(name); node != graph_.nodes.end())
                for (const Input& input : of(name, node->second))
                    found.push_back(&input);
        return found;
    }

private:
    const std::vector<Input>& of(const std::string& name, const Node& node)
    {
        const auto [entry, is_new] = by_node_.try_emplace(name);
        if (!is_new)
            return entry->second;
        const auto bound = [&](const char* parameter, int otherwise) {
            const Value* stated = node.params.find(parameter);
            return node.op == "read" && stated && stated->number()
                       ? static_cast<int>(resolver_.resolve(name, parameter, 0).numbers.front())
                       : otherwise;
        };
        for (const std::string& path : files_read_by(name, node, library_, project_, resolver_, times_))
            entry->second.push_back(input_of(name, path, bound("first", -frame_limit), bound("last", frame_limit)));
        return entry->second;
    }

    const Graph& graph_;
    const Library& library_;
    Project project_;
    ParameterResolver resolver_;
    std::vector<double> times_;
    std::map<std::string, std::vector<Input>> by_node_;
};

struct Candidate {
    ScheduledWrite write;
    /// The real places of its files.
    std::vector<std::string> outputs;
    std::vector<const Input*> inputs;
};

/// The node upstream of `reader` that reads one of `writer`'s files, and that file.
std::optional<std::pair<std::string, std::string>> overlap(const Candidate& reader, const Candidate& writer)
{
    for (const Input* input : reader.inputs)
        for (const std::string& place : writer.outputs)
            if (input->includes(place))
                return std::pair(input->node, place);
    return std::nullopt;
}

Candidate candidate_of(const ScheduledWrite& write, Inputs& inputs)
{
    const FramePattern& file = write.file;
    const bool is_movie = is_movie_path(file.text());
    if (is_movie && file.is_sequence())
        throw NodeError(write.node, fmt::format("a movie is one file, but \"{}\" has a frame number", file.text()));
    if (!is_movie && !file.is_sequence() && write.frames.size() > 1)
        throw NodeError(write.node,
                        fmt::format("{} frames would all be written to \"{}\"; put #### in the file's name, "
                                    "or render one frame",
                                    write.frames.size(), file.text()));
    const std::string folder = fs::path(real_place(file.text())).parent_path();
    Candidate candidate{write, {}, inputs.upstream_of(write.node)};
    for (const int frame : is_movie ? std::vector{0} : write.frames)
        candidate.outputs.push_back(folder / fs::path(file.path(frame)).filename());
    if (const auto read = overlap(candidate, candidate))
        throw NodeError(write.node, fmt::format("it would overwrite \"{}\", which \"{}\" reads upstream of it",
                                                read->second, read->first));
    return candidate;
}

/// Whether two Writes must be in different passes.
bool conflict(const Candidate& a, const Candidate& b)
{
    for (const auto& [reader, writer] : {std::pair(&a, &b), std::pair(&b, &a)})
        if (const auto read = overlap(*reader, *writer)) {
            if (a.write.order != b.write.order)
                return true;
            throw NodeError(reader->write.node,
                            fmt::format("\"{}\" reads \"{}\" while \"{}\" writes it; give the Write that should come "
                                        "later a higher order",
                                        read->first, read->second, writer->write.node));
        }
    return false;
}

std::vector<std::string> chosen_writes(const Graph& graph, const Library& library,
                                       const std::vector<std::string>& named)
{
    std::vector<std::string> writes = active_writes(graph, library);
    for (const std::string& name : named) {
        if (const Node& node = find_node(graph, name); node.op != "write")
            throw NodeError(name, fmt::format("only a write can be rendered, and this is a {}", node.op));
        if (std::find(writes.begin(), writes.end(), name) == writes.end())
            throw NodeError(name, "it is disabled");
    }
    if (writes.empty())
        throw Error("there is nothing to render: the graph has no write that is enabled");
    if (!named.empty())
        std::erase_if(writes, [&](const std::string& name) {
            return std::find(named.begin(), named.end(), name) == named.end();
        });
    return writes;
}

} // namespace

std::string real_place(const std::string& path)
{
    std::error_code problem;
    const fs::path whole = fs::absolute(path, problem);
    const fs::path folder = fs::weakly_canonical(whole.parent_path(), problem);
    return problem ? whole.lexically_normal() : folder / whole.filename();
}

std::optional<ScheduledWrite> schedule_write(const Graph& graph, const Library& library, const std::string& node,
                                             std::span<const int> frames)
{
    const Project project = read_project(graph);
    ParameterResolver resolver(graph, library);
    const Parameters parameters = resolver.resolve(node, project.first_frame);
    const Node& write = find_node(graph, node);
    const auto is_disabled = [&](int frame) {
        return may_vary(write, "disable") ? resolver.resolve(node, "disable", frame).numbers.front() != 0
                                          : parameters.flag("disable");
    };
    std::vector<int> own;
    std::copy_if(frames.begin(), frames.end(), std::back_inserter(own), [&](int frame) {
        return frame >= parameters.integer("first") && frame <= parameters.integer("last") && !is_disabled(frame);
    });
    if (own.empty())
        return std::nullopt;
    return naming_node(node, [&] {
        const std::string& file = parameters.text("file");
        if (file.empty())
            throw Error("no file is set");
        for (const int frame : own)
            if (may_vary(write, "file") && resolver.resolve(node, "file", frame).text != file)
                throw Error(fmt::format(
                    "its file changes at frame {}: use #### for the frame, and a Write for each name", frame));
        return ScheduledWrite{node, FramePattern(project.resolve_path(file)), parameters.integer("order"), own};
    });
}

std::vector<BatchPass> schedule_writes(const Graph& graph, const Library& library,
                                       const std::vector<std::string>& writes, std::span<const int> frames)
{
    Inputs inputs(graph, library, frames);
    std::vector<Candidate> candidates;
    std::map<std::string, std::string> writers;
    for (const std::string& name : chosen_writes(graph, library, writes))
        if (auto write = schedule_write(graph, library, name, frames)) {
            candidates.push_back(candidate_of(*write, inputs));
            for (const std::string& place : candidates.back().outputs)
                if (const auto [other, is_new] = writers.emplace(place, name); !is_new)
                    throw NodeError(name, fmt::format("\"{}\" writes \"{}\" too", other->second, place));
        }

    std::vector<BatchPass> passes;
    std::vector<std::size_t> pass_of(candidates.size());
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        for (std::size_t earlier = 0; earlier < index; ++earlier)
            if (conflict(candidates[earlier], candidates[index]))
                pass_of[index] = std::max(pass_of[index], pass_of[earlier] + 1);
        // No Write comes before one of a lower order.
        pass_of[index] = std::max(pass_of[index], index == 0 ? 0 : pass_of[index - 1]);
        passes.resize(pass_of[index] + 1);
        passes.back().push_back(candidates[index].write);
    }
    return passes;
}

} // namespace pragmatte
