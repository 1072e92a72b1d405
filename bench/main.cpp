#include "bench/harness.h"
#include "cli/shared/flags.h"
#include "cli/shared/report.h"
#include "host/core/base/files.h"
#include "host/core/base/parallel.h"
#include "pragma_parser/suggest.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace pragmatte::bench {
namespace {

std::map<std::string, void (*)(const Bench&)>& workloads()
{
    static std::map<std::string, void (*)(const Bench&)> registry;
    return registry;
}

ExitStatus run(const std::vector<std::string>& arguments)
{
    std::vector<std::string> known;
    for (const auto& workload : workloads())
        known.push_back(workload.first);

    SharedFlags flags;
    std::vector<std::string> chosen;
    std::string folder = resource_path("../../bench-data");
    bool verbose = false;
    Options options;
    options.positional("WORKLOAD", chosen, fmt::format("By default all: {}", fmt::join(known, ", ")));
    options.option("--device", "DEVICE", flags.device, "auto, cpu or cuda[:N]");
    options.option("-m,--threads", "THREADS", flags.threads, "By default all");
    options.option("--folder", "FOLDER", folder, "Where the plates are made and kept");
    options.flag("--verbose", verbose, "List every way in which a peer was tried");
    if (!options.parse("pragmatte-bench", "Times Pragmatte against floors and peers", arguments))
        return ExitStatus::Success;
    for (const std::string& name : chosen)
        if (!workloads().contains(name))
            throw UsageError(fmt::format("no workload \"{}\"{}", name, did_you_mean(name, known)));

    const auto device = flags.open_device();
    const Library library;
    std::filesystem::create_directories(folder);
    const Bench bench{*device, library, std::filesystem::canonical(folder).string(), verbose};
    fmt::print("{}, {} CPU threads. Medians; in brackets, how many times as long as Pragmatte each takes.\n",
               device->name(), thread_count());

    ExitStatus worst = ExitStatus::Success;
    for (const std::string& name : chosen.empty() ? known : chosen)
        worst = std::max(worst, report_failures([&] {
                             workloads().at(name)(bench);
                             return ExitStatus::Success;
                         }));
    return worst;
}

} // namespace

bool register_workload(std::string_view name, void (*run)(const Bench& bench))
{
    return workloads().emplace(name, run).second;
}

} // namespace pragmatte::bench

int main(int count, char** arguments)
{
    using namespace pragmatte;
    return static_cast<int>(report_failures([&] { return bench::run({arguments + 1, arguments + count}); }));
}
