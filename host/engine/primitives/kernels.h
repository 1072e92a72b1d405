// What the primitives share on the host: their kernels, and their images.
#pragma once

#include "host/core/device/raster.h"
#include "host/engine/evaluate/primitive.h"

#include <array>
#include <memory>
#include <string>

namespace pragmatte::primitives {
using Storage = RasterArgument;
}

#include "host/engine/primitives/kernels/arguments.cuh"

namespace pragmatte::primitives {

/// For Task::programs: the program `NAME.cu` of each device.
std::function<std::vector<Program>(DeviceKind)> primitive_programs(const std::string& name);

/// The program `NAME.cu` of the task's device. It is always deterministic: the kernels spell out each multiply-add, so
/// no other mode would be faster.
class Kernels {
public:
    Kernels(const TaskContext& context, const std::string& name);

    Queue& queue() const { return context_.queue; }
    bool on_gpu() const { return queue().device().kind() == DeviceKind::Cuda; }

    /// Launching no blocks does nothing.
    template <class Arguments>
    void launch(const Launch& shape, const Arguments& arguments) const
    {
        launch_bytes(shape, bytes_of(arguments));
    }

private:
    void launch_bytes(Launch shape, std::span<const std::byte> arguments) const;

    const TaskContext& context_;
    std::shared_ptr<Module> module_;
};

/// An image's box and edge rule, and the pixels of it that are at hand.
struct Input {
    Raster raster;
    Box box;
    Edges edges;

    Source source() const;
};

int floor_divide(int value, int divisor);
int ceil_divide(int value, int divisor);

/// For a CUDA entry that takes `BlockRows`.
inline Launch in_pieces(Launch shape)
{
    shape.splitting = Splitting::Offset;
    return shape;
}

/// How many tiles cover a box.
std::array<int, 2> tiles(const Box& box, int width, int height);

/// A size in pixels along both axes, from a number or a vector. NaN is 0, and no size exceeds the coordinate limit.
std::array<double, 2> pixel_size(const ExpressionValue& value);

/// The box of a filter's result. It grows by the reach on the sides that do not repeat, but stops at a margin around
/// the format and the image, so that no size needs unbounded memory.
Box filtered_box(const ImageOperand& image, double horizontally, double vertically);

/// The input of a filter that reads this far around each output.
TaskInput filter_input(const ImageOperand& image, double horizontally, double vertically);

/// The pixels that a reduction covers: the box within the format.
Box reduced_area(const ImageOperand& image);

/// A task that reads that area, and makes a whole table of floats with the kernels of `program`.
StageId add_reduction(StageGraph& stages, const PrimitiveCall& call, const std::string& name,
                      const std::string& program, Hasher settings, const Box& table,
                      std::function<void(const TaskContext&, const Source&)> run);

} // namespace pragmatte::primitives
