#include "cli/command.h"
#include "cli/shared/batch_flags.h"

#include <sstream>

namespace pragmatte {
namespace {

class Render : public Command {
    BatchFlags batch_;
    bool ignored_ = false;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        batch_.declare(options);
        const auto take_writes = [this](const std::string& list) {
            if (list.find_first_not_of(',') == std::string::npos)
                throw UsageError("-X takes the names of writes");
            std::istringstream names(list);
            for (std::string name; std::getline(names, name, ',');)
                if (!name.empty())
                    batch_.batch.writes.push_back(name);
        };
        options.add({"-X,--writes", "NODE,...", "Render only these writes", take_writes, true});
        options.flag("-x", ignored_, "Ignored; farm managers pass it");
        flags.declare_engine(options);
    }

    ExitStatus run() override
    {
        const Library library = flags.open_library();
        return batch_.run(flags.open_graph(library), library, flags);
    }
};

const bool registered = register_command<Render>("render", "Render a graph's writes to files");

} // namespace
} // namespace pragmatte
