#include "host/engine/evaluate/lower_stages.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/primitive.h"
#include "host/engine/evaluate/raw_kernel.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

template <class Map>
const typename Map::mapped_type* find_in(const Map& map, const std::string& key)
{
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
}

/// The stages behind an input or an instance.
struct Source {
    Pack pack;
    /// Its channels as one stage, once something has sampled it.
    StageId gathered = no_stage;
};

/// An instance that is being lowered, and where it is computed.
struct Reader {
    const StageInstance& instance;
    Box box;
    Resolution resolution;
};

class StageLowering {
public:
    StageLowering(const OperatorUse& use, const InputPack& input_pack) : use_(use), input_pack_(input_pack) {}

    LoweredOperator lower()
    {
        // An input is buffered even if no instance reads it, so that its kernels are the same for any count.
        for (int input = 0; input < std::ssize(use_.inputs); ++input)
            if (definition_.inputs[input].buffered)
                source({Origin::Input, input});
        const Unrolled& unrolled = use_.values.unrolled();
        for (const StageInstance& instance : std::span(unrolled.instances).first(unrolled.instances.size() - 1))
            add_instance(instance);

        const Reader entry{
            unrolled.instances.back(), use_.overrides.box ? *use_.overrides.box : layout_.output_box(), {use_.format}};
        LoweredOperator lowered{{node_, entry.box, entry_call(entry)}};
        for (const OutputDefinition& output : definition_.outputs)
            lowered.outputs.push_back(
                {node_, entry.box, copy_of(color_operand(entry, {}, unrolled.named.at(output.stage).front()))});
        return lowered;
    }

private:
    Call copy_of(const Pack& pack) const
    {
        Call copy = make_call(use_.context, nullptr, {});
        copy.float_mode = make_call(use_.context, use_.op, {}).float_mode;
        copy.operands = {pack};
        return copy;
    }

    Call entry_call(const Reader& entry)
    {
        const StageDefinition& stage = *entry.instance.stage;
        if (const auto returned = stage.returned_argument;
            returned && stage.arguments[*returned].kind == ArgumentKind::Color)
            return copy_of(color_operand(entry, stage.arguments[*returned], entry.instance.reads[*returned].front()));
        return stage.kind == StageKind::Function ? call_of(entry) : copy_of(pack_of(add_kernel(entry)));
    }

    Source& source(const ImageInstance& image)
    {
        if (image.origin == Origin::Stage)
            return results_[image.index];
        const auto known = std::ranges::find(inputs_, image, &std::pair<ImageInstance, Source>::first);
        if (known != inputs_.end())
            return known->second;

        const Picture& picture = use_.picture(image);
        Pack pack;
        if (image.layer_parameter.empty())
            pack = input_pack_(image.index, picture);
        else if (const std::string& layer = use_.parameters.text(image.layer_parameter);
                 picture.connected && !layer.empty() && layer != "none")
            pack = picture.layer(layer);
        for (const Channel& channel : pack)
            if (definition_.inputs[image.index].buffered)
                stages_.give_buffer(channel.stage);
        return inputs_.emplace_back(image, Source{pack}).second;
    }

    /// Without `reads`.
    ImageOperand whole_image(const Argument& argument, const ImageInstance& image)
    {
        const auto [box, resolution] = layout_.shape(image);
        Source& found = source(image);
        if (found.gathered == no_stage)
            found.gathered = stages_.gather(node_, found.pack, box);
        return {found.gathered, box, resolution.format(), layout_.edges(argument, image)};
    }

    ImageOperand image_operand(const Reader& reader, const Argument& argument, const ImageInstance& image)
    {
        ImageOperand operand = whole_image(argument, image);
        if (const RegionMap* chosen = find_in(use_.overrides.reads, override_key(definition_, argument)))
            operand.reads = *chosen;
        else if (argument.reach)
            operand.reads = [reach = use_.values.reach(reader.instance, argument),
                             step = reader.resolution.step_in(layout_.shape(image).resolution)](const Box& region) {
                return grow(scaled(region, step), reach[0], reach[1]);
            };
        return operand;
    }

    /// `step` is the width of one of the result's pixels in the image's.
    StageId add_rescaled(ImageOperand image, double step, const ImageShape& result) const
    {
        const OperatorHandle op = internal_operator("host/engine/evaluate/kernels/rescale.cu");
        Call call = make_call(use_.context, op, op->definition.stages.back().callee);
        call.float_mode = make_call(use_.context, use_.op, {}).float_mode;
        image.reads = [step](const Box& region) { return grow(scaled(region, step), 1, 1); };
        call.operands = {std::move(image), pixel_operand(result.resolution), NumberOperand{ValueType::Float, {step}},
                         NumberOperand{ValueType::Bool, {step > 1 ? 1.0 : 0.0}}};
        return stages_.add({node_, result.box, std::move(call)});
    }

    /// An image of another scale is resampled to the reader's.
    Pack color_operand(const Reader& reader, const Argument& argument, const ImageInstance& image)
    {
        const double step = reader.resolution.step_in(layout_.shape(image).resolution);
        if (step == 1)
            return source(image).pack;
        return pack_of(add_rescaled(whole_image(argument, image), step, {reader.box, reader.resolution}));
    }

    PixelOperand pixel_operand(const Resolution& resolution) const
    {
        return {resolution.format(), use_.context.scale * resolution.scale};
    }

    TableOperand table_operand(const Argument& argument, std::span<const ImageInstance> table) const
    {
        if (!table.empty())
            return {results_[table.front().index].pack[0].stage, argument.type_name};
        if (const StageId* supplied = find_in(use_.overrides.tables, argument.name))
            return {*supplied, argument.type_name};
        throw Error(fmt::format("no stage provides the {} \"{}\"", argument.type_name, argument.name));
    }

    /// A table, so that moving or adding a key compiles nothing, except once when the ramp outgrows the quick form.
    TableOperand ramp_operand(const Argument& argument) const
    {
        const std::vector<double>& keys = use_.parameters[argument.index].numbers;
        const auto table = std::make_shared<const std::vector<float>>(keys.begin(), keys.end());
        constexpr std::size_t few_ramp_keys = 8;
        return {stages_.add_table(node_, table, Hasher().add_all<double>(keys).finish()),
                keys.size() <= 2 * few_ramp_keys ? "glue::ShortRamp" : "Ramp"};
    }

    Operand operand(const Reader& reader, const Argument& argument, std::span<const ImageInstance> images)
    {
        switch (argument.kind) {
        case ArgumentKind::Color:
            return color_operand(reader, argument, images.front());
        case ArgumentKind::Image:
            return image_operand(reader, argument, images.front());
        case ArgumentKind::Images: {
            WindowOperand window;
            for (const ImageInstance& image : images)
                window.images.push_back(image_operand(reader, argument, image));
            return window;
        }
        case ArgumentKind::Table:
            return table_operand(argument, images);
        case ArgumentKind::Pixel:
            return pixel_operand(reader.resolution);
        case ArgumentKind::Time:
            return TimeOperand{use_.context.time};
        default:
            if (argument.value_type == ValueType::Ramp)
                return ramp_operand(argument);
            return use_.values.operand(reader.instance, argument);
        }
    }

    Call call_of(const Reader& reader)
    {
        const StageDefinition& stage = *reader.instance.stage;
        Call call = make_call(use_.context, use_.op, stage.callee);
        for (std::size_t i = 0; i < stage.arguments.size(); ++i)
            if (stage.arguments[i].kind != ArgumentKind::Output)
                call.operands.push_back(operand(reader, stage.arguments[i], reader.instance.reads[i]));
        for (std::size_t input = 0; input < use_.inputs.size() && use_.op->source.uses_connected; ++input)
            call.connected |= unsigned{use_.inputs[input]->connected} << input;
        return call;
    }

    StageId add_kernel(const Reader& reader)
    {
        const Box grid = reader.instance.grid ? layout_.shape(*reader.instance.grid).box : reader.box;
        const double shared_bytes = definition_.shared_bytes ? use_.values.evaluate(*definition_.shared_bytes)[0] : 0;
        return add_raw_kernel(
            stages_, node_,
            {call_of(reader), reader.box, {grid, definition_.block_size, shared_bytes, reader.instance.stage->tile}});
    }

    std::pair<StageId, ImageShape> add_primitive(const StageInstance& instance)
    {
        const StageDefinition& stage = *instance.stage;
        const Call settings = make_call(use_.context, use_.op, stage.callee);
        PrimitiveCall call{node_, {}, {}, settings.precision, settings.float_mode, &use_.context};
        for (std::size_t i = 0; i < stage.arguments.size(); ++i)
            if (stage.arguments[i].kind == ArgumentKind::Image)
                call.images.push_back(whole_image(stage.arguments[i], instance.reads[i].front()));
            else
                call.values.push_back(use_.values.value(instance, stage.arguments[i]));

        const ImageShape first = layout_.shape(instance.reads.front().front());
        if (stage.callee == "scaled") {
            const Resolution resolution = first.resolution.times(call.values.front()[0]);
            const ImageShape shape = layout_.rescaled(first, call.images.front().edges, resolution);
            return {add_rescaled(call.images.front(), resolution.step_in(first.resolution), shape), shape};
        }
        const StageId id = find_primitive(stage.callee)(stages_, call);
        return {id, {stages_[id].box, first.resolution}};
    }

    std::pair<StageId, ImageShape> add_stage(const StageInstance& instance)
    {
        const StageKind kind = instance.stage->kind;
        if (kind == StageKind::Primitive)
            return add_primitive(instance);
        if (kind == StageKind::Alias) {
            // The first repeat then reads four floats, as the later ones do. Copying floats launches nothing.
            const ImageInstance& image = instance.reads.front().front();
            const ImageShape shape = layout_.shape(image);
            return {stages_.add_copy(node_, source(image).pack, shape.box), shape};
        }
        const ImageShape shape = layout_.shape_of(instance);
        const Reader reader{instance, shape.box, layout_.resolution_of(instance)};
        return {kind == StageKind::Kernel ? add_kernel(reader) : stages_.add({node_, shape.box, call_of(reader)}),
                shape};
    }

    void add_instance(const StageInstance& instance)
    {
        const auto [id, shape] = add_stage(instance);
        if (instance.stage->buffered)
            stages_.give_buffer(id);
        results_.push_back({pack_of(id)});
        layout_.add(shape);
    }

    const OperatorUse& use_;
    const InputPack& input_pack_;
    const OpDefinition& definition_ = use_.op->definition;
    const std::string& node_ = use_.context.name;
    StageGraph& stages_ = use_.context.stages;
    StageLayout layout_{use_};
    std::vector<std::pair<ImageInstance, Source>> inputs_;
    /// By instance.
    std::vector<Source> results_;
};

} // namespace

Call make_call(const NodeContext& context, const OperatorHandle& op, const std::string& function)
{
    return {.op = op,
            .function = function,
            .precision = context.project.precision.value_or(op ? op->definition.precision : Precision::Medium),
            .float_mode = context.project.float_mode.value_or(op ? op->definition.float_mode : FloatMode::Fast)};
}

LoweredOperator lower_stages(const OperatorUse& use, const InputPack& input_pack)
{
    return StageLowering(use, input_pack).lower();
}

} // namespace pragmatte
