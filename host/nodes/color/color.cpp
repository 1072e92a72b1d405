#include "host/nodes/color/color.h"

#include "host/core/base/error.h"
#include "host/nodes/color/apply_color.h"
#include "host/nodes/color/config.h"

#include <fmt/core.h>

#include <initializer_list>

namespace pragmatte {
namespace {

std::string stated_or_first(const Project& project, std::string_view setting, const std::string& stated,
                            std::initializer_list<const char*> candidates)
{
    if (!stated.empty())
        return stated;
    const auto config = color_config(project);
    for (const char* name : candidates) {
        if (config->has_colorspace(name))
            return name;
    }
    throw Error(fmt::format("colour config \"{}\" has no \"{}\": set the project's {}, or the node's colorspace",
                            config->file, *candidates.begin(), setting));
}

} // namespace

std::string auto_colorspace(const Project& project, FileEncoding encoding)
{
    // Ours, then the names in the ACES configs from new to old, then a role.
    const auto srgb = {"sRGB", "srgb_tx", "srgb_texture", "Utility - sRGB - Texture", "matte_paint"};
    const auto log = {"Cineon", "ADX10", "Input - ADX - ADX10", "compositing_log"};
    switch (encoding) {
    case FileEncoding::Bits8:
        return stated_or_first(project, "colorspace_8bit", project.colorspace_8bit, srgb);
    case FileEncoding::Bits16:
        return stated_or_first(project, "colorspace_16bit", project.colorspace_16bit, srgb);
    case FileEncoding::Log:
        return stated_or_first(project, "colorspace_log", project.colorspace_log, log);
    case FileEncoding::Float:
        break;
    }
    return project.colorspace_float.empty() ? std::string(working_space) : project.colorspace_float;
}

Picture convert_colorspace(const NodeContext& context, const Picture& picture, std::string_view from,
                           std::string_view to, std::string_view channels)
{
    if (from == to || from == raw_space || to == raw_space)
        return picture;
    const ColorspaceChange change{std::string(from), std::string(to)};
    return apply_color(context, *color_program(context.project, change), picture, channels,
                       to == working_space ? OutsideBox::StaysZero : OutsideBox::Transformed);
}

Picture convert_to_display(const NodeContext& context, const Picture& picture, std::string_view display,
                           std::string_view view, std::string_view channels)
{
    const DisplayView transform{std::string(working_space), std::string(display), std::string(view)};
    return apply_color(context, *color_program(context.project, transform), picture, channels);
}

} // namespace pragmatte
