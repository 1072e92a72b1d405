#include "host/engine/evaluate/primitive.h"

#include "host/core/base/error.h"

#include <fmt/core.h>

#include <map>

namespace pragmatte {
namespace {

std::map<std::string_view, Primitive>& registry()
{
    static std::map<std::string_view, Primitive> primitives;
    return primitives;
}

} // namespace

bool register_primitive(std::string_view name, Primitive primitive)
{
    return registry().emplace(name, primitive).second;
}

Primitive find_primitive(std::string_view name)
{
    const auto found = registry().find(name);
    if (found == registry().end())
        throw Error(fmt::format("no primitive \"{}\"", name));
    return found->second;
}

} // namespace pragmatte
