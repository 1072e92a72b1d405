#include "host/core/device/toolchain.h"

#include "host/core/base/error.h"

namespace pragmatte {
namespace {

/// Leaves out the file names of `#line` directives, which only the compiler's messages depend on.
Hash hash_without_paths(std::string_view source)
{
    Hasher hasher;
    for (std::size_t line = source.find("\n#line "); line != std::string_view::npos; line = source.find("\n#line ")) {
        const std::size_t end = std::min(source.find('\n', line + 1), source.size());
        hasher.add(hash_of(source.substr(0, std::min(source.find('"', line), end))));
        source.remove_prefix(end);
    }
    return hasher.add(hash_of(source)).finish();
}

} // namespace

KernelSource::KernelSource(const Program& program, const Toolchain& toolchain)
    : program_(program), toolchain_(toolchain), text_(program.source()),
      hash_(Hasher().add(hash_without_paths(text_)).add(toolchain.recipe(program.float_mode)).finish())
{
}

Binary KernelSource::find_or_compile(const KernelCache& disk) const
{
    std::string first_obstacle;
    for (const std::string& target : toolchain_.targets) {
        if (auto bytes = disk.find(key(target)))
            return {std::move(*bytes), true};
        if (const auto obstacle = toolchain_.obstacle(target)) {
            if (first_obstacle.empty())
                first_obstacle = *obstacle;
            continue;
        }
        Binary binary{compile(target)};
        disk.store(key(target), binary.bytes);
        return binary;
    }
    throw DeviceError("cannot compile a kernel: " + first_obstacle);
}

std::string KernelSource::compile(const std::string& target) const
{
    try {
        return toolchain_.compile(text_, program_.float_mode, target);
    } catch (const Error& log) {
        if (!program_.explain)
            throw;
        throw Error(program_.explain(log.what()));
    }
}

} // namespace pragmatte
