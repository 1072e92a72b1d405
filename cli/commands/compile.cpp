#include "cli/command.h"
#include "cli/shared/batch_flags.h"
#include "cli/shared/pack_flags.h"
#include "cuda/devices.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/base/parallel.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

class Compile : public Command {
    FarmRequest request_;
    PackFlags pack_;
    std::string output_;

    void declare(Options& options) override
    {
        flags.declare_graph(options);
        options.option("-o,--output", "PACK", output_, "The file to write", Presence::Required);
        pack_.declare(options);
        declare_frames(options, request_.frames);
        declare_writes(options, request_.writes);
        flags.declare_engine(options);
    }

    ExitStatus run() override
    {
        limit_threads(flags.threads);
        if (file_has_content(output_) && !is_kernel_pack(output_))
            throw Error(fmt::format("\"{}\" is there already, and is not a kernel pack", output_));
        if (pack_.targets.empty())
            add_default_targets();
        const Library library = flags.open_library();
        const KernelPack pack = pack_.build(flags.open_graph(library), library, request_, flags);
        pack.save(output_);
        fmt::print("{} has {}\n", output_, describe(pack));
        return ExitStatus::Success;
    }

    void add_default_targets()
    {
        pack_.add_target(flags.device.starts_with("cuda") ? "cuda" : "cpu");
        if (flags.device == "auto")
            for (const std::string& target : targets_of_usable_gpus())
                pack_.add_target(target);
    }
};

const bool registered = register_command<Compile>("compile", "Build a graph's kernels into a pack, for other machines");

} // namespace
} // namespace pragmatte
