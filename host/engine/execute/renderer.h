// From stages to pixels: plans the kernels, finds the regions that each must compute, and runs what is not cached.
#pragma once

#include "host/core/base/cancellation.h"
#include "host/core/device/raster.h"
#include "host/engine/plan/schedule.h"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pragmatte {

enum class Fusion {
    Full,
    /// Each node is a kernel, shared by all graphs.
    None,
    /// Unfused at once, while the fused kernels compile in the background.
    WhenCompiled,
};

using RenderTarget = Demand;

/// Which results a render leaves in the cache.
enum class Keep { Everything, Sources, Nothing };

struct KernelReport {
    /// A task's name, or `fused`.
    std::string kind;
    std::vector<std::string> nodes;
    /// Only kernels that ran are listed.
    double seconds = 0;
};

struct RenderOptions {
    Fusion fusion = Fusion::Full;
    Keep keep = Keep::Everything;
    /// Set for a step of a drag. Each result then takes over the memory of the draft before it at that time.
    std::optional<double> draft_time;
    /// Loads all of a source even for a region, so that panning reads no file again.
    bool whole_sources = false;
    Cancellation cancellation;
    /// The queue of the frame that the render belongs to. By default it takes one for itself.
    Queue* queue = nullptr;
    /// If set, each kernel is timed on the device and listed here.
    std::vector<KernelReport>* report = nullptr;
    /// If set, the stages that it picks are kept too, whatever `keep` says, until Renderer::forget.
    std::function<bool(StageId)> needed_again;
    /// If set, the stages that it picks are computed over their whole box, so that they serve any later region.
    std::function<bool(StageId)> computed_whole;
};

/// Owns the result cache of one device. Several threads may render at once.
class Renderer {
public:
    /// Cached results are dropped to keep the device's memory within the budget; 0 is half of the device's memory.
    explicit Renderer(Device& device, std::size_t memory_budget = 0);
    ~Renderer();

    /// A raster for each target, which holds at least its region within the stage's box.
    /// Throws Error (a NodeError where it can), DeviceError or Cancelled.
    std::vector<Raster> render(const StageGraph& stages, std::span<const RenderTarget> targets,
                               const RenderOptions& options = {});

    /// The most memory that such a render would hold at once with nothing cached, for choosing a tile size.
    std::size_t peak_bytes(const StageGraph& stages, std::span<const RenderTarget> targets,
                           const RenderOptions& options = {}) const;

    Device& device() const;
    std::size_t memory_budget() const;
    /// Drops the cached result of the stage with this hash.
    void forget(const Hash& stage);
    void clear_cache();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace pragmatte
