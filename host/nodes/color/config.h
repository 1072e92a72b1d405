// An OpenColorIO config, without the library's headers.
#pragma once

#include "host/graph/project.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace pragmatte {

struct ColorDisplay {
    std::string name;
    std::string default_view;
    std::vector<std::string> views;
};

/// The lists hold what the config offers in menus.
struct ColorConfig {
    /// A path, or the `ocio://` name of a built-in config.
    std::string file;
    /// The colour space that has the `scene_linear` role.
    std::string working_space;
    std::vector<std::string> colorspaces;
    std::string default_display;
    std::vector<ColorDisplay> displays;
    /// These are in no menu, but can be named.
    std::vector<ColorDisplay> inactive_displays;
    std::vector<std::string> looks;

    /// By name, alias or role, in any letter case.
    bool has_colorspace(const std::string& name) const;
    /// By name or alias; an empty name is the default. Null if there is no such display.
    const ColorDisplay* find_display(const std::string& name) const;

    struct Native;
    std::shared_ptr<const Native> native;
};

/// The project's `ocio`, else `$OCIO`, else our own. Throws Error for an unset variable.
std::string color_config_file(const Project& project);

/// The `ocio://` names of the configs that OpenColorIO has built in, the newest first.
std::vector<std::string> builtin_color_configs();

/// What the environment adds to the project's colour settings: the config, if it is `$OCIO`'s, and the variables that
/// the config's context takes from it.
struct ColorEnvironment {
    /// As the project's `ocio` would state it; empty if the environment has no say.
    std::string config;
    std::map<std::string, std::string> variables;
};

ColorEnvironment color_environment(const Project& project);

/// Read once, and again when the file changes. Throws Error.
std::shared_ptr<const ColorConfig> color_config(const Project& project);

} // namespace pragmatte
