#include "host/engine/evaluate/apply_operator.h"
#include "host/nodes/geometry/footprint.h"
#include "host/nodes/roto/shape.h"
#include "host/nodes/roto/tiles.h"

#include <memory>
#include <vector>

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma oplabel  Roto
#pragma help     "Draws a matte from shapes. With no input it fills red, green, blue and alpha, in the project's format."
#pragma parmhelp output "Where the matte goes in the input; Premultiply also cuts the colour out with it."
#pragma choice   output alpha Alpha rgba RGBA premultiply Premultiply
#pragma parmhelp replace "Off, the matte goes over what the input already has."
#pragma disablewhen output  { hasinput(0) == 0 }
#pragma disablewhen replace { hasinput(0) == 0 }

void roto(Image source, int output = 0, bool replace = true, object shapes = {});
)";

std::vector<DrawnShape> shapes_to_draw(const NodeContext& context, double pixel_aspect)
{
    std::vector<DrawnShape> drawn;
    for (const Shape& shape : read_shapes(context.parameters.object("shapes"))) {
        const Parameters properties = properties_at(shape, context.time);
        if (!properties.flag("visible") || properties.number("opacity") == 0)
            continue;
        const Outline outline = transformed(placed_outline(shape, context.time, properties, pixel_aspect),
                                            Matrix::scaling({context.scale, context.scale}));
        drawn.push_back({flatten(outline), properties.text("blend") == "subtract", properties.flag("invert"),
                         properties.number("opacity"), properties.number("falloff")});
    }
    return drawn;
}

Picture draw_matte(const NodeContext& context, const Format& format)
{
    const std::vector<DrawnShape> shapes = shapes_to_draw(context, format.pixel_aspect);
    Box box;
    for (const DrawnShape& shape : shapes)
        if (!shape.subtracts)
            box = unite(box, shape.inverted ? format.box() : extent_of(shape.polygon, format.pixel_aspect));
    box = bounded(box, format.box());

    const auto table = std::make_shared<const std::vector<float>>(tile_shapes(shapes, box, format.pixel_aspect));
    // The buffer keeps the matte in the cache while a node that uses it is being adjusted.
    Overrides overrides{.format = format, .box = box, .buffered = true};
    overrides.tables["table"] = context.stages.add_table(context.name, table, Hasher().add_all<float>(*table).finish());
    const OperatorHandle op = internal_operator("host/nodes/roto/kernels/roto.cu");
    Parameters parameters(op->definition);
    parameters.set("origin", Value::Array{box.x, box.y})
        .set("columns", (box.width() + roto_tile_size - 1) / roto_tile_size)
        .set("tile_size", roto_tile_size);
    return apply_operator(context, op, parameters, {}, overrides);
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    const Picture& source = *inputs[0];
    const Picture matte =
        draw_matte(context, source.connected ? source.format : scaled(context.project.format, context.scale));
    if (!source.connected)
        return blend_with_original(context, source, matte);

    const OperatorHandle op = internal_operator("host/nodes/roto/kernels/roto_output.cu");
    const std::string& output = context.parameters.text("output");
    const bool replace = context.parameters.flag("replace");
    Parameters parameters(op->definition);
    parameters.set("output", output).set("replace", replace);
    const Picture* both[] = {&source, &matte};
    Overrides overrides;
    if (replace && output != "alpha")
        overrides.box = matte.box;
    return blend_with_original(context, source, apply_operator(context, op, parameters, both, overrides));
}

const bool registered = register_node({"draw", declaration, evaluate, nullptr, CommonParameters::MaskAndMix});

} // namespace
} // namespace pragmatte
