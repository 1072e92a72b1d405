// The editor is a program of its own, so that `pragmatte` runs on machines without OpenGL or X11.
#include "cli/command.h"
#include "host/core/base/error.h"
#include "host/core/base/installation.h"

#include <fmt/core.h>

#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace pragmatte {
namespace {

class Edit : public Command {
    void declare(Options& options) override { options.pass_through(); }

    ExitStatus run() override
    {
        std::string editor = installed_program("pragmatte-editor");
        std::vector<char*> words{editor.data()};
        for (std::string& argument : arguments)
            words.push_back(argument.data());
        words.push_back(nullptr);
        execv(editor.c_str(), words.data());
        throw Error(fmt::format("cannot start \"{}\": {}", editor, std::generic_category().message(errno)));
    }
};

const bool registered = register_command<Edit>("edit", "Open a graph or images in the editor");

} // namespace
} // namespace pragmatte
