#include "host/engine/execute/renderer.h"

#include "host/engine/execute/background_compiler.h"
#include "host/engine/execute/execution.h"

namespace pragmatte {
namespace {

Partition partition_of(Fusion fusion)
{
    return fusion == Fusion::None ? Partition::ByNode : Partition::Fused;
}

} // namespace

struct Renderer::State {
    Device& device;
    std::size_t memory_budget;
    ResultCache cache{};
    BackgroundCompiler compiler{device};
};

Renderer::Renderer(Device& device, std::size_t memory_budget)
    : state_(new State{device, memory_budget > 0 ? memory_budget : device.total_memory() / 2})
{
}

Renderer::~Renderer() = default;

std::vector<Raster> Renderer::render(const StageGraph& stages, std::span<const RenderTarget> targets,
                                     const RenderOptions& options)
{
    const Execution::Resources resources{state_->device, state_->cache, state_->memory_budget};
    Execution execution(resources, stages, targets, options, partition_of(options.fusion));
    if (options.fusion != Fusion::WhenCompiled)
        return execution.run();

    const std::vector<Program> missing = execution.missing_programs();
    if (missing.empty())
        return execution.run();
    // Unfused kernels are shared by all graphs, so mostly they are there. Where they are not, waiting for the few fused
    // ones is quicker, and the others are compiled meanwhile for the next change of wiring.
    Execution unfused(resources, stages, targets, options, Partition::ByNode);
    const std::vector<Program> missing_unfused = unfused.missing_programs();
    const bool unfused_is_quicker = missing_unfused.size() <= missing.size();
    auto rasters = (unfused_is_quicker ? unfused : execution).run();
    for (const Program& program : unfused_is_quicker ? missing : missing_unfused)
        state_->compiler.request(program);
    return rasters;
}

std::size_t Renderer::peak_bytes(const StageGraph& stages, std::span<const RenderTarget> targets,
                                 const RenderOptions& options) const
{
    const Plan plan = plan_for(stages, targets, partition_of(options.fusion));
    return pragmatte::peak_bytes(stages,
                                 schedule(stages, plan, targets, options.whole_sources, {}, options.computed_whole),
                                 state_->device.kind());
}

Device& Renderer::device() const
{
    return state_->device;
}

std::size_t Renderer::memory_budget() const
{
    return state_->memory_budget;
}

void Renderer::forget(const Hash& stage)
{
    for (const FloatMode mode : {FloatMode::Fast, FloatMode::Strict, FloatMode::Deterministic})
        state_->cache.forget(result_key(stage, mode));
}

void Renderer::clear_cache()
{
    state_->cache.clear();
}

} // namespace pragmatte
