// The benchmarks' common parts. A workload is one file, which ends in `const bool registered =
// register_workload(...);`. It checks its results first, and then times Pragmatte, a floor and its peers in the same
// run.
#pragma once

#include "host/engine/execute/renderer.h"
#include "host/graph/graph.h"
#include "host/graph/library.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte::bench {

constexpr Format frame_format{3840, 2160};
constexpr Format hd_format{1920, 1080};

/// How a plate differs from the usual.
struct PlateStyle {
    std::string compression = "zip";
    /// Each colour is multiplied by up to so much more or less than 1.
    float grain = 0.03F;
    /// The standard deviation of what is added to it.
    float noise = 0;
};

struct Bench {
    Device& device;
    const Library& library;
    /// For plates and other scratch files; kept between workloads.
    std::string folder;
    /// Lists every way in which a peer was tried.
    bool verbose = false;

    /// The path of an RGBA EXR of photographic content with grain, made on first use. Numbers 0 to 3 differ.
    std::string plate(int number, PixelType type, const Format& format = frame_format,
                      const PlateStyle& style = {}) const;
    /// `pragmatte render`, on this device and with as many threads.
    std::vector<std::string> render_command(const std::string& graph_file) const;

    /// The median milliseconds of `work`, after a warm-up, until the device has finished.
    double time(const std::function<void()>& work) const;
    /// The median milliseconds of a plain copy on the device that reads and writes so many bytes.
    double copy_floor(std::size_t bytes_read, std::size_t bytes_written) const;
};

/// A node of a graph, ready to be computed again and again with its files in device memory and nothing else cached.
class Job {
public:
    Job(const Bench& bench, const Graph& graph, const std::string& node, PixelType type, Fusion fusion = Fusion::Full);

    /// The node's rgba over its format.
    Raster run();
    /// The median milliseconds that the device spends on a run.
    double time();
    int kernels();

private:
    StageGraph stages_;
    RenderTarget target_;
    RenderOptions options_;
    Renderer renderer_;
};

/// graphs/slap.pmat, reading the half plates.
Graph slap_graph(const Bench& bench, const Format& format = frame_format);

/// The same of graphs/shot.pmat.
Graph shot_graph(const Bench& bench, const Format& format = frame_format);

/// Runs a program to its end. Throws Error if it fails.
double process_milliseconds(const std::vector<std::string>& command);

/// A floor or a peer.
struct Rival {
    std::string name;
    double milliseconds = 0;
    /// Why it could not be timed here, if so.
    std::string missing{};
};

/// Prints one row of the table.
void report(const Bench& bench, std::string_view workload, double milliseconds, const std::vector<Rival>& rivals);

/// Throws Error unless the results agree.
void require(bool agrees, std::string_view what);

bool register_workload(std::string_view name, void (*run)(const Bench& bench));

} // namespace pragmatte::bench
