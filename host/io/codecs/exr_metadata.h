// An EXR header's attributes as metadata, and back. Texts, numbers and lists become plain values, and the entry
// `exr/types` remembers how each was stored.
#pragma once

#include "host/core/base/value.h"

#include <ImfForward.h>

#include <map>
#include <string>

namespace pragmatte {

/// The entry for a display window that does not start at 0: [x min, y min, x max, y max], as in the file.
constexpr const char* display_window_key = "exr/display_window";

/// Adds the attributes that `metadata` lacks, except those that describe how the file is stored.
void read_exr_metadata(const Imf::Header& header, std::map<std::string, Value>& metadata);

void write_exr_metadata(const std::map<std::string, Value>& metadata, Imf::Header& header);

} // namespace pragmatte
