// What the files that talk to OpenColorIO share.
#pragma once

#include "host/core/base/hash.h"
#include "host/nodes/color/config.h"

#include <OpenColorIO/OpenColorIO.h>

#include <string>

namespace pragmatte {

namespace ocio = OCIO_NAMESPACE;

struct ColorConfig::Native {
    ocio::ConstConfigRcPtr config;
    Hash identity;
};

/// Of a file's path, size and modification time. Throws Error, which calls the file `what`.
Hash color_file_identity(const std::string& path, const std::string& what);

} // namespace pragmatte
