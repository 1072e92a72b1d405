// convolve(image, kernel): each channel of the image with the same channel of the kernel, so that a point becomes the
// kernel's picture. The kernel's centre is the middle of its box, or the pixel after the middle. NaN and infinity count
// as 0, since a transform would spread them over a whole tile.
#include "host/core/base/error.h"
#include "host/engine/primitives/kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

namespace pragmatte::primitives {
namespace {

constexpr int largest_kernel = 4097;
constexpr int most_direct_taps = 81;

/// The tiles along one axis. They depend on the whole image and the kernel, never on the region.
struct Tiling {
    /// A kernel that is too long for one transform is cut into pieces, whose results add up.
    int pieces = 1;
    int piece = 1;
    int bits = 0;
    /// The outputs of one tile, and of the tiles that are transformed together.
    int step = 1;
    int period = 1;
    int origin = 0;
    /// How far the inputs lie before and after an output.
    int before = 0;
    int after = 0;

    int size() const { return 1 << bits; }
    int floor(int position) const { return origin + floor_divide(position - origin, period) * period; }
    int ceil(int position) const { return floor(position + period - 1); }
};

Tiling cheapest_tiling(int origin, int extent, int kernel, int tiles_together)
{
    Tiling best;
    double least_cost = std::numeric_limits<double>::infinity();
    for (int bits = 4; 1 << bits <= longest_transform; ++bits) {
        Tiling tiling{.pieces = ceil_divide(kernel, longest_transform * 3 / 4), .bits = bits, .origin = origin};
        tiling.piece = ceil_divide(kernel, tiling.pieces);
        tiling.step = tiling.size() - tiling.piece + 1;
        if (tiling.step < 1)
            continue;
        tiling.period = tiling.step * tiles_together;
        tiling.after = kernel / 2;
        tiling.before = tiling.pieces * tiling.piece - 1 - tiling.after;
        const double cost = ceil_divide(extent, tiling.period) * (tiling.size() * (bits + 1.0) + 128);
        if (cost < least_cost) {
            least_cost = cost;
            best = tiling;
        }
    }
    return best;
}

struct Convolution {
    Box image_box;
    Edges edges;
    Box kernel_box;
    Tiling horizontal;
    Tiling vertical;

    bool is_direct() const
    {
        return kernel_box.area() <= most_direct_taps &&
               std::max(kernel_box.width(), kernel_box.height()) <= widest_direct_kernel;
    }

    /// The region, rounded out to whole pairs of tiles.
    Box tiled(const Box& region) const
    {
        return {horizontal.floor(region.x), vertical.floor(region.y), horizontal.ceil(region.r),
                vertical.ceil(region.t)};
    }

    int pairs(const Box& region) const
    {
        return tiled(region).width() / horizontal.period * (tiled(region).height() / vertical.period);
    }

    std::size_t spectrum_bytes() const
    {
        return sizeof(float) * 8 * (horizontal.size() + spectrum_padding) * vertical.size();
    }

    /// How many pairs are transformed at once. A CPU wants them to stay in its cache, and a GPU wants few launches.
    /// A small region, such as a strip, takes few, so that cutting a frame into strips does save memory.
    int batch(const Box& region, DeviceKind device) const
    {
        const std::size_t region_bytes = static_cast<std::size_t>(region.area()) * 4 * sizeof(float);
        const std::size_t most_bytes =
            std::min<std::size_t>((device == DeviceKind::Cuda ? 128 : 16) << 20, 2 * region_bytes);
        return std::clamp(static_cast<int>(most_bytes / spectrum_bytes()), 1, pairs(region));
    }

    /// Every input of a tile affects the rounding of every output, so all of them are needed.
    Box reads(const Box& region) const
    {
        const Box made = is_direct() ? region : tiled(region);
        return edges.touched(
            {made.x - horizontal.before, made.y - vertical.before, made.r + horizontal.after, made.t + vertical.after},
            image_box);
    }
};

class FourierConvolution {
public:
    FourierConvolution(const TaskContext& context, const Convolution& plan)
        : context_(context), plan_(plan), kernels_(context, "convolve"), tiled_(plan.tiled(context.output.box)),
          pairs_across_(tiled_.width() / plan.horizontal.period), pairs_(plan.pairs(context.output.box)),
          batch_(plan.batch(context.output.box, context.queue.device().kind())),
          kernel_spectrum_(context.queue, plan.spectrum_bytes()),
          spectra_(context.queue, batch_ * plan.spectrum_bytes()),
          peaks_(context.queue, std::size_t{4} * pairs_ * sizeof(unsigned))
    {
    }

    void run()
    {
        FourierArguments arguments{.source = Input{context_.inputs[0], plan_.image_box, plan_.edges}.source(),
                                   .target = context_.output.argument(Access::Overwrite),
                                   .twiddles = context_.inputs[2].argument(Access::Read).pixels,
                                   .spectra = spectra_.on_device(Access::Overwrite),
                                   .kernel_spectrum = kernel_spectrum_.on_device(Access::Overwrite),
                                   .peaks = peaks_.on_device(Access::Overwrite),
                                   .width_bits = plan_.horizontal.bits,
                                   .height_bits = plan_.vertical.bits,
                                   .step_x = plan_.horizontal.step,
                                   .step_y = plan_.vertical.step,
                                   .output_x = tiled_.x,
                                   .output_y = tiled_.y,
                                   .window = Box::everything(),
                                   .pairs_across = pairs_across_};
        context_.queue.fill_with_zeros(arguments.peaks, peaks_.size());
        for (int row = 0; row < plan_.vertical.pieces; ++row) {
            for (int column = 0; column < plan_.horizontal.pieces; ++column) {
                add_piece(arguments, column * plan_.horizontal.piece, row * plan_.vertical.piece);
                arguments.accumulate = true;
            }
        }
        kernels_.launch({"clear_row_noise", {context_.output.box.height(), 1}, {256, 1}}, arguments);
    }

private:
    void add_piece(FourierArguments arguments, int x, int y) const
    {
        const Tiling& horizontal = plan_.horizontal;
        const Tiling& vertical = plan_.vertical;
        FourierArguments kernel = arguments;
        kernel.source = Input{context_.inputs[1]}.source();
        kernel.spectra = kernel.kernel_spectrum;
        kernel.input_x = plan_.kernel_box.x + x;
        kernel.input_y = plan_.kernel_box.y + y;
        kernel.window = intersect(plan_.kernel_box, {kernel.input_x, kernel.input_y, kernel.input_x + horizontal.piece,
                                                     kernel.input_y + vertical.piece});
        // Its second tile then lies outside the window, and it stays real.
        kernel.step_x = horizontal.size();
        transform("forward_rows", kernel, vertical, horizontal, 1);
        transform("filter_columns", kernel, horizontal, vertical, 1);

        arguments.input_x = tiled_.x + horizontal.after - x - (horizontal.piece - 1);
        arguments.input_y = tiled_.y + vertical.after - y - (vertical.piece - 1);
        for (; arguments.first_pair < pairs_; arguments.first_pair += batch_) {
            const int pairs = std::min(batch_, pairs_ - arguments.first_pair);
            transform("forward_rows", arguments, vertical, horizontal, pairs);
            transform("filter_columns", arguments, horizontal, vertical, pairs);
            transform("inverse_rows", arguments, vertical, horizontal, pairs);
        }
    }

    void transform(const char* entry, const FourierArguments& arguments, const Tiling& across, const Tiling& along,
                   int pairs) const
    {
        const int blocks = kernels_.on_gpu() ? across.size() : across.size() / transform_lines;
        const std::size_t padded_line_bytes = sizeof(float) * 9 * along.size();
        kernels_.launch({entry, {blocks, pairs}, {std::max(along.size() / 4, 32), 1}, padded_line_bytes}, arguments);
    }

    const TaskContext& context_;
    const Convolution& plan_;
    Kernels kernels_;
    Box tiled_;
    int pairs_across_;
    int pairs_;
    int batch_;
    Buffer kernel_spectrum_;
    Buffer spectra_;
    Buffer peaks_;
};

void convolve(const TaskContext& context, const Convolution& plan)
{
    if (!plan.is_direct())
        return FourierConvolution(context, plan).run();
    const DirectArguments arguments{Input{context.inputs[0], plan.image_box, plan.edges}.source(),
                                    Input{context.inputs[1]}.source(), context.output.argument(Access::Overwrite),
                                    plan.kernel_box};
    const auto blocks = tiles(context.output.box, direct_tile_width, direct_tile_height);
    Kernels(context, "convolve").launch(in_pieces({"convolve_directly", blocks, {direct_tile_width, 1}}), arguments);
}

std::shared_ptr<const std::vector<float>> make_twiddles()
{
    auto table = std::make_shared<std::vector<float>>();
    for (int turn = 0; turn < longest_transform; ++turn) {
        const double angle = -2 * std::numbers::pi * turn / longest_transform;
        table->insert(table->end(), {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
    }
    return table;
}

StageId add_convolve(StageGraph& stages, const PrimitiveCall& call)
{
    const ImageOperand& image = call.images[0];
    const Box kernel = call.images[1].box;
    if (std::max(kernel.width(), kernel.height()) > largest_kernel)
        throw Error(fmt::format("the kernel of convolve is {} x {} pixels, and can be at most {} on a side",
                                kernel.width(), kernel.height(), largest_kernel));
    const int reach_x = kernel.width() / 2;
    const int reach_y = kernel.height() / 2;
    const Box box = kernel.empty() ? Box{} : filtered_box(image, reach_x, reach_y);
    const Convolution plan{image.box, image.edges, kernel,
                           cheapest_tiling(box.x, box.width(), std::max(kernel.width(), 1), 2),
                           cheapest_tiling(box.y, box.height(), std::max(kernel.height(), 1), 1)};
    static const auto twiddles = make_twiddles();
    const Task task{.name = "convolve",
                    .settings = Hasher().add(image.box).add(image.edges).add(kernel).finish(),
                    .inputs = {{image.stage, [plan](const Box& region) { return plan.reads(region); }},
                               {call.images[1].stage, {}},
                               {stages.add_table(call.node, twiddles, hash_of("twiddles")), {}}},
                    .run = [plan](const TaskContext& context) { convolve(context, plan); },
                    .programs = primitive_programs("convolve"),
                    .scratch_bytes =
                        [plan](const Box& region, DeviceKind device) {
                            return plan.is_direct() ? 0 : (plan.batch(region, device) + 1) * plan.spectrum_bytes();
                        }};
    return stages.add({call.node, box, task});
}

const bool registered = register_primitive("convolve", add_convolve);

} // namespace
} // namespace pragmatte::primitives
