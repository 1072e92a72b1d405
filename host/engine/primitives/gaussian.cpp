// gaussian(image, sigma). A small sigma is one separable filter. A large one is shrunk with a cubic B-spline, blurred
// by what is left of the variance, and enlarged with the same spline, as often as it takes; so the cost hardly depends
// on sigma. The smaller pixels lie at fixed coordinates, so the result does not depend on the region.
#include "host/engine/primitives/kernels.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <vector>

namespace pragmatte::primitives {
namespace {

/// One axis of a blur: the factors that it shrinks by, in turn, and the sigma that is left at the smallest size.
struct Axis {
    std::vector<int> steps;
    double sigma = 0;

    int step(std::size_t level) const { return level < steps.size() ? steps[level] : 1; }
    /// How far the blur from this level down reads, in that level's pixels.
    double reach(std::size_t level = 0) const;
};

int spline_radius(int step)
{
    return 2 * step - 2;
}

double Axis::reach(std::size_t level) const
{
    if (level >= steps.size())
        return std::ceil(4 * sigma);
    return 2 * spline_radius(steps[level]) + steps[level] * reach(level + 1);
}

Axis plan_axis(double sigma, Precision precision)
{
    // Shrinking aliases by about (sigma in the smallest pixels)^-4 / 20 of a point's peak: 0.3%, or a float's rounding.
    const double least_sigma = precision == Precision::High ? largest_tap_radius / 8 : 2;
    Axis axis{.sigma = std::max(sigma, 0.0)};
    if (sigma < 2 * least_sigma)
        return axis;
    const double factor = std::bit_floor(static_cast<unsigned>(sigma / least_sigma));
    for (int left = static_cast<int>(factor); left > 1; left /= axis.steps.back())
        axis.steps.push_back(std::min(left, largest_step));
    // Each way, the splines together are four boxes of `factor` pixels.
    axis.sigma = std::sqrt(sigma * sigma - 2 * (factor * factor - 1) / 3) / factor;
    return axis;
}

/// The weights are multiples of 2^-24 that add up to exactly 1, so opaque stays exactly opaque.
Taps gaussian_taps(double sigma)
{
    const int radius = static_cast<int>(std::ceil(4 * sigma));
    std::vector<double> side(radius);
    for (int i = 0; i < radius; ++i)
        side[i] = std::exp(-0.5 * (radius - i) / sigma * (radius - i) / sigma);
    const double total = 1 + 2 * std::accumulate(side.begin(), side.end(), 0.0);

    std::vector<float> weights;
    double exact = 0;
    double rounded = 0;
    for (const double weight : side) {
        exact += weight / total;
        const double next = std::round(exact * 0x1p24) / 0x1p24;
        if (next > 0)
            weights.push_back(static_cast<float>(next - rounded));
        rounded = next;
    }
    Taps taps{static_cast<int>(weights.size()), 1, {}};
    std::ranges::copy(weights, taps.weights);
    taps.weights[taps.radius] = static_cast<float>(1 - 2 * rounded);
    std::ranges::reverse_copy(weights, taps.weights + taps.radius + 1);
    return taps;
}

/// Four boxes of `step` pixels, convolved.
Taps spline_taps(int step)
{
    Taps taps{spline_radius(step), step, {1}};
    for (int box = 0; box < 4; ++box)
        for (int i = 2 * taps.radius; i >= 0; --i)
            taps.weights[i] = std::accumulate(taps.weights + std::max(i - step + 1, 0), taps.weights + i + 1, 0.0f) /
                              static_cast<float>(step);
    return taps;
}

Phases spline_phases(int step)
{
    const Taps taps = spline_taps(step);
    Phases phases{std::countr_zero(static_cast<unsigned>(step)), {}};
    for (int phase = 0; phase < step; ++phase)
        for (int tap = 0; tap < 4; ++tap)
            if (const int distance = phase - (tap - 1) * step; std::abs(distance) <= taps.radius)
                phases.weights[phase][tap] = taps.weights[taps.radius + distance] * static_cast<float>(step);
    return phases;
}

/// The smaller pixels whose splines overlap `box`, and `extra` more on each side.
Box shrunk(const Box& box, int step_x, int step_y, int extra = 0)
{
    const auto first = [=](int low, int step) { return ceil_divide(low - spline_radius(step), step) - extra; };
    const auto end = [=](int high, int step) { return floor_divide(high - 1 + spline_radius(step), step) + 1 + extra; };
    return {first(box.x, step_x), first(box.y, step_y), end(box.r, step_x), end(box.t, step_y)};
}

std::size_t shared_rows_bytes(int columns)
{
    return std::size_t{filter_rows} * (columns | 1) * 4 * sizeof(float);
}

class Blur {
public:
    Blur(const TaskContext& context, const Axis& horizontal, const Axis& vertical)
        : kernels_(context, "gaussian"), horizontal_(horizontal), vertical_(vertical)
    {
    }

    void run(const Input& input, const Raster& output, std::size_t level = 0) const
    {
        const int step_x = horizontal_.step(level);
        const int step_y = vertical_.step(level);
        if (step_x == 1 && step_y == 1)
            return blur(input, output);

        // The extra pixel sees nothing but what lies beyond the edge, so the edge rule carries over exactly.
        const Box small_box = shrunk(input.box, step_x, step_y, 1);
        const Box region = shrunk(output.box, step_x, step_y);
        const Box wanted = grow(region, horizontal_.reach(level + 1), vertical_.reach(level + 1));
        const Raster small = Raster::allocate(kernels_.queue(), input.edges.touched(wanted, small_box));
        const Raster blurred = Raster::allocate(kernels_.queue(), region);
        shrink(input, small, step_x, step_y);
        run({small, small_box, input.edges}, blurred, level + 1);
        enlarge(blurred, output, step_x, step_y);
    }

private:
    static constexpr int cpu_tile_width = widest_line - 2 * largest_tap_radius;
    static constexpr int cpu_tile_height = 64;

    void blur(const Input& input, const Raster& output) const
    {
        SeparableArguments arguments{
            input.source(),  output.argument(Access::Overwrite), cpu_tile_width,
            cpu_tile_height, gaussian_taps(horizontal_.sigma),   gaussian_taps(vertical_.sigma)};
        const int overlap = 2 * arguments.horizontal.radius;
        if (kernels_.on_gpu()) {
            // One column for each thread, unless that would leave a tile that is mostly overlap.
            arguments.tile_width = filter_threads - ceil_divide(overlap <= 48 ? overlap : 1, filter_rows) * filter_rows;
            arguments.tile_height = filter_rows;
        }
        launch("blur", arguments, shared_rows_bytes(arguments.tile_width + overlap));
    }

    void shrink(const Input& input, const Raster& output, int step_x, int step_y) const
    {
        const int columns = kernels_.on_gpu() ? filter_threads : widest_line;
        const SeparableArguments arguments{input.source(),
                                           output.argument(Access::Overwrite),
                                           (columns - 2 * spline_radius(step_x) - 1) / step_x + 1,
                                           kernels_.on_gpu() ? filter_rows : cpu_tile_height / step_y,
                                           spline_taps(step_x),
                                           spline_taps(step_y)};
        launch("shrink", arguments, shared_rows_bytes(filter_threads));
    }

    void enlarge(const Raster& input, const Raster& output, int step_x, int step_y) const
    {
        const EnlargeArguments arguments{input.argument(Access::Read),
                                         output.argument(Access::Overwrite),
                                         kernels_.on_gpu() ? filter_threads : cpu_tile_width,
                                         kernels_.on_gpu() ? filter_rows : cpu_tile_height,
                                         spline_phases(step_x),
                                         spline_phases(step_y)};
        launch("enlarge", arguments, 0);
    }

    template <class Arguments>
    void launch(const char* entry, const Arguments& arguments, std::size_t shared_bytes) const
    {
        const auto blocks = tiles(arguments.target.box, arguments.tile_width, arguments.tile_height);
        kernels_.launch(in_pieces({entry, blocks, {filter_threads, 1}, shared_bytes}), arguments);
    }

    Kernels kernels_;
    const Axis& horizontal_;
    const Axis& vertical_;
};

/// Two images at each smaller size.
std::size_t scratch_bytes(Box region, const Axis& horizontal, const Axis& vertical)
{
    std::size_t pixels = 0;
    for (std::size_t level = 0; level < std::max(horizontal.steps.size(), vertical.steps.size()); ++level) {
        region = shrunk(region, horizontal.step(level), vertical.step(level));
        pixels += region.area() + grow(region, horizontal.reach(level + 1), vertical.reach(level + 1)).area();
    }
    return pixels * 4 * sizeof(float);
}

StageId add_gaussian(StageGraph& stages, const PrimitiveCall& call)
{
    const ImageOperand& image = call.images[0];
    const auto sigma = pixel_size(call.values[0]);
    const Axis horizontal = plan_axis(sigma[0], call.precision);
    const Axis vertical = plan_axis(sigma[1], call.precision);
    Hasher settings;
    settings.add(sigma[0]).add(sigma[1]).add(call.precision == Precision::High).add(image.box).add(image.edges);
    const Task task{
        .name = "gaussian",
        .settings = settings.finish(),
        .inputs = {filter_input(image, horizontal.reach(), vertical.reach())},
        .run =
            [=, box = image.box, edges = image.edges](const TaskContext& context) {
                Blur(context, horizontal, vertical).run({context.inputs[0], box, edges}, context.output);
            },
        .programs = primitive_programs("gaussian"),
        .scratch_bytes = [=](const Box& region, DeviceKind) { return scratch_bytes(region, horizontal, vertical); }};
    return stages.add({call.node, filtered_box(image, horizontal.reach(), vertical.reach()), task});
}

const bool registered = register_primitive("gaussian", add_gaussian);

} // namespace
} // namespace pragmatte::primitives
