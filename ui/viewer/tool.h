// What a node shows over the picture while it is the current one. A tool is one file under ui/viewer/tools/, which ends
// in `const bool registered = register_viewer_tool<MyTool>("operator");`. A node without one gets a handle for each
// parameter with `hint position`.
#pragma once

#include "ui/viewer/canvas.h"

#include <functional>
#include <memory>
#include <string>

namespace pragmatte {

/// Made anew whenever another node becomes the current one, so it may keep a selection or a mode.
class ViewerTool {
public:
    virtual ~ViewerTool() = default;

    /// Draws over the picture, and acts on the pointer.
    virtual void draw(Canvas& canvas) = 0;
    /// Whether there is a row of controls above the picture, which `toolbar` fills: see `begin_toolbar`.
    virtual bool has_toolbar() const { return false; }
    virtual void toolbar(const ToolNode&) {}
    /// Asks `hotkey` for its keys, before the viewer does.
    virtual void hotkeys(const ToolNode&) {}
};

using ToolMaker = std::function<std::unique_ptr<ViewerTool>()>;

/// An empty name registers the tool for operators that have no other.
bool register_viewer_tool(const std::string& op, ToolMaker make);

template <class Kind>
bool register_viewer_tool(const std::string& op)
{
    return register_viewer_tool(op, [] { return std::make_unique<Kind>(); });
}

std::unique_ptr<ViewerTool> make_viewer_tool(const std::string& op);

} // namespace pragmatte
