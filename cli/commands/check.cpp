#include "cli/command.h"
#include "host/batch/missing_files.h"
#include "host/core/base/frame_range.h"
#include "host/graph/graph_file.h"
#include "host/graph/project.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

class Check : public Command {
    std::vector<std::string> ranges_;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        options.option("-F,--frames", "RANGE", ranges_, "Look for these frames' files; by default the project's");
    }

    ExitStatus run() override
    {
        const Library library = flags.open_library();
        const Graph graph = flags.open_graph(library);
        std::vector<Problem> problems;
        for (const MissingFile& file : missing_files(graph, library, frames(read_project(graph)))) {
            const std::string which = file.frames.empty() ? "" : " at frames " + describe_frames(file.frames);
            problems.push_back({Severity::Error, file.node, fmt::format("missing \"{}\"{}", file.path, which)});
        }
        throw_errors(graph.file, problems);
        fmt::print("{}: {} node{}, no errors\n", graph.file, graph.nodes.size(), graph.nodes.size() == 1 ? "" : "s");
        return ExitStatus::Success;
    }

    std::vector<int> frames(const Project& project) const
    {
        if (ranges_.empty())
            return project.frames();
        std::string ranges;
        for (const std::string& range : ranges_)
            ranges += (ranges.empty() ? "" : ",") + range;
        return parse_frames(ranges);
    }
};

const bool registered = register_command<Check>("check", "Validate a graph and list its missing files");

} // namespace
} // namespace pragmatte
