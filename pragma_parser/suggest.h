// Help with misspelt names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// The candidate that takes the fewest edits to reach, whatever the letter case; empty if there are no candidates.
std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates);

/// ` (did you mean "gamma"?)` with the nearest name, to end a message; empty if there are no candidates.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates);

} // namespace pragmatte
