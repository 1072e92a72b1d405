// The parameters that the host adds to an operator.
#pragma once

#include "pragma_parser/parse.h"

#include <string>
#include <string_view>

namespace pragmatte {

/// Appends those that the definition does not declare itself. `channels` is that parameter's default.
void add_common_parameters(OpDefinition& definition, CommonParameters which, const std::string& channels);

/// Appends a generator's `format`.
void add_format_parameter(OpDefinition& definition);

bool is_reserved_name(std::string_view name);

} // namespace pragmatte
