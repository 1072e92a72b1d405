#include "cli/shared/batch_flags.h"

#include "cli/shared/progress.h"
#include "host/core/base/files.h"
#include "host/core/base/frame_range.h"
#include "host/graph/project.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <sstream>

namespace pragmatte {
namespace {

/// Ends the program at a Ctrl-C that comes a second or more after the first. Sooner than that it is one interruption
/// that arrives twice, as from `timeout`, which signals both the process and its group.
void end_if_repeated()
{
    static std::atomic<std::int64_t> first = 0;
    timespec clock{};
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const std::int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1'000'000;
    if (std::int64_t earlier = 0; !first.compare_exchange_strong(earlier, now) && now - earlier >= 1000) {
        std::signal(SIGINT, SIG_DFL);
        std::raise(SIGINT);
    }
}

/// Ctrl-C, or a scheduler's SIGTERM, lets the render remove its unfinished files.
const Cancellation& cancellation_by_signal()
{
    static const Cancellation cancellation;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        // What is ignored stays so, as under nohup.
        if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
            continue;
        action.sa_handler = [](int received) {
            cancellation.cancel();
            if (received == SIGINT)
                end_if_repeated();
        };
        action.sa_flags = SA_RESTART;
        sigaction(signal, &action, nullptr);
    }
    // Then a limit on file size, or a closed pipe, is an error like any other.
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
    return cancellation;
}

/// The CUDA driver maps all queues onto eight channels, on which one frame's copies wait behind another's codecs. Twice
/// as many make a sequence up to a third quicker, but add a fifth of a second to the start. It must precede the driver.
void widen_gpu_for_long_renders(const Graph& graph, const BatchOptions& options)
{
    constexpr std::size_t long_render = 64;
    if ((options.frames.empty() ? read_project(graph).frames() : options.frames).size() >= long_render)
        setenv("CUDA_DEVICE_MAX_CONNECTIONS", "16", 0);
}

Value stats_of(const Device& device, const BatchResult& result, double seconds)
{
    const DeviceCounters counters = device.counters();
    const auto number = [](std::int64_t count) { return static_cast<double>(count); };
    return Value::Object{{"device", device.name()},
                         {"frames", result.rendered},
                         {"frames_skipped", result.skipped},
                         {"frames_failed", Value::Array(result.failed.begin(), result.failed.end())},
                         {"seconds", seconds},
                         {"kernels_compiled", number(counters.kernels_compiled)},
                         {"kernels_launched", number(counters.kernels_launched)},
                         {"bytes_uploaded", number(counters.bytes_uploaded)},
                         {"bytes_downloaded", number(counters.bytes_downloaded)},
                         {"decoded_on_gpu", number(device.codecs.decoded_on_gpu)},
                         {"decoded_on_cpu", number(device.codecs.decoded_on_cpu)},
                         {"encoded_on_gpu", number(device.codecs.encoded_on_gpu)},
                         {"encoded_on_cpu", number(device.codecs.encoded_on_cpu)},
                         {"peak_bytes", number(counters.peak_bytes)}};
}

} // namespace

void declare_frames(Options& options, std::vector<int>& frames)
{
    const auto take_range = [&frames](const std::string& range) {
        const std::vector<int> more = parse_frames(range);
        frames.insert(frames.end(), more.begin(), more.end());
    };
    options.add({"-F,--frames", "RANGE", "Frames, such as 5, 1-50 or 1-50x2", take_range, true});
}

void declare_writes(Options& options, std::vector<std::string>& writes)
{
    const auto take_writes = [&writes](const std::string& list) {
        if (list.find_first_not_of(',') == std::string::npos)
            throw UsageError("-X takes the names of writes");
        std::istringstream names(list);
        for (std::string name; std::getline(names, name, ',');)
            if (!name.empty())
                writes.push_back(name);
    };
    options.add({"-X,--writes", "NODE,...", "Render only these writes", take_writes, true});
}

void BatchFlags::declare(Options& options)
{
    declare_frames(options, batch.frames);
    options.flag("--cont", batch.keep_going, "Go on after a frame has failed");
    options.flag("--skip-existing", batch.skip_existing, "Leave the files that are already there");
    options.option("--stats", "FILE", stats_file, "Write counts and times as JSON");
}

ExitStatus BatchFlags::run(const Graph& graph, const Library& library, const SharedFlags& flags) const
{
    BatchOptions options = batch;
    options.cancellation = cancellation_by_signal();
    options.fusion = flags.fusion();
    widen_gpu_for_long_renders(graph, options);
    const std::unique_ptr<Device> device = flags.open_device();
    Renderer renderer(*device, flags.memory);
    Progress progress(flags.graph_file);
    options.report = [&](const FrameReport& report) { progress.show(report); };

    BatchResult result;
    try {
        result = render_batch(graph, library, renderer, options);
    } catch (const std::runtime_error&) {
        // A signal to the process group also ends the compiler, which is then no fault of the device.
        options.cancellation.check();
        throw;
    }
    progress.summarize(result);
    if (result.rendered + result.skipped == 0 && result.failed.empty())
        print_warning("no write has any of these frames between its first and last");
    if (!stats_file.empty())
        write_file(stats_file, to_json(stats_of(*device, result, progress.seconds())) + "\n");
    return result.failed.empty() ? ExitStatus::Success : ExitStatus::Failure;
}

} // namespace pragmatte
