// The settings that hold for a whole graph.
#pragma once

#include "host/core/image/box.h"
#include "host/graph/graph.h"
#include "pragma_parser/definition.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

struct Project {
    Format format{1920, 1080};
    int first_frame = 1;
    int last_frame = 1;
    double fps = 24;
    /// Set, these override every operator's own.
    std::optional<Precision> precision;
    std::optional<FloatMode> float_mode;
    /// A path as typed; the colour spaces are empty where the project leaves them to their defaults.
    std::string ocio;
    std::string colorspace_8bit;
    std::string colorspace_16bit;
    std::string colorspace_log;
    std::string colorspace_float;
    std::map<std::string, std::string> vars;
    /// What stands for the start of a path that another machine wrote, such as `/mnt/p` for `P:`.
    std::map<std::string, std::string> path_map;
    /// The graph's folder.
    std::string folder;

    /// Expands `${NAME}`, applies the path map, and anchors a relative path at the graph's folder. Throws Error for an
    /// unset name, and for a Windows path that the map lacks.
    std::string resolve_path(std::string_view path) const;
    /// From the first to the last. Throws Error if they are more than a range may have.
    std::vector<int> frames() const;
};

/// Whether it starts with a drive letter or a server's name.
bool is_windows_path(std::string_view path);

/// How a graph states a path so that a `${` in it is only text.
std::string escape_variables(std::string path);

/// Throws Error for a setting that is unknown or has a bad value.
Project read_project(const Graph& graph);

/// From the words of the pragmas, the project and the command line. Both throw Error with the nearest valid word.
Precision read_precision(std::string_view word);
FloatMode read_float_mode(std::string_view word);

} // namespace pragmatte
