// The host fills the letters into a byte for each pixel of their own small box, and a fused function lays them over
// the picture.
#include "host/core/base/error.h"
#include "host/core/device/raster.h"
#include "host/engine/evaluate/apply_operator.h"
#include "host/nodes/text/fields.h"
#include "host/nodes/text/lettering.h"

#include <fmt/core.h>

namespace pragmatte {
namespace {

constexpr std::string_view declaration = R"(
#pragma oplabel  "Text"
#pragma help     "Draws text over its input, for titles and burn-ins."
#pragma label    message "Message"
#pragma parmhelp message "Fields: {frame}, {frame:4}, {timecode}, {width}, {height}, {metadata:KEY}, {var:NAME}."
#pragma label    font "Font"
#pragma parmhelp font "A TrueType or OpenType file. Empty is Inter."
#pragma hint     font file
#pragma label    size "Size"
#pragma hint     size pixels
#pragma range    size 0! 400
#pragma label    line_spacing "Line spacing"
#pragma range    line_spacing 0! 100!
#pragma label    color "Colour"
#pragma hint     color color
#pragma label    justify "Justify"
#pragma choice   justify left "Left" center "Centre" right "Right"
#pragma label    vertical "Vertical"
#pragma choice   vertical bottom "Bottom" center "Centre" top "Top"
#pragma label    margin "Margin"
#pragma parmhelp margin "The distance from the format's edge."
#pragma hint     margin pixels
#pragma range    margin 0 200
#pragma label    translate "Translate"
#pragma hint     translate pixels
#pragma range    translate -500 500
#pragma label    background "Background"
#pragma parmhelp background "A panel behind the text, premultiplied."
#pragma hint     background color
#pragma label    padding "Padding"
#pragma parmhelp padding "How far the panel reaches beyond the text."
#pragma hint     padding pixels
#pragma range    padding 0! 100
void text(Image source, string message = "Text", string font = "", float size = 48, float line_spacing = 1,
          float4 color = 1, int justify = 1, int vertical = 1, float2 margin = 24, float2 translate = 0,
          float4 background = 0, float padding = 8);
)";

constexpr std::int64_t most_pixels = 1 << 30;

Lettering set_type(const NodeContext& context, const Picture& source)
{
    const Parameters& parameters = context.parameters;
    const std::string& font = parameters.text("font");
    Lettering lettering(expand_fields(parameters.text("message"), context, source),
                        {font.empty() ? default_font() : context.project.resolve_path(font), parameters.number("size"),
                         source.format.pixel_aspect, parameters.number("line_spacing"),
                         parameters.number("justify") / 2});
    if (lettering.is_incomplete())
        context.warn("the font lacks some of the message's characters");
    return lettering;
}

/// Where the block starts along an axis, given the room that it leaves in the format.
double start_of(const Parameters& parameters, int axis, double room)
{
    const double share = parameters.number(axis == 0 ? "justify" : "vertical") / 2;
    const double margin = parameters.numbers("margin")[axis];
    return margin + share * (room - 2 * margin) + parameters.numbers("translate")[axis];
}

Picture coverage_of(const NodeContext& context, const Lettering& lettering, const Format& format)
{
    const Box box = lettering.box();
    if (box.area() > most_pixels)
        throw Error(fmt::format("the text would be {} × {} pixels; the limit is {} in all", box.width(), box.height(),
                                most_pixels));
    const auto fill = [lettering](const TaskContext& task) {
        lettering.fill(task.output.box,
                       reinterpret_cast<std::uint8_t*>(task.output.buffer->on_host(Access::Overwrite)));
    };
    const Task task{.name = "text", .settings = lettering.hash(), .is_source = true, .run = fill};
    return {format, box, {{"R", {context.stages.add({context.name, box, task, PixelType::Uint8, 1}), 0}}}};
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    const Picture& source = *inputs[0];
    const Parameters& parameters = context.parameters;
    Lettering lettering = set_type(context, source);
    const double x = start_of(parameters, 0, source.format.width - lettering.width());
    const double y = start_of(parameters, 1, source.format.height - lettering.height());
    lettering.place(x, y);
    const Picture letters = coverage_of(context, lettering, source.format);

    const double pad = lettering.width() > 0 ? parameters.number("padding") : 0;
    const std::vector<double> panel{x - pad, y - pad, x + lettering.width() + pad, y + lettering.height() + pad};
    const OperatorHandle op = internal_operator("host/nodes/text/kernels/text.cu");
    Parameters drawing(op->definition);
    drawing.set_numbers("panel", panel);
    for (const char* name : {"color", "background"})
        drawing.set_numbers(name, parameters.value(name).numbers);
    Box box = unite(source.box, letters.box);
    if (parameters.value("background").numbers != std::vector<double>(4))
        box = unite(box, Box::around(panel[0], panel[1], panel[2], panel[3]));
    const Picture* const operands[] = {&source, &letters};
    return apply_as_node(context, op, drawing, operands, {.box = box});
}

const bool registered = register_node({"draw", declaration, evaluate, nullptr, CommonParameters::MaskAndMix});

} // namespace
} // namespace pragmatte
