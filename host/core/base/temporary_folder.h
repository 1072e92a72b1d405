// Where short-lived files go.
#pragma once

#include <string>

namespace pragmatte {

/// `$TMPDIR` if it is set, and otherwise `/tmp`. A container may have no `/tmp` to write to, and then it is the current
/// folder.
std::string temporary_folder();

} // namespace pragmatte
