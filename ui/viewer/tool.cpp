#include "ui/viewer/tool.h"

#include <map>

namespace pragmatte {
namespace {

std::map<std::string, ToolMaker>& makers()
{
    static std::map<std::string, ToolMaker> registry;
    return registry;
}

} // namespace

bool register_viewer_tool(const std::string& op, ToolMaker make)
{
    makers()[op] = std::move(make);
    return true;
}

std::unique_ptr<ViewerTool> make_viewer_tool(const std::string& op)
{
    return makers().at(makers().contains(op) ? op : std::string())();
}

} // namespace pragmatte
