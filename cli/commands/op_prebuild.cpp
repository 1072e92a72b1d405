#include "cli/command.h"
#include "cli/shared/pack_flags.h"
#include "cuda/devices.h"
#include "host/core/base/files.h"
#include "host/cpu/compiler.h"
#include "host/tools/prebuilt/built_in_programs.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

class Prebuild : public Command {
    PackFlags pack_;
    std::string folder_;

    void declare(Options& options) override
    {
        options.option("-o,--output", "FOLDER", folder_, "By default the installation's share/pragmatte/kernels");
        pack_.declare(options);
    }

    ExitStatus run() override
    {
        if (pack_.targets.empty()) {
            pack_.add_target(cpu_toolchain().targets.front());
            for (const std::string& target : targets_of_usable_gpus())
                pack_.add_target(target);
        }
        const Library library({resource_path("ops")});
        for (const std::string& target : pack_.targets) {
            // A CPU loop with its default menus serves most graphs as it is. A fused CUDA kernel serves only its own.
            std::vector<ProgramList> lists{{device_of_target(target), Partition::Prebuilt}};
            if (device_of_target(target) == DeviceKind::Cpu)
                lists.emplace_back(DeviceKind::Cpu, Partition::Fused);
            list_built_in_programs(library, lists);
            const KernelPack pack = PackFlags{{target}}.build(lists);
            const std::string file = folder_.empty() ? prebuilt_pack_file(target) : folder_ + "/" + target + ".pack";
            pack.save(file);
            fmt::print("{} has {}\n", file, describe(pack));
        }
        return ExitStatus::Success;
    }
};

const bool registered =
    register_command<Prebuild>("op prebuild", "Build the built-in operators' kernels, for a quick first picture");

} // namespace
} // namespace pragmatte
