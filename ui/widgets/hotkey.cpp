#include "ui/widgets/hotkey.h"

#include <utility>

namespace pragmatte {
namespace {

std::string offered;

} // namespace

bool hotkey(std::string_view chord)
{
    if (offered.empty() || chord != offered)
        return false;
    offered.clear();
    return true;
}

void offer_hotkey(std::string chord)
{
    offered = std::move(chord);
}

} // namespace pragmatte
