// One render under one partition: scheduled against the cache, generated, and then run.
#pragma once

#include "host/engine/codegen/fused_kernel.h"
#include "host/engine/execute/renderer.h"
#include "host/engine/execute/result_cache.h"

#include <map>
#include <optional>
#include <vector>

namespace pragmatte {

class Execution {
public:
    struct Resources {
        Device& device;
        ResultCache& cache;
        std::size_t memory_budget;
    };

    /// Touches no pixel and compiles nothing. All arguments must outlive it.
    Execution(const Resources& resources, const StageGraph& stages, std::span<const RenderTarget> targets,
              const RenderOptions& options, Partition partition);

    /// The programs that running would have to load first.
    std::vector<Program> missing_programs() const;
    std::vector<Raster> run();

private:
    struct Kernel {
        FusedKernel generated;
        std::shared_ptr<Module> module;
    };

    Hash cache_key(const Step& step) const;
    Hash role(const Step& step) const;
    bool is_needed_again(const Step& step) const;
    void prepare();
    void load_kernel(const Step& step);
    void load_sources(std::span<const Step* const> steps);
    void keep_source(const Step& step);
    void compute(const Step& step);
    Raster run_on_device(const Step& step);
    void launch(const Step& step, const Raster& output);
    void wait_for_device();
    Raster allocate(StageId id) const;

    Resources resources_;
    const StageGraph& stages_;
    std::span<const RenderTarget> targets_;
    const RenderOptions& options_;
    Plan plan_;
    /// By stage; held from when it is found or computed until its last reader has run.
    std::vector<Raster> results_;
    Schedule schedule_;
    std::map<StageId, Kernel> kernels_;
    /// The steps that the device may still be working on.
    std::vector<const Step*> under_way_;
};

/// What a stage's result is cached under, given the float mode of its kernel.
Hash result_key(const Hash& stage, FloatMode mode);

/// The plan for a render's targets.
Plan plan_for(const StageGraph& stages, std::span<const RenderTarget> targets, Partition partition);

} // namespace pragmatte
