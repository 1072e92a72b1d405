#include "host/nodes/files/file_color.h"

#include "host/engine/evaluate/apply_operator.h"
#include "host/nodes/color/color.h"

namespace pragmatte {
namespace {

std::string colorspace_of(const Project& project, const FileColor& color)
{
    const bool is_auto = color.colorspace == "auto" || color.colorspace.empty();
    return is_auto ? auto_colorspace(project, color.encoding) : color.colorspace;
}

Picture apply(const NodeContext& context, const std::string& resource, const Picture& picture)
{
    const OperatorHandle op = internal_operator(resource);
    const Picture* const inputs[] = {&picture};
    return apply_operator(context, op, Parameters(op->definition), inputs);
}

Picture premultiplied(const NodeContext& context, const Picture& picture)
{
    return apply(context, "ops/merge/premult.cu", picture);
}

Picture unpremultiplied(const NodeContext& context, const Picture& picture)
{
    return apply(context, "ops/merge/unpremult.cu", picture);
}

/// Calls `convert` for each layer of colour. The primaries that the metadata names no longer hold if that changes any.
template <class Convert>
Picture convert_color(Picture picture, const Convert& convert)
{
    const Channel red = picture.channel("R");
    for (const ChannelGroup& group : picture.groups())
        if (group.layer == "rgba" || group.layer.ends_with(".rgba"))
            picture = convert(picture, group.layer == "rgba" ? "rgb" : group.layer);
    if (picture.channel("R") != red && picture.metadata && picture.metadata->contains("chromaticities")) {
        Metadata metadata = *picture.metadata;
        metadata.erase("chromaticities");
        picture.metadata = std::make_shared<const Metadata>(std::move(metadata));
    }
    return picture;
}

} // namespace

Picture decode_color(const NodeContext& context, Picture picture, const FileColor& color)
{
    const std::string space = colorspace_of(context.project, color);
    if (color.alpha == AlphaMode::AfterEncoding)
        picture = unpremultiplied(context, picture);
    picture = convert_color(std::move(picture), [&](const Picture& encoded, const std::string& channels) {
        return convert_colorspace(context, encoded, space, working_space, channels);
    });
    return color.alpha == AlphaMode::AsIs ? picture : premultiplied(context, picture);
}

Picture encode_color(const NodeContext& context, Picture picture, const FileColor& color)
{
    if (color.alpha != AlphaMode::AsIs)
        picture = unpremultiplied(context, picture);
    picture = convert_color(std::move(picture), [&](const Picture& linear, const std::string& channels) {
        if (!color.display.empty() || !color.view.empty())
            return convert_to_display(context, linear, color.display, color.view, channels);
        return convert_colorspace(context, linear, working_space, colorspace_of(context.project, color), channels);
    });
    return color.alpha == AlphaMode::AfterEncoding ? premultiplied(context, picture) : picture;
}

} // namespace pragmatte
