// Where a path leads, so that two spellings of one place can be compared before anything is there.
#pragma once

#include <string>

namespace pragmatte {

/// The absolute path without links, `.` or `..`, as it will be once its missing folders have been made. A link to a
/// file that does not exist yet is followed too.
std::string real_path(const std::string& path);

/// The same for the folder alone: the last name stays, even if it is a link.
std::string in_real_folder(const std::string& path);

} // namespace pragmatte
