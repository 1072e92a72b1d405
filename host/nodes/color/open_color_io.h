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

/// The hash of a file's path, size and modification time. A missing file has one too.
Hash file_stamp(const std::string& path);

/// Throws Error, which calls the file `what`, unless it is there.
void require_file(const std::string& path, const std::string& what);

} // namespace pragmatte
