// How a file stores its values, which decides what the colour space `auto` means.
#pragma once

namespace pragmatte {

enum class FileEncoding { Bits8, Bits16, Log, Float };

} // namespace pragmatte
