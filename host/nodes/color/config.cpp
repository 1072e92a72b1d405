#include "host/nodes/color/config.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/nodes/color/open_color_io.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <strings.h>

namespace pragmatte {
namespace {

ColorConfig read_config(const std::string& file, const Hash& identity)
{
    // The library remembers the LUTs that an earlier version of the config named.
    ocio::ClearAllCaches();
    const ocio::ConstConfigRcPtr config = ocio::Config::CreateFromFile(file.c_str());
    const ocio::ConstColorSpaceRcPtr working = config->getColorSpace(ocio::ROLE_SCENE_LINEAR);
    if (!working)
        throw Error(fmt::format("colour config \"{}\" has no scene_linear role, which names the working space", file));

    ColorConfig result{.file = file, .working_space = working->getName()};
    for (int i = 0; i < config->getNumColorSpaces(); ++i)
        result.colorspaces.emplace_back(config->getColorSpaceNameByIndex(i));
    result.default_display = config->getDefaultDisplay();
    for (int i = 0; i < config->getNumDisplays(); ++i) {
        ColorDisplay display{.name = config->getDisplay(i)};
        display.default_view = config->getDefaultView(display.name.c_str());
        for (int j = 0; j < config->getNumViews(display.name.c_str()); ++j)
            display.views.emplace_back(config->getView(display.name.c_str(), j));
        result.displays.push_back(std::move(display));
    }
    result.native = std::make_shared<ColorConfig::Native>(ColorConfig::Native{config, identity});
    return result;
}

} // namespace

bool ColorConfig::has_colorspace(const std::string& name) const
{
    return native->config->getColorSpace(name.c_str()) || native->config->getNamedTransform(name.c_str());
}

const ColorDisplay* ColorConfig::find_display(const std::string& name) const
{
    const std::string& wanted = name.empty() ? default_display : name;
    const auto found = std::find_if(displays.begin(), displays.end(), [&](const ColorDisplay& display) {
        return strcasecmp(display.name.c_str(), wanted.c_str()) == 0;
    });
    return found == displays.end() ? nullptr : &*found;
}

Hash color_file_identity(const std::string& path, const std::string& what)
{
    std::error_code failure;
    const auto size = std::filesystem::file_size(path, failure);
    if (failure)
        throw Error(fmt::format("cannot read {} \"{}\": {}", what, path, failure.message()));
    const auto modified = std::filesystem::last_write_time(path, failure).time_since_epoch().count();
    return Hasher().add(path).add(size).add(modified).finish();
}

std::string color_config_file(const Project& project)
{
    if (!project.ocio.empty())
        return project.resolve_path(project.ocio);
    if (auto file = environment("OCIO"))
        return *file;
    return resource_path("assets/config.ocio");
}

std::shared_ptr<const ColorConfig> color_config(const Project& project)
{
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const ColorConfig>> configs;

    const std::string file = color_config_file(project);
    const Hash identity = color_file_identity(file, "colour config");
    const std::lock_guard lock(mutex);
    std::shared_ptr<const ColorConfig>& known = configs[file];
    try {
        if (!known || known->native->identity != identity)
            known = std::make_shared<ColorConfig>(read_config(file, identity));
    } catch (const ocio::Exception& error) {
        throw Error(fmt::format("cannot read colour config \"{}\": {}", file, error.what()));
    }
    return known;
}

} // namespace pragmatte
