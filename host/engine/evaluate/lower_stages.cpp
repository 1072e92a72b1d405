#include "host/engine/evaluate/lower_stages.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/primitive.h"
#include "host/engine/evaluate/raw_kernel.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

constexpr double most_stage_pixels = 1 << 28;

/// An input or an earlier stage, as an argument sees it.
struct Source {
    Pack pack;
    Box box;
    Format format;
};

template <class Map>
const typename Map::mapped_type* find_in(const Map& map, const std::string& key)
{
    const auto found = map.find(key);
    return found == map.end() ? nullptr : &found->second;
}

bool is_image(const Argument& argument)
{
    return argument.kind == ArgumentKind::Color || argument.kind == ArgumentKind::Image;
}

class StageLowering {
public:
    StageLowering(const OperatorUse& use, std::span<const Pack> packs) : use_(use), packs_(packs)
    {
        // `bounds STAGE` says that the stage, and so all that it is made from, stays near what it reads.
        if (bounds_.kind == BoundsKind::Image && bounds_.image.origin == Origin::Stage)
            tight_[bounds_.image.index] = true;
        for (std::size_t index = tight_.size(); index-- > 0;)
            for (const Argument& argument : definition_.stages[index].arguments)
                if (tight_[index] && argument.origin == Origin::Stage)
                    tight_[argument.index] = true;
    }

    Stage lower()
    {
        for (const StageDefinition& stage : std::span(definition_.stages).first(definition_.stages.size() - 1))
            results_.push_back(add_stage(stage));

        const StageDefinition& entry = definition_.stages.back();
        const Box box = use_.overrides.box ? *use_.overrides.box : output_box();
        const Argument* returned = entry.returned_argument ? &entry.arguments[*entry.returned_argument] : nullptr;
        const bool only_copies = returned && returned->kind == ArgumentKind::Color;
        if (entry.kind == StageKind::Function && !only_copies)
            return {node_, box, call_of(entry)};
        Call copy = make_call(use_.context, nullptr, {});
        copy.float_mode = make_call(use_.context, use_.op, {}).float_mode;
        copy.operands = {only_copies ? source(*returned).pack : pack_of(add_kernel(entry, box))};
        return {node_, box, copy};
    }

private:
    Source source(Origin origin, int index) const
    {
        if (origin == Origin::Stage)
            return results_[index];
        return {packs_[index], use_.inputs[index]->box, use_.inputs[index]->format};
    }

    Source source(const Argument& argument) const
    {
        Source found = source(argument.origin, argument.index);
        if (!argument.layer_parameter.empty()) {
            const Picture& input = *use_.inputs[argument.index];
            const std::string& layer = use_.parameters.text(argument.layer_parameter);
            found.pack = !input.connected || layer.empty() || layer == "none" ? Pack{} : input.layer(layer);
        }
        return found;
    }

    /// The name under which a C++ node overrides how the argument is read.
    std::string override_key(const Argument& argument) const
    {
        return argument.origin == Origin::Input ? definition_.inputs[argument.index].name : std::string();
    }

    Edges edges(const Argument& argument) const
    {
        if (const Edges* chosen = find_in(use_.overrides.edges, override_key(argument)))
            return *chosen;
        const Source image = source(argument.origin, argument.index);
        return argument.black_edge ? Edges{} : Edges::of(image.box, image.format);
    }

    /// Where reading the argument can give anything but 0.
    Box influence(const Argument& argument) const
    {
        const auto [horizontally, vertically] = use_.values.reach(argument);
        return edges(argument).filtered(source(argument.origin, argument.index).box, horizontally, vertically);
    }

    /// An image's box, grown by the reach of every stage that reads it.
    Box grown(Origin origin, int index) const
    {
        Box box = source(origin, index).box;
        for (const StageDefinition& stage : definition_.stages)
            for (const Argument& argument : stage.arguments)
                if (argument.reach && argument.origin == origin && argument.index == index)
                    box = unite(box, influence(argument));
        return box;
    }

    Box union_box() const
    {
        Box box;
        for (int input = 0; input < std::ssize(use_.inputs); ++input)
            box = unite(box, grown(Origin::Input, input));
        return box;
    }

    Box frame_box() const { return unite(use_.format.box(), union_box()); }

    Box output_box() const
    {
        switch (bounds_.kind) {
        case BoundsKind::Image:
            return grown(bounds_.image.origin, bounds_.image.index);
        case BoundsKind::Union:
            return union_box();
        case BoundsKind::Intersection: {
            Box box = union_box();
            for (int input = 0; input < std::ssize(use_.inputs); ++input)
                box = intersect(box, grown(Origin::Input, input));
            return box;
        }
        default:
            return frame_box();
        }
    }

    Box stage_box(const StageDefinition& stage) const
    {
        if (stage.size)
            return own_size(stage);
        const auto reads_anywhere = [](const Argument& a) { return a.kind == ArgumentKind::Image && !a.reach; };
        if (!tight_[results_.size()] || std::ranges::none_of(stage.arguments, is_image) ||
            std::ranges::any_of(stage.arguments, reads_anywhere))
            return frame_box();
        Box box;
        for (const Argument& argument : stage.arguments)
            if (is_image(argument))
                box = unite(box, influence(argument));
        return box;
    }

    Box own_size(const StageDefinition& stage) const
    {
        const double width = use_.values.evaluate((*stage.size)[0])[0];
        const double height = use_.values.evaluate((*stage.size)[1])[0];
        if (width > coordinate_limit || height > coordinate_limit || width * height > most_stage_pixels)
            throw Error(fmt::format("stage \"{}\" would be {} × {} pixels; the limit is {} in all", stage.name, width,
                                    height, most_stage_pixels));
        return Box::around(0, 0, width, height);
    }

    ImageOperand image_operand(const Argument& argument) const
    {
        const Source image = source(argument);
        ImageOperand operand{stages_.gather(node_, image.pack, image.box), image.box, image.format, edges(argument)};
        if (const RegionMap* chosen = find_in(use_.overrides.reads, override_key(argument)))
            operand.reads = *chosen;
        else if (argument.reach)
            operand.reads = [reach = use_.values.reach(argument)](const Box& region) {
                return grow(region, reach[0], reach[1]);
            };
        return operand;
    }

    TableOperand table_operand(const Argument& argument) const
    {
        if (argument.origin == Origin::Stage)
            return {results_[argument.index].pack[0].stage, argument.type_name};
        if (const StageId* table = find_in(use_.overrides.tables, argument.name))
            return {*table, argument.type_name};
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

    Operand operand(const Argument& argument) const
    {
        switch (argument.kind) {
        case ArgumentKind::Color:
            return source(argument).pack;
        case ArgumentKind::Image:
            return image_operand(argument);
        case ArgumentKind::Table:
            return table_operand(argument);
        case ArgumentKind::Pixel:
            return PixelOperand{use_.format, use_.context.scale};
        case ArgumentKind::Time:
            return TimeOperand{use_.context.time};
        default:
            if (argument.value_type == ValueType::Ramp)
                return ramp_operand(argument);
            return use_.values.operand(argument);
        }
    }

    Call call_of(const StageDefinition& stage) const
    {
        Call call = make_call(use_.context, use_.op, stage.callee);
        for (const Argument& argument : stage.arguments)
            if (argument.kind != ArgumentKind::Output)
                call.operands.push_back(operand(argument));
        for (std::size_t input = 0; input < use_.inputs.size() && use_.op->source.uses_connected; ++input)
            call.connected |= unsigned{use_.inputs[input]->connected} << input;
        return call;
    }

    StageId add_kernel(const StageDefinition& stage, const Box& box) const
    {
        const Box grid = stage.grid.origin == Origin::None ? box : source(stage.grid.origin, stage.grid.index).box;
        const double shared_bytes = definition_.shared_bytes ? use_.values.evaluate(*definition_.shared_bytes)[0] : 0;
        return add_raw_kernel(stages_, node_, {call_of(stage), box, {grid, definition_.block_size, shared_bytes}});
    }

    Source add_primitive(const StageDefinition& stage) const
    {
        const Call settings = make_call(use_.context, use_.op, stage.callee);
        PrimitiveCall call{node_, {}, {}, settings.precision, settings.float_mode};
        for (const Argument& argument : stage.arguments)
            if (is_image(argument))
                call.images.push_back(image_operand(argument));
            else
                call.values.push_back(use_.values.value(argument));
        const StageId id = find_primitive(stage.callee)(stages_, call);
        return {pack_of(id), stages_[id].box, call.images.empty() ? use_.format : call.images.front().format};
    }

    Source add_stage(const StageDefinition& stage) const
    {
        if (stage.kind == StageKind::Primitive)
            return add_primitive(stage);
        const Box box = stage_box(stage);
        const StageId id =
            stage.kind == StageKind::Kernel ? add_kernel(stage, box) : stages_.add({node_, box, call_of(stage)});
        return {pack_of(id), box, stage.size ? Format{box.r, box.t} : use_.format};
    }

    const OperatorUse& use_;
    std::span<const Pack> packs_;
    const OpDefinition& definition_ = use_.op->definition;
    const std::string& node_ = use_.context.name;
    StageGraph& stages_ = use_.context.stages;
    Bounds bounds_ = use_.values.bounds();
    std::vector<bool> tight_ = std::vector<bool>(definition_.stages.size());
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

Stage lower_stages(const OperatorUse& use, std::span<const Pack> packs)
{
    return StageLowering(use, packs).lower();
}

} // namespace pragmatte
