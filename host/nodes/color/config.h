// An OpenColorIO config, without the library's headers.
#pragma once

#include "host/graph/project.h"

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
    std::string file;
    /// The colour space that has the `scene_linear` role.
    std::string working_space;
    std::vector<std::string> colorspaces;
    std::string default_display;
    std::vector<ColorDisplay> displays;

    /// By name, alias or role, in any letter case.
    bool has_colorspace(const std::string& name) const;
    /// An empty name is the default. Null if there is no such display.
    const ColorDisplay* find_display(const std::string& name) const;

    struct Native;
    std::shared_ptr<const Native> native;
};

/// The project's `ocio`, else `$OCIO`, else our own. Throws Error for an unset variable.
std::string color_config_file(const Project& project);

/// Read once, and again when the file changes. Throws Error.
std::shared_ptr<const ColorConfig> color_config(const Project& project);

} // namespace pragmatte
