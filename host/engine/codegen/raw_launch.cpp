#include "host/engine/codegen/raw_launch.h"

#include "host/core/base/error.h"
#include "host/cpu/fibres.h"
#include "host/cpu/guard.h"
#include "host/engine/codegen/program_builder.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace pragmatte {
namespace {

constexpr std::array<int, 2> default_block_size{16, 16};
// What every CUDA device allows.
constexpr int most_shared_bytes = 48 * 1024;
constexpr int most_block_rows = 65535;

/// In pixels, or else in tiles.
Box thread_places(const RawShape& shape)
{
    if (!shape.tile || shape.grid.empty())
        return shape.grid;
    const double width = (*shape.tile)[0];
    const double height = (*shape.tile)[1];
    const Box& grid = shape.grid;
    return Box::around(grid.x / width, grid.y / height, (grid.r + width - 1) / width, (grid.t + height - 1) / height);
}

Launch launch_of(const RawShape& shape)
{
    const Box places = thread_places(shape);
    const std::array<int, 2> threads = shape.block_size.value_or(default_block_size);
    const std::array<int, 2> blocks{(places.width() - 1) / threads[0] + 1, (places.height() - 1) / threads[1] + 1};
    if (!(shape.shared_bytes >= 0 && shape.shared_bytes <= most_shared_bytes))
        throw Error(fmt::format("sharedmemory is {} bytes, but a block can have from 0 to {}", shape.shared_bytes,
                                most_shared_bytes));
    if (blocks[1] > most_block_rows ||
        1.0 * blocks[0] * blocks[1] * threads[0] * threads[1] > std::numeric_limits<int>::max())
        throw Error(fmt::format("a grid of {} × {} is too large for blocks of {} × {} threads", shape.grid.width(),
                                shape.grid.height(), threads[0], threads[1]));
    return {"raw", shape.grid.empty() ? std::array{0, 0} : blocks, threads,
            static_cast<std::size_t>(std::ceil(shape.shared_bytes))};
}

/// The expressions for the last arguments, which say where the threads are.
struct GridArguments {
    std::string places;
    std::string columns;
    std::string rows;
};

GridArguments add_grid(ArgumentBlock& arguments, const RawShape& shape, const Launch& launch)
{
    return {arguments.add(thread_places(shape)), arguments.add(launch.blocks[0]), arguments.add(launch.blocks[1])};
}

} // namespace

RawLaunch::RawLaunch(const StageGraph& stages, const Call& call, const RawShape& shape)
    : operator_name_(call.op->definition.name), shape_(shape)
{
    std::string operands;
    for (const Operand& operand : call.operands)
        operands += (operands.empty() ? "" : ", ") + arguments_.add_operand(operand, stages);
    const std::string services = arguments_.add_pointer(&fibre_services());
    const Launch launch = launch_of(shape);
    ArgumentBlock all = arguments_;
    const auto [places, columns, rows] = add_grid(all, shape, launch);

    ProgramBuilder builder({"host/engine/codegen/kernels/raw_entry.cuh"});
    const auto [width, height] = launch.threads;
    const std::array tile = shape.tile.value_or(std::array{1, 1});
    constexpr std::string_view place =
        "    [[maybe_unused]] const int {0} = ({1}.{0} + blockIdx.{0} * {2} + threadIdx.{0}) * {3};\n";
    std::string body = all.declaration() + "\nPRAGMATTE_INLINE void run_thread(const Arguments& a)\n{\n";
    body += fmt::format(place, "x", places, width, tile[0]) + fmt::format(place, "y", places, height, tile[1]);
    body += fmt::format("    {}({});\n}}\n\n", builder.add(call), operands);
    body += fmt::format("PRAGMATTE_RAW_ENTRY({}, {}, {}, {}, {}, {})\n", width, height, call.op->source.synchronizes,
                        columns, rows, services);
    program_ = builder.finish(std::move(body), call.float_mode);
}

void RawLaunch::run(Queue& queue, const Box& grid, const std::function<RasterArgument(StageId)>& raster,
                    const Cancellation* cancellation) const
{
    const std::shared_ptr<Module> module = queue.device().load(program_);
    RawShape shape = shape_;
    shape.grid = grid;
    Launch launch = launch_of(shape);
    if (launch.blocks[0] == 0)
        return;
    launch.cancellation = cancellation;
    launch.splitting = Splitting::Mask;
    ArgumentBlock arguments = arguments_;
    add_grid(arguments, shape, launch);
    try {
        queue.launch(*module, launch, arguments.bind(raster));
    } catch (const KernelFault& fault) {
        throw fault.of_operator(operator_name_);
    }
}

} // namespace pragmatte
