#include "cli/command.h"
#include "host/tools/authoring/reference.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

class OpList : public Command {
    bool json_ = false;
    bool markdown_ = false;

    void declare(Options& options) override
    {
        flags.declare_plugins(options);
        options.flag("--json", json_, "Print an array of what op show --json prints");
        options.flag("--markdown", markdown_, "Print the node reference");
    }

    ExitStatus run() override
    {
        if (json_ && markdown_)
            throw UsageError("choose one of --json and --markdown");
        const Library library = flags.open_library();
        if (markdown_)
            fmt::print("{}", describe_as_markdown(library));
        else if (json_)
            print_json(library);
        else
            print_table(library);
        for (const BrokenOperator& broken : library.broken())
            print_warning(fmt::format("the operator \"{}\" is broken:\n{}", broken.name, broken.error));
        return ExitStatus::Success;
    }

    static void print_json(const Library& library)
    {
        Value::Array all;
        for (const OperatorHandle& op : by_category(library))
            all.push_back(describe_as_json(*op));
        fmt::print("{}\n", to_json(all));
    }

    static void print_table(const Library& library)
    {
        for (const OperatorHandle& op : by_category(library))
            fmt::print("{:<18} {:<10} {}\n", op->definition.name, op->category, summary_of(op->definition));
    }
};

const bool registered = register_command<OpList>("op list", "List the operators on the search path");

} // namespace
} // namespace pragmatte
