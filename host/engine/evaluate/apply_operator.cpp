#include "host/engine/evaluate/apply_operator.h"

#include "host/core/base/error.h"
#include "host/engine/evaluate/channel_choice.h"
#include "host/engine/evaluate/common_parameters.h"
#include "host/engine/evaluate/lower_stages.h"
#include "host/engine/evaluate/output_layers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace pragmatte {
namespace {

using Inputs = std::span<const Picture* const>;

/// Where the format, the metadata and the untouched channels come from.
const Picture& first_connected(Inputs inputs)
{
    static const Picture nothing{.connected = false};
    const auto found = std::ranges::find_if(inputs, &Picture::connected);
    return found == inputs.end() ? nothing : **found;
}

Format checked_format(double width, double height, double pixel_aspect)
{
    if (!(width >= 1 && width <= image_side_limit && height >= 1 && height <= image_side_limit))
        throw Error(
            fmt::format("the format is {} × {}, but each side must be from 1 to {}", width, height, image_side_limit));
    if (!(pixel_aspect > 0 && std::isfinite(pixel_aspect)))
        throw Error(fmt::format("the format's pixel aspect is {}, but it must be above 0", pixel_aspect));
    return {static_cast<int>(width), static_cast<int>(height), pixel_aspect};
}

Format generator_format(const NodeContext& context, const Parameters& parameters)
{
    const ParameterDefinition* parameter = parameters.definition().find_parameter("format");
    Format format = context.project.format;
    if (parameter && parameter->common)
        if (const auto size = parameters.numbers("format"); size[0] != 0 || size[1] != 0)
            format = checked_format(size[0], size[1], format.pixel_aspect);
    return scaled(format, context.scale);
}

/// `#pragma format` is worked out at full size, so that a constant in it follows the proxy scale as an input does.
Format own_format(const NodeContext& context, const Parameters& parameters, Inputs inputs)
{
    Parameters unscaled = parameters;
    const std::vector<ParameterDefinition>& definitions = parameters.definition().parameters;
    for (std::size_t i = 0; i < definitions.size(); ++i)
        if (definitions[i].has(Hint::Position) || definitions[i].has(Hint::Pixels))
            for (double& number : unscaled[i].numbers)
                number /= context.scale;
    const ExpressionValue size =
        OperatorValues(unscaled, surroundings_of(parameters.definition(), context, inputs, 1 / context.scale))
            .evaluate(parameters.definition().format.value());
    const Picture& first = first_connected(inputs);
    const double aspect =
        size.size > 2 ? size[2] : (first.connected ? first.format : context.project.format).pixel_aspect;
    return scaled(checked_format(std::round(size[0]), std::round(size[1]), aspect), context.scale);
}

Format output_format(const NodeContext& context, const Parameters& parameters, Inputs inputs)
{
    if (parameters.definition().format)
        return own_format(context, parameters, inputs);
    const auto chosen = parameters.definition().format_input;
    if (chosen && inputs[*chosen]->connected)
        return inputs[*chosen]->format;
    const Picture& first = first_connected(inputs);
    return first.connected ? first.format : generator_format(context, parameters);
}

/// A menu called `metadata` chooses by an input's label, or takes `all`, where earlier inputs win.
std::shared_ptr<const Metadata> output_metadata(const Parameters& parameters, Inputs inputs)
{
    const std::string choice = parameters.has("metadata") ? parameters.text("metadata") : "";
    for (std::size_t i = 0; i < inputs.size(); ++i)
        if (!choice.empty() && parameters.definition().inputs[i].label == choice && inputs[i]->connected)
            return inputs[i]->metadata;
    if (choice != "all")
        return first_connected(inputs).metadata;
    auto merged = std::make_shared<Metadata>();
    for (const Picture* input : inputs)
        if (input->metadata)
            merged->insert(input->metadata->begin(), input->metadata->end());
    return merged;
}

/// The inputs whose layers `channels` chooses from: not those that are only ever read through `#pragma layer`.
std::vector<const Picture*> layered_inputs(const OpDefinition& definition, Inputs inputs)
{
    std::vector<const Picture*> found{&first_connected(inputs)};
    for (const StageDefinition& declared : definition.stages)
        for (const Argument& argument : declared.arguments)
            if (argument.origin == Origin::Input && argument.layer_parameter.empty())
                found.push_back(inputs[argument.index]);
    return found;
}

Pack unpremultiplied(const NodeContext& context, const Pack& color, const Box& box)
{
    const OperatorHandle op = internal_operator("host/engine/evaluate/kernels/unpremultiply.cu");
    Call call = make_call(context, op, op->definition.stages.back().callee);
    call.operands = {color};
    return pack_of(context.stages.add({context.name, box, call}));
}

Blend blend_of(const CommonSettings& settings, const Pack& original, const Box& result_box)
{
    return {.original = original,
            .mask = settings.mask,
            .invert_mask = settings.invert_mask,
            .mix = settings.mix,
            .result_box = result_box};
}

LoweredOperator lower_group(const OperatorUse& use, const CommonSettings& settings, const ChannelGroup& group)
{
    return lower_stages(use, [&](int input, const Picture& picture) {
        const Pack pack = pack_with_alpha(picture, group);
        return settings.unpremult && input == 0 ? unpremultiplied(use.context, pack, picture.box) : pack;
    });
}

/// Runs the operator on one group, and points the group's channels in `result` at the stage. Returns its outputs.
std::vector<Stage> apply_to_group(const OperatorUse& use, const CommonSettings& settings, ChosenGroup choice,
                                  Picture& result)
{
    const Picture& first = first_connected(use.inputs);
    const Pack source = use.inputs.empty() ? Pack{} : pack_with_alpha(*use.inputs.front(), choice.group);
    auto [stage, outputs] = lower_group(use, settings, choice.group);

    // The chosen channels fade to the first input, open or not. The others are the first connected input's.
    Pack original = first.pack(choice.group);
    bool has_untouched = false;
    for (int place = 0; place < 4; ++place) {
        if (choice.chosen[place])
            original[place] = source[place];
        else if (original[place].stage == no_stage)
            choice.group.channels[place].clear();
        else
            has_untouched = true;
    }

    const auto alpha = settings.unpremult && !use.inputs.empty() ? std::optional(source[3]) : std::nullopt;
    stage.buffered = use.overrides.buffered;
    if (settings.blends || alpha || choice.chosen != std::array{true, true, true, true}) {
        Blend blend = blend_of(settings, original, stage.box);
        blend.chosen = choice.chosen;
        blend.premultiply_by = alpha;
        std::get<Call>(stage.work).blend = blend;
        if (settings.keeps_original() || has_untouched)
            stage.box = unite(stage.box, first.box);
    }
    result.box = unite(result.box, stage.box);
    result.assign(choice.group, use.context.stages.add(std::move(stage)));
    return std::move(outputs);
}

/// Each output fades, like the result, to what the first input has in its layer.
void add_outputs(const OperatorUse& use, const CommonSettings& settings, std::vector<Stage> outputs, Picture& result)
{
    const Picture& first = first_connected(use.inputs);
    std::map<std::string, std::string_view> writers;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const OutputDefinition& output = use.op->definition.outputs[i];
        const std::string& name = use.parameters.text(output.parameter);
        const std::optional<ChannelGroup> group = make_room_for_output(result, output, name);
        if (!group)
            continue;
        for (const auto& [channel, writer] : writers)
            if (!result.channels.contains(channel) || std::ranges::count(group->channels, channel) > 0)
                throw Error(
                    fmt::format(R"({} would replace "{}", where {} goes: give one of them another name, or none)",
                                output.parameter, channel, writer));
        for (const std::string& channel : group->channels)
            if (!channel.empty())
                writers.emplace(channel, output.parameter);
        Stage& stage = outputs[i];
        if (settings.blends) {
            std::get<Call>(stage.work).blend = blend_of(settings, former_output(first, *group, name), stage.box);
            if (settings.keeps_original())
                stage.box = unite(stage.box, first.box);
        }
        result.box = unite(result.box, stage.box);
        result.assign(*group, use.context.stages.add(std::move(stage)));
    }
}

Picture apply(const NodeContext& context, const OperatorHandle& op, const Parameters& parameters, Inputs inputs,
              const Overrides& overrides, const CommonSettings& settings)
{
    if (inputs.size() != op->definition.inputs.size())
        throw std::logic_error(fmt::format("{} was given {} inputs", op->definition.name, inputs.size()));
    const Format format = overrides.format ? *overrides.format : output_format(context, parameters, inputs);
    std::optional<OperatorValues> own;
    const bool is_known = context.values && &parameters == &context.parameters;
    if (!is_known)
        own.emplace(parameters, surroundings_of(op->definition, context, inputs), op);
    const OperatorUse use{context, op, parameters, inputs, overrides, format, own ? *own : *context.values};

    Picture result{.format = format, .metadata = output_metadata(parameters, inputs)};
    // The outputs come from the first layer that is chosen, or else from rgba.
    std::vector<Stage> outputs;
    const auto layered = layered_inputs(op->definition, inputs);
    for (const ChosenGroup& choice : choose_channels(settings.channels, layered)) {
        if (settings.channels != "all")
            for (const Picture* input : std::set(layered.begin(), layered.end()))
                warn_if_missing(context, *input, choice);
        if (std::vector<Stage> of_group = apply_to_group(use, settings, choice, result); outputs.empty())
            outputs = std::move(of_group);
    }
    if (outputs.size() < op->definition.outputs.size())
        outputs = lower_group(use, settings, rgba_group()).outputs;

    const Picture& first = first_connected(inputs);
    const std::size_t computed = result.channels.size();
    result.channels.insert(first.channels.begin(), first.channels.end());
    if (result.channels.size() > computed)
        result.box = unite(result.box, first.box);
    add_outputs(use, settings, std::move(outputs), result);
    return result;
}

} // namespace

Picture apply_as_node(const NodeContext& context, const OperatorHandle& op, const Parameters& parameters, Inputs inputs,
                      const Overrides& overrides)
{
    return apply(context, op, parameters, inputs, overrides,
                 node_settings(context, first_connected(inputs), step_settings(parameters)));
}

Picture apply_operator(const NodeContext& context, const OperatorHandle& op, const Parameters& parameters,
                       Inputs inputs, const Overrides& overrides)
{
    return apply(context, op, parameters, inputs, overrides, step_settings(parameters));
}

Picture blend_with_original(const NodeContext& context, const Picture& original, const Picture& result)
{
    const CommonSettings settings = node_settings(context, original);
    if (!settings.blends)
        return result;
    Picture blended{.format = result.format,
                    .box = settings.keeps_original() ? unite(result.box, original.box) : result.box,
                    .metadata = result.metadata};
    for (const ChannelGroup& group : result.groups()) {
        Call call = make_call(context, nullptr, {});
        call.operands = {result.pack(group)};
        call.blend = blend_of(settings, original.pack(group), result.box);
        blended.assign(group, context.stages.add({context.name, blended.box, call}));
    }
    return blended;
}

} // namespace pragmatte
