// Pictures side by side, for a person to judge what no property can: whether the operator looks right.
#pragma once

#include "host/tools/verify/properties.h"

#include <span>
#include <string>

namespace pragmatte {

/// Each specimen's format in sRGB, above its alpha and its caption. NaN and infinity are magenta. Throws Error.
void save_contact_sheet(const std::string& path, std::span<const Specimen> specimens, Device& device);

} // namespace pragmatte
