#include "cli/shared/timing.h"

#include <algorithm>
#include <chrono>

namespace pragmatte {

double median_of_runs(const std::function<double()>& measure, int runs)
{
    measure();
    std::vector<double> values;
    double elapsed = 0;
    const auto wants_more = [&] {
        return runs > 0 ? std::ssize(values) < runs : values.size() < 5 || (values.size() < 100 && elapsed < 2000);
    };
    while (wants_more())
        elapsed += wall_milliseconds([&] { values.push_back(measure()); });
    std::ranges::sort(values);
    return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

double wall_milliseconds(const std::function<void()>& work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

std::vector<KernelReport> time_kernels(Renderer& renderer, const StageGraph& stages,
                                       std::span<const RenderTarget> targets, Fusion fusion)
{
    std::vector<KernelReport> kernels;
    renderer.render(stages, targets, {.fusion = fusion, .keep = Keep::Sources, .report = &kernels});
    return kernels;
}

double total_milliseconds(const std::vector<KernelReport>& kernels)
{
    double seconds = 0;
    for (const KernelReport& kernel : kernels)
        seconds += kernel.seconds;
    return 1000 * seconds;
}

} // namespace pragmatte
