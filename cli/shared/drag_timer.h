// How long one step of a slider drag takes to reach the screen.
#pragma once

#include "host/viewer/view.h"

#include <string>

namespace pragmatte {

/// Each step nudges a parameter to a new value, keeps all caches, and ends with the viewer's 1920×1080 image in host
/// memory.
class DragTimer {
public:
    /// `parameter` is `NODE.PARAM`. Throws Error unless that is a number or a vector.
    DragTimer(Graph graph, const Library& library, Renderer& renderer, ViewRequest request,
              const std::string& parameter, Fusion fusion);

    /// Returns the milliseconds that it took.
    double step();

private:
    Graph graph_;
    const Library& library_;
    Renderer& renderer_;
    ViewRequest request_;
    Fusion fusion_;
    std::string node_;
    std::string parameter_;
    std::vector<double> numbers_;
    double increment_ = 0;
};

} // namespace pragmatte
