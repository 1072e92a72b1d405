// The parts of the product that lie beside this library. They are found from the library's own path, not the
// program's, so that an installation can be moved and anyone's program can link to it.
#pragma once

#include <string>
#include <string_view>

namespace pragmatte {

/// A path inside `lib/pragmatte`, which holds the private libraries, and in a bundle the programs that it brings.
std::string private_path(std::string_view relative);

/// The path of `pragmatte` or `pragmatte-editor` in the installation's `bin`.
std::string installed_program(std::string_view name);

/// Loads `lib/pragmatte/libpragmatte-NAME.so` for good, and returns its symbol `pragmatte_NAME`. Throws Error.
const void* load_module(std::string_view name);

} // namespace pragmatte
