#include "host/nodes/color/config.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/nodes/color/open_color_io.h"
#include "pragma_parser/characters.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <sstream>
#include <tuple>
#include <utility>

namespace pragmatte {
namespace {

constexpr std::string_view builtin_scheme = "ocio://";

bool is_builtin(const std::string& file)
{
    return file.starts_with(builtin_scheme);
}

void require_builtin(const std::string& name)
{
    const std::vector<std::string> names = builtin_color_configs();
    const std::string full_name = ocio::ResolveConfigPath(name.c_str());
    if (std::ranges::none_of(names, [&](const std::string& known) { return equal_ignoring_case(known, full_name); }))
        throw Error(fmt::format("no built-in colour config \"{}\"{}", name, did_you_mean(name, names)));
}

ColorDisplay read_display(const ocio::Config& config, const char* name)
{
    ColorDisplay display{.name = name, .default_view = config.getDefaultView(name)};
    for (int i = 0; i < config.getNumViews(name); ++i)
        display.views.emplace_back(config.getView(name, i));
    return display;
}

ColorConfig read_config(const std::string& file, const Hash& identity)
{
    if (is_builtin(file))
        require_builtin(file);
    else
        require_file(file, "colour config");
    const ocio::ConstConfigRcPtr config =
        ocio::Config::CreateFromFile((is_builtin(file) ? file : absolute_path(file)).c_str());
    const ocio::ConstColorSpaceRcPtr working = config->getColorSpace(ocio::ROLE_SCENE_LINEAR);
    if (!working)
        throw Error(fmt::format("colour config \"{}\" has no scene_linear role, which names the working space", file));

    ColorConfig result{.file = file, .working_space = working->getName()};
    for (int i = 0; i < config->getNumColorSpaces(); ++i)
        result.colorspaces.emplace_back(config->getColorSpaceNameByIndex(i));
    result.default_display = config->getDefaultDisplay();
    for (int i = 0; i < config->getNumLooks(); ++i)
        result.looks.emplace_back(config->getLookNameByIndex(i));
    for (int i = 0; i < config->getNumDisplays(); ++i)
        result.displays.push_back(read_display(*config, config->getDisplay(i)));
    for (int i = 0; i < config->getNumDisplaysAll(); ++i) {
        const char* name = config->getDisplayAll(i);
        if (std::ranges::count(result.displays, name, &ColorDisplay::name) == 0)
            result.inactive_displays.push_back(read_display(*config, name));
    }
    result.native = std::make_shared<ColorConfig::Native>(ColorConfig::Native{config, identity});
    return result;
}

bool mentions_variable(const std::string& text, const std::string& name)
{
    const auto has = [&](const std::string& form) { return text.find(form) != std::string::npos; };
    return has("${" + name + "}") || has("$" + name) || has("%" + name + "%");
}

/// A config that declares no variables has the whole environment as its context, so only those count that it mentions,
/// or that the value of another one does.
std::map<std::string, std::string> variables_from_environment(const ocio::Config& config, const Project& project)
{
    std::ostringstream serialized;
    config.serialize(serialized);
    std::string text = serialized.str();
    for (const auto& [name, value] : project.vars)
        text += '\n' + value;

    std::map<std::string, std::string> variables;
    const ocio::ConstContextRcPtr context = config.getCurrentContext();
    for (bool found_more = true; std::exchange(found_more, false);) {
        for (int i = 0; i < context->getNumStringVars(); ++i) {
            const std::string name = context->getStringVarNameByIndex(i);
            const std::optional<std::string> value = environment(name.c_str());
            if (value && !project.vars.contains(name) && !variables.contains(name) && mentions_variable(text, name)) {
                text += '\n' + (variables[name] = *value);
                found_more = true;
            }
        }
    }
    return variables;
}

} // namespace

bool ColorConfig::has_colorspace(const std::string& name) const
{
    return native->config->getColorSpace(name.c_str()) || native->config->getNamedTransform(name.c_str());
}

const ColorDisplay* ColorConfig::find_display(const std::string& name) const
{
    const std::string_view wanted =
        name.empty() ? default_display.c_str() : native->config->getCanonicalDisplayName(name.c_str());
    for (const auto* list : {&displays, &inactive_displays}) {
        for (const ColorDisplay& display : *list) {
            if (equal_ignoring_case(display.name, wanted))
                return &display;
        }
    }
    return nullptr;
}

Hash file_stamp(const std::string& path)
{
    std::error_code ignored;
    const auto modified = std::filesystem::last_write_time(path, ignored).time_since_epoch().count();
    return Hasher().add(path).add(std::filesystem::file_size(path, ignored)).add(modified).finish();
}

void require_file(const std::string& path, const std::string& what)
{
    std::error_code failure;
    std::ignore = std::filesystem::file_size(path, failure);
    if (failure)
        throw Error(fmt::format("cannot read {} \"{}\": {}", what, path, failure.message()));
}

std::vector<std::string> builtin_color_configs()
{
    std::vector<std::string> names{"ocio://studio-config-latest", "ocio://cg-config-latest"};
    const ocio::BuiltinConfigRegistry& registry = ocio::BuiltinConfigRegistry::Get();
    for (std::size_t i = registry.getNumBuiltinConfigs(); i-- > 0;)
        names.push_back(fmt::format("{}{}", builtin_scheme, registry.getBuiltinConfigName(i)));
    return names;
}

ColorEnvironment color_environment(const Project& project)
{
    ColorEnvironment result;
    if (const auto file = environment("OCIO"); file && project.ocio.empty())
        result.config = is_builtin(*file) ? *file : escape_variables(absolute_path(*file));
    try {
        result.variables = variables_from_environment(*color_config(project)->native->config, project);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a node that needs the config reports it, and none may.
    }
    return result;
}

std::string color_config_file(const Project& project)
{
    if (!project.ocio.empty()) {
        const std::string expanded =
            Project{.vars = project.vars, .path_map = project.path_map}.resolve_path(project.ocio);
        return is_builtin(expanded) ? expanded : project.resolve_path(project.ocio);
    }
    if (auto file = environment("OCIO"))
        return *file;
    return resource_path("assets/config.ocio");
}

std::shared_ptr<const ColorConfig> color_config(const Project& project)
{
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const ColorConfig>> configs;

    const std::string file = color_config_file(project);
    const Hash identity = file_stamp(file);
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
