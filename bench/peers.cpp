#include "bench/peers.h"

#include "host/core/base/parallel.h"
#include "host/core/base/process.h"
#include "tests/support/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <sstream>

namespace pragmatte::bench {
namespace {

/// `./run bench` installs the CPU's peers beside the programs. The GPU's are too large for that, and are the user's.
std::optional<std::string> find_python(const Device& device)
{
    const std::string installed = test::program_path("../peers/bin/python3");
    return device.kind() == DeviceKind::Cpu && std::filesystem::exists(installed) ? installed : find_program("python3");
}

std::string request_for(const PeerTask& task)
{
    std::string request = to_json(Value::Object{{"workload", task.workload},
                                                {"threads", thread_count()},
                                                {"settings", task.settings},
                                                {"tolerance", task.tolerance},
                                                {"type", std::string(to_string(task.ours.type))},
                                                {"width", task.ours.box.width()},
                                                {"height", task.ours.box.height()}});
    std::ranges::replace(request, '\n', ' ');
    request += '\n';
    std::vector<Raster> frames = task.inputs;
    frames.push_back(task.ours);
    request.reserve(request.size() + frames.size() * task.ours.bytes());
    for (const Raster& frame : frames) {
        require(frame.box == task.ours.box && frame.bytes() == task.ours.bytes(), "the peers' frames are alike");
        request.append(reinterpret_cast<const char*>(frame.buffer->on_host(Access::Read)), frame.bytes());
    }
    return request;
}

void add_group(const Bench& bench, const std::string& python, const std::string& group, const PeerTask& task,
               std::vector<Rival>& rivals)
{
    const ProcessResult ran = run_process({python, test::source_path("bench/peers/main.py"), group}, request_for(task));
    require(ran.status == 0, fmt::format("the peers of {} agree with Pragmatte\n{}", task.workload, ran.errors));
    if (bench.verbose)
        fmt::print("{}", ran.errors);

    std::istringstream lines(ran.output);
    for (Rival peer; std::getline(lines, peer.name, '\t') >> peer.milliseconds;) {
        std::getline(lines.ignore(), peer.missing);
        rivals.push_back(peer);
    }
}

} // namespace

std::optional<std::string> find_blender()
{
    const std::string python = test::program_path("../blender/bin/python3");
    return std::filesystem::exists(python) ? std::optional(python) : std::nullopt;
}

std::vector<Rival> with_peers(const Bench& bench, std::vector<Rival> rivals, const PeerTask& task)
{
    const auto python = find_python(bench.device);
    if (!python) {
        rivals.push_back({.name = "every peer in Python", .missing = "no python3"});
        return rivals;
    }
    const bool on_cpu = bench.device.kind() == DeviceKind::Cpu;
    add_group(bench, *python, on_cpu ? "cpu" : "cuda", task, rivals);
    if (on_cpu)
        add_group(bench, find_blender().value_or(*python), "blender", task, rivals);
    return rivals;
}

} // namespace pragmatte::bench
