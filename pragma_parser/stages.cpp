// Derived values, stages and the entry: what each argument is bound to, and the order in which passes run.
#include "pragma_parser/characters.h"
#include "pragma_parser/header.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

struct PrimitiveSignature {
    std::string_view name;
    std::string_view result;
    /// A type and a name for each.
    std::vector<std::pair<std::string, std::string>> arguments;
};

const std::vector<PrimitiveSignature>& primitive_signatures()
{
    static const std::vector<PrimitiveSignature> signatures{
        {"gaussian", "Image", {{"Image", "image"}, {"float2", "sigma"}}},
        {"box", "Image", {{"Image", "image"}, {"float2", "radius"}}},
        {"dilate", "Image", {{"Image", "image"}, {"float2", "radius"}}},
        {"erode", "Image", {{"Image", "image"}, {"float2", "radius"}}},
        {"convolve", "Image", {{"Image", "image"}, {"Image", "kernel"}}},
        {"statistics", "Stats", {{"Image", "image"}}},
        {"histogram", "Table", {{"Image", "image"}, {"int", "bins"}, {"float", "low"}, {"float", "high"}}},
        {"compact", "Points", {{"Image", "image"}}},
    };
    return signatures;
}

const PrimitiveSignature* find_signature(std::string_view name)
{
    for (const PrimitiveSignature& signature : primitive_signatures())
        if (signature.name == name)
            return &signature;
    return nullptr;
}

std::string_view result_type(const StageDefinition& declared)
{
    return declared.kind == StageKind::Primitive ? find_signature(declared.callee)->result : "Image";
}

template <typename Named>
std::optional<int> position_of(const std::vector<Named>& list, std::string_view name)
{
    const auto found = std::find_if(list.begin(), list.end(), [&](const Named& item) { return item.name == name; });
    return found == list.end() ? std::nullopt : std::optional(static_cast<int>(found - list.begin()));
}

struct StageCall {
    Excerpt callee;
    std::vector<Excerpt> arguments;
};

StageCall read_call(const Sources& sources, const Excerpt& value)
{
    const std::size_t open = value.text.find('(');
    if (open == std::string_view::npos || !value.text.ends_with(')'))
        sources.fail(value.place, "expected #pragma stage NAME = CALL(ARGUMENT, ...)");
    StageCall call{value.from(0, open).trimmed()};
    const Excerpt list = value.from(open + 1, value.text.size() - open - 2).trimmed();
    int depth = 0;
    char quote = 0;
    std::size_t first = 0;
    for (std::size_t i = 0; i < list.text.size(); ++i) {
        const char c = list.text[i];
        if (quote != 0 || c == '"' || c == '\'') {
            quote = quote == 0 ? c : quote == c ? '\0' : quote;
        } else if (c == ',' && depth == 0) {
            call.arguments.push_back(list.from(first, i - first).trimmed());
            first = i + 1;
        } else {
            depth += (c == '(' || c == '[' || c == '{' ? 1 : 0) - (c == ')' || c == ']' || c == '}' ? 1 : 0);
        }
    }
    if (!list.text.empty())
        call.arguments.push_back(list.from(first).trimmed());
    return call;
}

bool is_supplied_by_host(ArgumentKind kind)
{
    return kind == ArgumentKind::Pixel || kind == ArgumentKind::Time || kind == ArgumentKind::Output;
}

class Binder {
public:
    explicit Binder(Header& header) : header_(header), sources_(header.sources), definition_(header.definition) {}

    /// Returns, for each argument of each stage, the name that it is bound to.
    std::vector<std::vector<std::string>> run()
    {
        for (const Assignment& stage : header_.stages)
            add_stage(stage);
        StageDefinition entry = function_stage(header_.entry, header_.arguments);
        entry.name = definition_.name;
        entry.callee = std::string(entry_prefix) + entry.callee;
        std::vector<Excerpt> values;
        for (const Declarator& declarator : header_.arguments)
            if (!is_supplied_by_host(kind_of(declarator)))
                values.push_back({declarator.name, declarator.place});
        bind_arguments(std::move(entry), header_.arguments, {{definition_.name, header_.entry.name.place}, values});
        return std::move(bound_names_);
    }

private:
    /// Adds the stages that it reads first.
    void add_stage(const Assignment& stage)
    {
        if (position_of(definition_.stages, stage.name))
            return;
        if (const auto start = std::find(open_.begin(), open_.end(), stage.name); start != open_.end()) {
            std::string cycle;
            std::for_each(start, open_.end(), [&](const std::string& name) { cycle += name + " -> "; });
            sources_.fail(stage.place, fmt::format("the stages form a cycle: {}{}", cycle, stage.name));
        }
        const StageCall call = read_call(sources_, stage.value);
        open_.push_back(stage.name);
        for (const Excerpt& argument : call.arguments)
            if (const auto earlier = position_of(header_.stages, argument.text))
                add_stage(header_.stages[*earlier]);
        open_.pop_back();

        std::vector<Declarator> declarators;
        StageDefinition declared{.kind = StageKind::Primitive, .callee = std::string(call.callee.text)};
        if (const Function* function = find_function(call.callee.text)) {
            declarators = read_declarators(sources_, *function, Dialect::Operator);
            declared = function_stage(*function, declarators);
        } else if (const PrimitiveSignature* signature = find_signature(call.callee.text)) {
            for (const auto& [type, name] : signature->arguments)
                declarators.push_back({.type = type, .name = name});
        } else {
            fail_callee(call.callee);
        }
        declared.name = stage.name;
        declared.location = sources_.location(stage.place);
        bind_arguments(std::move(declared), declarators, call);
    }

    const Function* find_function(std::string_view name) const
    {
        for (const Function& function : header_.outline.functions)
            if (function.name.text == name && function.name.text.data() != header_.entry.name.text.data())
                return &function;
        return nullptr;
    }

    [[noreturn]] void fail_callee(const Excerpt& callee) const
    {
        if (callee.text == header_.entry.name.text)
            sources_.fail(callee.place, fmt::format("a stage cannot call the entry, \"{}\"", callee.text));
        std::vector<std::string> names;
        for (const PrimitiveSignature& signature : primitive_signatures())
            names.emplace_back(signature.name);
        for (const Function& function : header_.outline.functions)
            names.emplace_back(function.name.text);
        sources_.fail(callee.place,
                      fmt::format("no function or primitive \"{}\"{}", callee.text, did_you_mean(callee.text, names)));
    }

    ArgumentKind kind_of(const Declarator& declarator) const
    {
        const std::optional<ArgumentKind> kind = argument_kind(declarator);
        if (!kind)
            sources_.fail(declarator.type_place,
                          fmt::format("the host cannot pass a \"{}\"{}", declarator.type,
                                      did_you_mean(declarator.type,
                                                   {"float", "float2", "float3", "float4", "int", "bool", "Ramp",
                                                    "Image", "Pixel", "Time", "Output", "Stats", "Table", "Points"})));
        return *kind;
    }

    static std::optional<int> returned_argument(const Function& function, const std::vector<Declarator>& declarators)
    {
        const Tokens body = function.body;
        if (body.size() != 3 || body[0].text != "return" || body[2].text != ";")
            return std::nullopt;
        for (std::size_t i = 0; i < declarators.size(); ++i)
            if (declarators[i].name == body[1].text)
                return static_cast<int>(i);
        return std::nullopt;
    }

    StageDefinition function_stage(const Function& function, const std::vector<Declarator>& declarators) const
    {
        const bool kernel = function.has_prefix("__global__");
        if (!kernel && !function.has_prefix("float4"))
            sources_.fail(function.name.place,
                          fmt::format("\"{}\" must return float4, or be a __global__ kernel", function.name.text));
        if (kernel && (declarators.empty() || kind_of(declarators[0]) != ArgumentKind::Output))
            sources_.fail(function.name.place, "a kernel's first argument is its Output");
        for (std::size_t i = kernel ? 1 : 0; i < declarators.size(); ++i)
            if (kind_of(declarators[i]) == ArgumentKind::Output)
                sources_.fail(declarators[i].type_place,
                              "only the first argument of a __global__ kernel can be an Output");
        return {.kind = kernel ? StageKind::Kernel : StageKind::Function,
                .callee = std::string(function.name.text),
                .returned_argument = returned_argument(function, declarators),
                .location = sources_.location(function.name.place)};
    }

    void bind_arguments(StageDefinition declared, const std::vector<Declarator>& declarators, const StageCall& call)
    {
        std::vector<std::string> names;
        std::size_t used = 0;
        for (const Declarator& declarator : declarators) {
            Argument argument{.name = declarator.name, .kind = kind_of(declarator), .type_name = declarator.type};
            names.emplace_back();
            if (is_supplied_by_host(argument.kind)) {
                // It has no place in the call.
            } else if (used < call.arguments.size()) {
                names.back() = call.arguments[used].text;
                bind(argument, declarator, call.arguments[used++], declared.kind);
            } else if (!declarator.initializer.empty()) {
                const Tokens value = declarator.initializer.subspan(1);
                bind(argument, declarator, {text_of(sources_, value), value[0].place}, declared.kind);
            } else {
                sources_.fail(call.callee.place,
                              fmt::format("the call gives nothing for the argument \"{}\"", declarator.name));
            }
            declared.arguments.push_back(std::move(argument));
        }
        if (used < call.arguments.size())
            sources_.fail(call.arguments[used].place,
                          fmt::format("\"{}\" takes {} argument{} here", call.callee.text, used, used == 1 ? "" : "s"));
        definition_.stages.push_back(std::move(declared));
        bound_names_.push_back(std::move(names));
    }

    void bind(Argument& argument, const Declarator& declarator, const Excerpt& value, StageKind kind) const
    {
        if (argument.kind == ArgumentKind::Color && !find_image(header_, value.text))
            argument.kind = ArgumentKind::Value;
        if (argument.kind == ArgumentKind::Color && kind == StageKind::Kernel)
            sources_.fail(declarator.type_place,
                          fmt::format("a kernel has no pixel of its own: make \"{}\" an Image", declarator.name));
        if (argument.kind == ArgumentKind::Value)
            bind_value(argument, declarator, value, kind);
        else if (argument.kind == ArgumentKind::Table)
            bind_table(argument, value);
        else
            bind_image(argument, value);
    }

    void bind_image(Argument& argument, const Excerpt& value) const
    {
        const ImageReference image = get_image(header_, value.text, value.place);
        argument.origin = image.origin;
        argument.index = image.index;
        if (header_.find_layer(value.text))
            argument.layer_parameter = std::string(value.text) + "_layer";
    }

    void bind_table(Argument& argument, const Excerpt& value) const
    {
        if (const auto stage = position_of(definition_.stages, value.text)) {
            const std::string_view type = result_type(definition_.stages[*stage]);
            if (type != argument.type_name && argument.type_name != "Storage")
                sources_.fail(value.place, fmt::format("the stage \"{}\" is of type {}, not {}", value.text, type,
                                                       argument.type_name));
            argument.origin = Origin::Stage;
            argument.index = *stage;
            return;
        }
        // A C++ node supplies it, under the name that it has in the entry.
        const auto supplied = position_of(header_.arguments, value.text);
        if (!supplied || header_.arguments[*supplied].type != argument.type_name)
            sources_.fail(value.place, fmt::format("\"{}\" is not a stage of type {}", value.text, argument.type_name));
        argument.name = value.text;
    }

    void bind_value(Argument& argument, const Declarator& declarator, const Excerpt& value, StageKind kind) const
    {
        argument.value_type = parameter_type(declarator, Dialect::Operator).value_or(ValueType::Float);
        if (find_image(header_, value.text))
            sources_.fail(value.place, fmt::format("\"{}\" is an input or a stage, so it cannot be passed as {}",
                                                   value.text, declarator.type));
        const auto parameter = position_of(definition_.parameters, value.text);
        if (parameter && definition_.parameters[*parameter].type == argument.value_type &&
            kind != StageKind::Primitive) {
            argument.origin = Origin::Parameter;
            argument.index = *parameter;
            return;
        }
        const int components = component_count(argument.value_type);
        if (components == 0)
            sources_.fail(value.place, fmt::format("expected a parameter of type {}", name_of(argument.value_type)));
        if (is_c_identifier(value.text) && !header_.default_values.contains(value.text) && !declarator.name.empty() &&
            value.place.offset == declarator.place.offset)
            sources_.fail(value.place,
                          fmt::format("\"{}\" needs a default to be a parameter, or a #pragma derive", value.text));
        argument.expression = header_.expression(value, components);
        argument.origin = Origin::Expression;
        if (const auto derived = position_of(definition_.derived, value.text);
            derived && kind != StageKind::Primitive) {
            argument.origin = Origin::Derived;
            argument.index = *derived;
        }
    }

    Header& header_;
    const Sources& sources_;
    OpDefinition& definition_;
    std::vector<std::string> open_;
    std::vector<std::vector<std::string>> bound_names_;
};

std::optional<ExpressionValue> default_for_expression(const ParameterDefinition& parameter)
{
    ExpressionValue value{.size = component_count(parameter.type), .text = parameter.default_text};
    if (value.size == 0 && parameter.type != ValueType::String)
        return std::nullopt;
    std::copy_n(parameter.default_numbers.begin(), value.size, value.numbers.begin());
    if (parameter.type == ValueType::Int && !parameter.choices.empty()) {
        const Choice& choice = parameter.choices[static_cast<std::size_t>(value[0])];
        value.text = choice.token;
        value.label = choice.label;
    }
    return value;
}

} // namespace

std::optional<ImageReference> find_image(const Header& header, std::string_view name)
{
    const LayerPragma* layer = header.find_layer(name);
    if (const auto input = header.find_input(layer ? layer->input.text : name))
        return ImageReference{Origin::Input, *input};
    if (const auto stage = position_of(header.definition.stages, name); stage && position_of(header.stages, name))
        return ImageReference{Origin::Stage, *stage};
    return std::nullopt;
}

ImageReference get_image(const Header& header, std::string_view name, Place place)
{
    const std::optional<ImageReference> image = find_image(header, name);
    if (!image) {
        std::vector<std::string> names;
        names.reserve(header.definition.inputs.size());
        for (const InputDefinition& input : header.definition.inputs)
            names.push_back(input.name);
        for (const Assignment& stage : header.stages)
            names.push_back(stage.name);
        header.sources.fail(place, fmt::format("no input or stage \"{}\"{}", name, did_you_mean(name, names)));
    }
    if (image->origin == Origin::Stage)
        if (const std::string_view type = result_type(header.definition.stages[image->index]); type != "Image")
            header.sources.fail(place, fmt::format("the stage \"{}\" is of type {}, not an image", name, type));
    return *image;
}

void read_stages(Header& header)
{
    for (const ParameterDefinition& parameter : header.definition.parameters)
        if (const auto value = default_for_expression(parameter))
            header.default_values[parameter.name] = *value;
    for (const Assignment& derive : header.derives) {
        header.definition.derived.push_back({derive.name, header.expression(derive.value)});
        const ExpressionValue value =
            header.definition.derived.back().expression.evaluate(scope_of(header.default_values));
        header.default_values[derive.name] = value;
    }
    read_image_pragmas(header, header.dialect == Dialect::Operator ? Binder(header).run()
                                                                   : std::vector<std::vector<std::string>>{});
}

} // namespace pragmatte
