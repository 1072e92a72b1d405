#include "cli/shared/pack_flags.h"

#include "cli/shared/report.h"
#include "cuda/nvrtc.h"
#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "host/cpu/compiler.h"
#include "host/graph/literals.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <sstream>

namespace pragmatte {
namespace {

constexpr std::string_view gpu_prefix = "sm_";

/// 90 for `sm_90`, and 0 for what names no GPU.
int architecture_of(const std::string& target)
{
    const int number = target.starts_with(gpu_prefix) ? as_integer(target.substr(gpu_prefix.size())).value_or(0) : 0;
    return number > 0 && target == fmt::format("{}{}", gpu_prefix, number) ? number : 0;
}

std::vector<std::string> usual_targets(DeviceKind device)
{
    // The first of each generation serves the rest of it.
    if (device == DeviceKind::Cuda)
        return {"sm_75", "sm_80", "sm_90", "sm_100", "sm_120"};
    std::vector<std::string> targets = cpu_targets();
    targets.resize(std::min<std::size_t>(targets.size(), 2));
    targets.push_back(cpu_toolchain().targets.front());
    return targets;
}

Toolchain toolchain_for(const std::string& target)
{
    Toolchain toolchain =
        device_of_target(target) == DeviceKind::Cuda ? nvrtc_toolchain(architecture_of(target)) : cpu_toolchain();
    toolchain.targets = {target};
    return toolchain;
}

} // namespace

DeviceKind device_of_target(const std::string& target)
{
    return architecture_of(target) > 0 ? DeviceKind::Cuda : DeviceKind::Cpu;
}

void PackFlags::declare(Options& options)
{
    const auto take = [this](const std::string& list) {
        std::istringstream names(list);
        for (std::string name; std::getline(names, name, ',');)
            add_target(name);
    };
    options.add({"--target", "TARGET,...",
                 "Compile for these, such as x86-64-v3 or sm_90; cpu and cuda are the usual ones", take, true});
}

void PackFlags::add_target(const std::string& name)
{
    if (name == "cpu" || name == "cuda") {
        for (const std::string& target : usual_targets(name == "cpu" ? DeviceKind::Cpu : DeviceKind::Cuda))
            add_target(target);
        return;
    }
    if (architecture_of(name) == 0 && std::ranges::count(cpu_targets(), name) == 0)
        throw UsageError(fmt::format("no target \"{}\": use cpu, {}, cuda, or a GPU's such as sm_90", name,
                                     fmt::join(cpu_targets(), ", ")));
    if (std::ranges::count(targets, name) == 0)
        targets.push_back(name);
}

KernelPack PackFlags::build(std::span<const ProgramList> lists) const
{
    const KernelCache disk;
    KernelPack pack;
    std::mutex mutex;
    const auto add = [&](const ProgramList& list, const std::string& target) {
        const Toolchain toolchain = toolchain_for(target);
        list.compile_all([&](const Program& program) {
            const KernelSource source(program, toolchain);
            Binary binary = source.find_or_compile(disk);
            const std::lock_guard lock(mutex);
            pack.add(target, source.key(target), std::move(binary.bytes));
        });
    };
    parallel_for(targets.size(), [&](std::size_t begin, std::size_t end) {
        for (const std::string& target : std::span(targets).subspan(begin, end - begin))
            for (const ProgramList& list : lists)
                if (list.device() == device_of_target(target))
                    add(list, target);
    });
    return pack;
}

KernelPack PackFlags::build(const Graph& graph, const Library& library, const FarmRequest& request,
                            const SharedFlags& flags) const
{
    std::vector<ProgramList> lists;
    for (const DeviceKind device : {DeviceKind::Cpu, DeviceKind::Cuda})
        if (std::ranges::count(targets, device, device_of_target) > 0)
            lists.emplace_back(device, flags.no_fuse ? Partition::ByNode : Partition::Fused);
    const Survey survey = survey_programs(graph, library, request, lists);
    if (survey.evaluated == 0)
        throw Error(survey.failed > 0 ? survey.first_failure
                                      : "no write has any of these frames between its first and last");
    if (survey.failed > 0)
        print_warning("the pack may lack the kernels of frames that cannot be evaluated yet, such as " +
                      survey.first_failure);
    return build(lists);
}

std::string describe(const KernelPack& pack)
{
    std::string text;
    for (const std::string& target : pack.targets()) {
        const std::size_t size = pack.size(target);
        text += text.empty() ? fmt::format("{} kernel{} for {}", size, size == 1 ? "" : "s", target)
                             : fmt::format(", {} for {}", size, target);
    }
    return text.empty() ? "no kernels" : text;
}

} // namespace pragmatte
