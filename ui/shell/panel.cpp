#include "ui/shell/panel.h"

namespace pragmatte {

std::vector<PanelKind>& panel_kinds()
{
    static std::vector<PanelKind> kinds;
    return kinds;
}

} // namespace pragmatte
