#include "cli/command.h"
#include "cli/shared/batch_flags.h"
#include "host/batch/farm/chunks.h"
#include "host/core/base/error.h"

#include <filesystem>

namespace pragmatte {
namespace {

class Render : public Command {
    BatchFlags batch_;
    std::string folder_;
    bool no_movies_ = false;
    bool ignored_ = false;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        batch_.declare(options);
        declare_writes(options, batch_.batch.writes);
        options.flag("--no-movies", no_movies_, "Leave out the writes of movies, as a farm's chunk must");
        options.option("--relative-to", "FOLDER", folder_, "Where relative paths start, if not at the graph's folder");
        options.flag("-x", ignored_, "Ignored; farm managers pass it");
        flags.declare_engine(options);
        flags.declare_kernel_packs(options);
    }

    ExitStatus run() override
    {
        const Library library = flags.open_library();
        Graph graph = flags.open_graph(library);
        if (!folder_.empty())
            graph.file = std::filesystem::absolute(folder_) / std::filesystem::path(graph.file).filename();
        if (no_movies_) {
            batch_.batch.writes = without_movies(graph, library, batch_.batch.writes);
            if (batch_.batch.writes.empty())
                throw Error("there is nothing to render: --no-movies leaves no write");
        }
        for (const std::string& warning : check_movies(graph, library, batch_.batch))
            print_warning(warning);
        return batch_.run(graph, library, flags);
    }
};

const bool registered = register_command<Render>("render", "Render a graph's writes to files");

} // namespace
} // namespace pragmatte
