// The programs that are built along with Pragmatte, so that a new graph shows a picture before anything has compiled.
#pragma once

#include "host/engine/execute/program_list.h"
#include "host/graph/library.h"

#include <span>

namespace pragmatte {

/// Adds the programs of each operator of the library at its defaults, of the nodes in `assets/prebuilt.pmat`, and of
/// the viewer. Throws Error.
void list_built_in_programs(const Library& library, std::span<ProgramList> lists);

} // namespace pragmatte
