// LUT files as grading programs and text editors save them, restated as OpenColorIO's readers want them.
#pragma once

#include <string>
#include <string_view>

namespace pragmatte {

/// Drops a byte-order mark. A `.cube` file also loses its comments and title, which each dialect allows in other
/// places, and has Resolve's `LUT_IN_VIDEO_RANGE` and `LUT_OUT_VIDEO_RANGE` worked into its numbers. Lines keep their
/// numbers. Throws Error for an empty file, for UTF-16, and for a number that OpenColorIO would misread.
std::string plain_lut_text(const std::string& path, std::string bytes);

/// Whether a path has that extension, such as `.cube`, in any letter case.
bool has_extension(const std::string& path, std::string_view extension);

} // namespace pragmatte
