#include "host/core/base/temporary_folder.h"

#include "host/core/base/files.h"

#include <unistd.h>

namespace pragmatte {

std::string temporary_folder()
{
    return absolute_path(environment("TMPDIR").value_or(access("/tmp", W_OK) == 0 ? "/tmp" : "."));
}

} // namespace pragmatte
