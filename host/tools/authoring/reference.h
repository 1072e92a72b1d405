// Definitions as people and scripts read them. It all comes from the one declaration, so it cannot go stale.
#pragma once

#include "host/core/base/value.h"
#include "host/graph/library.h"

#include <string>
#include <vector>

namespace pragmatte {

/// Parameters are in declaration order, without the common ones.
Value describe_as_json(const Operator& op);
std::string describe_as_text(const Operator& op);

/// Sorted by category, then by name.
std::vector<OperatorHandle> by_category(const Library& library);
/// The first sentence of the help.
std::string summary_of(const OpDefinition& definition);
/// A page about every node.
std::string describe_as_markdown(const Library& library);

} // namespace pragmatte
