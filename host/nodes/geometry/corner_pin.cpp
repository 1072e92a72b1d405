#include "host/nodes/geometry/node_matrix.h"
#include "host/nodes/geometry/resample.h"

namespace pragmatte {
namespace {

const std::string declaration = with_warp_pragmas(R"(
#pragma oplabel  CornerPin
#pragma help     "Takes four corners of the picture to four others, in perspective, anticlockwise from bottom left."
#pragma help     "A corner that is left at -1, -1 is that corner of the input's format."
#pragma hint     to1 position
#pragma hint     to2 position
#pragma hint     to3 position
#pragma hint     to4 position
#pragma hint     from1 position
#pragma hint     from2 position
#pragma hint     from3 position
#pragma hint     from4 position
#pragma group    From from1 from2 from3 from4
#pragma parmhelp invert "Takes the `to` corners to the `from` corners."

void corner_pin(Image source, float2 to1 = 0, float2 to2 = -1, float2 to3 = -1, float2 to4 = -1,
                float2 from1 = 0, float2 from2 = -1, float2 from3 = -1, float2 from4 = -1,
                bool invert = false, int filter = 5, bool black_outside = true,
                float motionblur = 0, float shutter = 0.5, int shutter_offset = 0);
)");

Picture evaluate(const NodeContext& context, std::span<const Picture* const> inputs)
{
    const Picture& source = *inputs[0];
    const auto matrix_of = [&](const Parameters& parameters) {
        return corner_pin_matrix(parameters, source.format, context.scale);
    };
    if (!matrix_of(context.parameters).inverse())
        context.warn("the corners are degenerate (three in a line, or not convex), so the picture is empty");
    return resample_as_node(context, source, moving_warp(context, source.format, matrix_of));
}

const bool registered = register_node({"transform", declaration, evaluate, nullptr, CommonParameters::MaskAndMix});

} // namespace
} // namespace pragmatte
