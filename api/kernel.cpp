#include "api/state.h"
#include "host/core/base/error.h"
#include "host/engine/codegen/raw_launch.h"
#include "host/engine/evaluate/operator_values.h"
#include "host/graph/project.h"

#include <pragmatte/kernel.h>

#include <fmt/core.h>

namespace pragmatte::api {
namespace {

/// An array as one argument uses it.
struct BoundArray {
    AnyArrayView::State* array;
    Access access;
};

/// Turns the caller's arguments into a call's operands, with a stage that stands for each array.
class Binding {
public:
    Binding(const Engine& engine, const OpDefinition& definition, Extent extent)
        : engine_(engine), extent_(extent), parameters_(definition)
    {
    }

    /// `given` is null if the caller has left it out.
    Operand bind(const Argument& argument, const KernelArgument* given)
    {
        if (argument.kind == ArgumentKind::Pixel)
            return PixelOperand{{extent_.width, extent_.height}};
        if (!given && argument.origin != Origin::Parameter)
            throw Error("it has no default, and the launch gives nothing for it");
        if (argument.kind == ArgumentKind::Value)
            return bind_numbers(argument, given);
        if (const auto* view = std::get_if<AnyArrayView>(&given->value))
            return bind_array(argument, view->state());
        throw Error("expected an ArrayView, not a number");
    }

    const StageGraph& stages() const { return stages_; }
    const Parameters& parameters() const { return parameters_; }

    /// Uploads what is stale, and clears an Output. The result is by stage.
    std::vector<RasterArgument> move_to_device() const
    {
        std::vector<RasterArgument> rasters(arrays_.size());
        for (std::size_t i = 0; i < arrays_.size(); ++i) {
            Buffer& buffer = arrays_[i].array->buffer;
            if (buffer.size() == 0)
                continue;
            rasters[i] = {buffer.on_device(arrays_[i].access), stages_[static_cast<StageId>(i)].box};
            if (arrays_[i].access == Access::Overwrite)
                engine_.state().device->queue().fill_with_zeros(rasters[i].pixels, buffer.size());
        }
        return rasters;
    }

private:
    Operand bind_numbers(const Argument& argument, const KernelArgument* given)
    {
        std::vector<double>& numbers = parameters_[argument.index].numbers;
        if (given) {
            const auto* values = std::get_if<std::vector<double>>(&given->value);
            if (!values || (values->size() != 1 && values->size() != numbers.size()))
                throw Error(numbers.size() == 1 ? "expected a number"
                                                : fmt::format("expected 1 or {} numbers", numbers.size()));
            numbers = values->size() == 1 ? std::vector(numbers.size(), values->front()) : *values;
        }
        return NumberOperand{argument.value_type, numbers};
    }

    Operand bind_array(const Argument& argument, AnyArrayView::State& array)
    {
        const bool is_output = argument.kind == ArgumentKind::Output;
        const bool writes = is_output || argument.type_name == fmt::format("ArrayView<{}>", array.element);
        const bool suits = argument.kind == ArgumentKind::Table
                               ? writes || argument.type_name == fmt::format("ArrayView<const {}>", array.element)
                               : array.element == "float4";
        if (!suits || (writes && array.is_const))
            throw Error(fmt::format("a view of {}{} cannot be passed as {}", array.is_const ? "const " : "",
                                    array.element, argument.type_name));
        if (&array.engine.state() != &engine_.state())
            throw Error("the view belongs to another engine");
        for (const BoundArray& other : arrays_)
            if (other.array == &array && (is_output || other.access == Access::Overwrite))
                throw Error("an Output starts at 0, so the same view cannot be another argument too");

        const Format format{array.extent.width, array.extent.height};
        const StageId stage = stages_.add({argument.name, format.box(), Task{}});
        arrays_.push_back({&array, is_output ? Access::Overwrite : writes ? Access::Modify : Access::Read});
        if (argument.kind == ArgumentKind::Image)
            return ImageOperand{stage, format.box(), format, Edges::of(format.box(), format)};
        return TableOperand{stage, argument.type_name};
    }

    const Engine& engine_;
    Extent extent_;
    Parameters parameters_;
    StageGraph stages_;
    std::vector<BoundArray> arrays_;
};

} // namespace

struct Kernel::State {
    Engine engine;
    /// Without operands.
    Call call;
};

Kernel::Kernel(const Engine& engine, const std::string& file, std::string_view name, const KernelSettings& settings)
{
    const OperatorHandle op = load_kernel(file, name);
    const OpDefinition& definition = op->definition;
    const Call call{.op = op,
                    .function = definition.stages.back().callee,
                    .precision = settings.precision.empty() ? definition.precision : read_precision(settings.precision),
                    .float_mode =
                        settings.float_mode.empty() ? definition.float_mode : read_float_mode(settings.float_mode)};
    state_ = std::make_shared<const State>(State{engine, call});
}

void Kernel::launch(Extent extent, std::span<const KernelArgument> arguments) const
{
    Call call = state_->call;
    const OpDefinition& definition = call.op->definition;
    if (extent.width < 0 || extent.height < 0)
        throw Error(fmt::format("kernel \"{}\": the extent is {} × {}", definition.name, extent.width, extent.height));

    Binding binding(state_->engine, definition, extent);
    std::size_t used = 0;
    for (const Argument& argument : definition.stages.back().arguments) {
        const bool is_given = argument.kind != ArgumentKind::Pixel && used < arguments.size();
        try {
            call.operands.push_back(binding.bind(argument, is_given ? &arguments[used++] : nullptr));
        } catch (const Error& error) {
            throw Error(
                fmt::format("kernel \"{}\", argument \"{}\": {}", definition.name, argument.name, error.what()));
        }
    }
    if (used < arguments.size())
        throw Error(fmt::format("kernel \"{}\" takes {} arguments, not {}", definition.name, used, arguments.size()));

    RawShape shape{{0, 0, extent.width, extent.height}, definition.block_size};
    if (!shape.block_size && extent.height == 1)
        shape.block_size = {256, 1};
    if (definition.shared_bytes)
        shape.shared_bytes = OperatorValues(binding.parameters()).evaluate(*definition.shared_bytes)[0];

    // Arrays move only once the kernel has compiled, so that a failure loses nothing.
    std::vector<RasterArgument> rasters;
    const RawLaunch raw(binding.stages(), call, shape);
    raw.run(state_->engine.state().device->queue(), shape.grid, [&](StageId stage) {
        if (rasters.empty())
            rasters = binding.move_to_device();
        return rasters[stage];
    });
}

} // namespace pragmatte::api
