#pragma once

#include <string_view>

namespace pragmatte::test {

/// Parses, validates and saves any text, and says whether it was a graph. It only throws for a fault of ours.
bool try_as_graph(std::string_view text);

} // namespace pragmatte::test
