// How much memory this process may take.
#pragma once

#include <cstddef>
#include <string>

namespace pragmatte {

/// In bytes: the machine's, or less under a control group (a container, a farm's job), `ulimit -v` or `ulimit -d`.
/// `root` is the folder that holds `proc` and `sys`.
std::size_t usable_memory(const std::string& root = "");

} // namespace pragmatte
