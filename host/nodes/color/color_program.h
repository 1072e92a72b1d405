// Colour transforms, and what each becomes: a generated operator where a kernel can express it, and otherwise a call of
// OpenColorIO's own processor.
#pragma once

#include "host/core/base/hash.h"
#include "host/graph/operator.h"
#include "host/graph/project.h"

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace pragmatte {

struct ColorspaceChange {
    std::string from;
    std::string to;
};

/// An empty display or view is the config's default.
struct DisplayView {
    std::string from;
    std::string display;
    std::string view;
    bool inverse = false;
};

/// Of a 3D table. A 1D table is always linear.
enum class LutInterpolation { Tetrahedral, Linear };

/// It needs no config.
struct LutFile {
    std::string path;
    LutInterpolation interpolation = LutInterpolation::Tetrahedral;
    bool inverse = false;
    /// Which correction of a `.ccc` or `.cdl` file: its id or its index.
    std::string correction;
};

using ColorTransform = std::variant<ColorspaceChange, DisplayView, LutFile>;

enum class Fidelity {
    Exact,
    /// A costly transform of scene-linear values is baked into a 3D table. For the viewer; never for a render.
    Preview,
};

/// The values of one `Table` argument.
struct ColorTable {
    std::string argument;
    std::shared_ptr<const std::vector<float>> values;
    Hash hash;
};

struct ColorProgram {
    Hash hash;
    bool changes_nothing = false;
    bool keeps_black = false;
    /// With one input and the tables. Null where a kernel cannot express the transform.
    OperatorHandle op;
    std::vector<ColorTable> tables;
    /// OpenColorIO's lossless processor, in place on RGBA pixels. Any thread may call it.
    std::function<void(std::span<float> pixels)> process;
};

/// Remembered until the config or the LUT changes on disk. Throws Error.
std::shared_ptr<const ColorProgram> color_program(const Project& project, const ColorTransform& transform,
                                                  Fidelity fidelity = Fidelity::Exact);

} // namespace pragmatte
