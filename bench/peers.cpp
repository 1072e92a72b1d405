#include "bench/peers.h"

#include "host/base/files.h"
#include "host/base/process.h"
#include "tests/support/files.h"

#include <fmt/core.h>

#include <filesystem>
#include <sstream>

namespace pragmatte::bench {

std::vector<Rival> python_peers(const Bench& bench, const std::string& script, const Raster& plate,
                                const Raster& result, const std::vector<std::string>& arguments)
{
    if (!find_program("python3"))
        return {};
    const std::string file = bench.folder + "/frames.floats";
    std::string frames;
    for (const Raster& raster : {plate, result})
        frames.append(reinterpret_cast<const char*>(raster.buffer->on_host(Access::Read)), raster.bytes());
    write_file(file, frames);
    std::vector<std::string> command{"python3", test::source_path("bench/" + script), file};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const ProcessResult ran = run_process(command);
    std::filesystem::remove(file);
    require(ran.status == 0, "the peers' results equal ours: " + ran.errors);
    fmt::print(stderr, "{}", ran.errors);
    std::vector<Rival> rivals;
    std::istringstream lines(ran.output);
    for (Rival rival; lines >> rival.name >> rival.milliseconds;)
        rivals.push_back(rival);
    return rivals;
}

} // namespace pragmatte::bench
