#include "host/viewer/zoom.h"

#include "host/engine/evaluate/apply_operator.h"

#include <algorithm>
#include <array>

namespace pragmatte {

std::vector<std::string> layer_names(const Picture& picture)
{
    std::vector<std::string> names{"rgba"};
    for (const ChannelGroup& group : picture.groups()) {
        if (std::find(names.begin(), names.end(), group.layer) == names.end())
            names.push_back(group.layer);
    }
    return names;
}

std::string shown_layer(const Picture& picture, const std::string& wanted)
{
    const std::vector<std::string> layers = layer_names(picture);
    return std::find(layers.begin(), layers.end(), wanted) == layers.end() ? "rgba" : wanted;
}

Picture isolate_layer(StageGraph& stages, const std::string& node, const Picture& picture, const std::string& layer)
{
    Pack pack = picture.pack(rgba_group());
    if (layer != "rgba") {
        pack = picture.layer(layer);
        if (pack[1].stage == no_stage && pack[2].stage == no_stage)
            pack[1] = pack[2] = pack[0];
    }
    Picture result{.format = picture.format, .box = picture.box};
    result.assign(rgba_group(), stages.gather(node, pack, picture.box));
    return result;
}

Picture zoom_picture(const NodeContext& context, const Picture& source, Point zoom, const Box& box, int most_taps)
{
    const Point step{1 / zoom.x, 1 / zoom.y};
    const OperatorHandle op = internal_operator("host/viewer/kernels/zoom.cu");
    Parameters parameters(op->definition);
    parameters.set("channels", "all").set_numbers("step", {step.x, step.y}).set("most_taps", most_taps);
    // One pixel more, because the kernel finds its footprint in single precision.
    const RegionMap reads = [step](const Box& region) {
        return grow(Box::around(region.x * step.x, region.y * step.y, region.r * step.x, region.t * step.y), 1, 1);
    };
    return apply_operator(context, op, parameters, std::array{&source},
                          {.format = Format{std::max(box.r, 1), std::max(box.t, 1)},
                           .box = box,
                           .reads = {{"source", reads}},
                           .buffered = true});
}

} // namespace pragmatte
