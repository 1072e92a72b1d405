#include "host/nodes/color/processor.h"

#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "pragma_parser/suggest.h"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <vector>

namespace pragmatte {
namespace {

void require_colorspace(const ColorConfig& config, const std::string& name)
{
    if (!config.has_colorspace(name))
        throw Error(
            fmt::format("no colour space \"{}\" in {}{}", name, config.file, did_you_mean(name, config.colorspaces)));
}

const ColorDisplay& require_display(const ColorConfig& config, const std::string& name)
{
    if (const ColorDisplay* display = config.find_display(name))
        return *display;
    std::vector<std::string> names;
    names.reserve(config.displays.size());
    for (const ColorDisplay& display : config.displays)
        names.push_back(display.name);
    throw Error(fmt::format("no display \"{}\" in {} (it has: {})", name, config.file, fmt::join(names, ", ")));
}

ocio::TransformDirection direction(bool inverse)
{
    return inverse ? ocio::TRANSFORM_DIR_INVERSE : ocio::TRANSFORM_DIR_FORWARD;
}

} // namespace

ocio::ConstProcessorRcPtr processor_without_config(const ocio::ConstTransformRcPtr& transform)
{
    return ocio::Config::CreateRaw()->getProcessor(ocio::Context::Create(), transform, ocio::TRANSFORM_DIR_FORWARD);
}

ocio::ConstProcessorRcPtr make_processor(const ColorConfig& config, const ColorspaceChange& change)
{
    require_colorspace(config, change.from);
    require_colorspace(config, change.to);
    return config.native->config->getProcessor(change.from.c_str(), change.to.c_str());
}

ocio::ConstProcessorRcPtr make_processor(const ColorConfig& config, const DisplayView& view)
{
    require_colorspace(config, view.from);
    const ColorDisplay& display = require_display(config, view.display);
    const std::string& name = view.view.empty() ? display.default_view : view.view;
    if (*config.native->config->getDisplayViewColorSpaceName(display.name.c_str(), name.c_str()) == '\0')
        throw Error(fmt::format("display \"{}\" has no view \"{}\" (it has: {})", display.name, name,
                                fmt::join(display.views, ", ")));
    return config.native->config->getProcessor(view.from.c_str(), display.name.c_str(), name.c_str(),
                                               direction(view.inverse));
}

ocio::ConstProcessorRcPtr make_processor(const LutFile& lut)
{
    // The library knows a file by its path alone, and this one may have changed.
    ocio::ClearAllCaches();
    const auto transform = ocio::FileTransform::Create();
    transform->setSrc(std::filesystem::absolute(lut.path).c_str());
    transform->setCCCId(lut.correction.c_str());
    transform->setInterpolation(lut.interpolation == LutInterpolation::Linear ? ocio::INTERP_LINEAR
                                                                              : ocio::INTERP_BEST);
    transform->setDirection(direction(lut.inverse));
    return processor_without_config(transform);
}

ocio::ConstProcessorRcPtr bake_processor(const ocio::Processor& exact)
{
    // The shaper is log2(1 + toe * x) / stops: linear near black, and then four points to a stop.
    constexpr std::size_t points = 65;
    constexpr double toe = 256;
    constexpr double stops = 16;
    const auto shaper = ocio::LogAffineTransform::Create();
    shaper->setLinSideSlopeValue({toe, toe, toe});
    shaper->setLinSideOffsetValue({1, 1, 1});
    shaper->setLogSideSlopeValue({1 / stops, 1 / stops, 1 / stops});

    std::vector<float> grid(points);
    for (std::size_t i = 0; i < points; ++i)
        grid[i] = static_cast<float>((std::exp2(stops * i / (points - 1)) - 1) / toe);
    const auto processor = exact.getDefaultCPUProcessor();
    const auto table = ocio::Lut3DTransform::Create(points);
    table->setInterpolation(ocio::INTERP_LINEAR);
    parallel_for(points * points, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row) {
            const std::size_t red = row / points;
            const std::size_t green = row % points;
            std::vector<float> colors;
            for (const float blue : grid)
                colors.insert(colors.end(), {grid[red], grid[green], blue});
            ocio::PackedImageDesc image(colors.data(), points, 1, 3);
            processor->apply(image);
            for (std::size_t blue = 0; blue < points; ++blue)
                table->setValue(red, green, blue, colors[3 * blue], colors[3 * blue + 1], colors[3 * blue + 2]);
        }
    });

    const auto group = ocio::GroupTransform::Create();
    group->appendTransform(shaper);
    group->appendTransform(table);
    return processor_without_config(group);
}

} // namespace pragmatte
