#include "host/core/base/error.h"
#include "host/io/image_file.h"
#include "host/nodes/geometry/node_matrix.h"
#include "host/nodes/geometry/resample.h"

#include <fmt/core.h>

#include <cmath>

namespace pragmatte {
namespace {

const std::string declaration = with_filter_menu(R"(
#pragma oplabel  Reformat
#pragma help     "Resizes all layers to another format: the project's, unless `format` or `scale` is set."
#pragma parmhelp format "Width and height in pixels."
#pragma range    format 0 8192
#pragma parmhelp scale "The input's format times this, where `format` is not set."
#pragma range    scale 0 4
#pragma parmhelp pixel_aspect "0 is square for a `format`, the input's for a `scale`, and otherwise the project's."
#pragma range    pixel_aspect 0! 2
#pragma parmhelp resize "Which sides of the input meet those of the new format."
#pragma choice   resize width Width height Height fit Fit fill Fill distort Distort none None
#pragma parmhelp center "Off, the bottom left corners meet."
#pragma parmhelp flip "Upside down."
#pragma parmhelp flop "Left to right."
#pragma parmhelp black_outside "Off, the edge pixels repeat where the input does not fill the new format."

void reformat(Image source, float2 format = 0, float2 scale = 0, float pixel_aspect = 0, int resize = 0,
              bool center = true, bool flip = false, bool flop = false, int filter = 5, bool black_outside = false);
)");

/// `size` is at full resolution.
Format checked_format(Point size, double pixel_aspect, double proxy_scale)
{
    const Point whole{std::round(size.x), std::round(size.y)};
    if (!(whole.x >= 1 && whole.y >= 1 && whole.x <= image_side_limit && whole.y <= image_side_limit))
        throw Error(fmt::format("the new format would be {:g} x {:g}: each side must be from 1 to {} pixels", size.x,
                                size.y, image_side_limit));
    return scaled(Format{static_cast<int>(whole.x), static_cast<int>(whole.y), pixel_aspect}, proxy_scale);
}

Format stated_format(const NodeContext& context, const Format& input)
{
    const Point size = to_point(context.parameters.numbers("format"));
    const Point scale = to_point(context.parameters.numbers("scale"));
    if (size != Point{})
        return checked_format(size, 1, context.scale);
    if (scale != Point{})
        return checked_format(Point{input.width * scale.x, input.height * scale.y} * (1 / context.scale),
                              input.pixel_aspect, context.scale);
    return scaled(context.project.format, context.scale);
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    const Picture& source = *inputs[0];
    const Parameters& parameters = context.parameters;
    Format format = stated_format(context, source.format);
    if (parameters.number("pixel_aspect") > 0)
        format.pixel_aspect = parameters.number("pixel_aspect");
    return resample_as_node(context, source,
                            {.path = {reformat_matrix(parameters, source.format, format)},
                             .format = format,
                             .filter = static_cast<Filter>(parameters.integer("filter")),
                             .black_outside = parameters.flag("black_outside")});
}

const bool registered = register_node({"transform", declaration, evaluate, nullptr, CommonParameters::MaskAndMix});

} // namespace
} // namespace pragmatte
