#include "cli/command.h"
#include "cli/shared/batch_flags.h"

#include <filesystem>

namespace pragmatte {
namespace {

class Render : public Command {
    BatchFlags batch_;
    std::string folder_;
    bool ignored_ = false;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        batch_.declare(options);
        declare_writes(options, batch_.batch.writes);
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
        return batch_.run(graph, library, flags);
    }
};

const bool registered = register_command<Render>("render", "Render a graph's writes to files");

} // namespace
} // namespace pragmatte
