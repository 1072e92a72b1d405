#include "cli/command.h"
#include "host/tools/authoring/reference.h"
#include "host/tools/authoring/vex_port.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

class OpShow : public Command {
    std::string name_;
    bool json_ = false;

    void declare(Options& options) override
    {
        options.positional("OP", name_, "An operator's name, a .cu file or a .vfl file");
        options.flag("--json", json_, "Print the definition as JSON");
        flags.declare_plugins(options);
    }

    ExitStatus run() override
    {
        Library library = flags.open_library();
        const OperatorHandle op = is_vex_file(name_) ? load_vex(name_) : open_operator(name_, library);
        print_diagnostics(op->definition.warnings);
        fmt::print("{}", json_ ? to_json(describe_as_json(*op)) + '\n' : describe_as_text(*op));
        return ExitStatus::Success;
    }
};

const bool registered = register_command<OpShow>("op show", "Describe an operator's inputs and parameters");

} // namespace
} // namespace pragmatte
