// The file is the line `Pragmatte kernel pack 1`, a line with the checksum of the rest, and then for each kernel the
// line `TARGET KEY SIZE` and that many bytes.
#include "host/core/device/kernel_pack.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace pragmatte {
namespace {

constexpr std::string_view signature = "Pragmatte kernel pack ";
constexpr std::string_view format_version = "1";

std::string_view take_line(std::string_view& text)
{
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

[[noreturn]] void refuse(const std::string& file, std::string_view reason)
{
    throw Error(fmt::format("the kernel pack \"{}\" {}: make it again with pragmatte compile", file, reason));
}

} // namespace

std::string prebuilt_pack_file(const std::string& target)
{
    return resource_path("kernels/" + target + ".pack");
}

bool is_kernel_pack(const std::string& file)
{
    std::string start(signature.size(), '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return start == signature;
}

KernelPack::KernelPack(const std::string& file) : file_(file)
{
    const std::string bytes = read_file(file);
    std::string_view rest = bytes;
    const std::string_view title = take_line(rest);
    if (!title.starts_with(signature))
        throw Error(fmt::format("\"{}\" is not a kernel pack: pragmatte compile makes one", file));
    if (title.substr(signature.size()) != format_version)
        refuse(file, "is in the format of another version of Pragmatte");
    const std::string_view checksum = take_line(rest);
    if (checksum != hash_of(rest).hex())
        refuse(file, "is damaged or incomplete");
    read_records(rest);
}

void KernelPack::read_records(std::string_view records)
{
    while (!records.empty()) {
        std::istringstream line{std::string(take_line(records))};
        std::string target;
        std::string key;
        std::size_t size = 0;
        if (!(line >> target >> key >> size) || size > records.size())
            refuse(file_, "is damaged");
        binaries_[target][key] = records.substr(0, size);
        records.remove_prefix(size);
    }
}

std::vector<std::string> KernelPack::targets() const
{
    std::vector<std::string> names;
    names.reserve(binaries_.size());
    for (const auto& [target, binaries] : binaries_)
        names.push_back(target);
    return names;
}

bool KernelPack::serves(const std::vector<std::string>& wanted_targets) const
{
    return std::ranges::any_of(wanted_targets, [this](const std::string& target) { return size(target) > 0; });
}

std::size_t KernelPack::size(const std::string& target) const
{
    const auto found = binaries_.find(target);
    return found == binaries_.end() ? 0 : found->second.size();
}

std::optional<std::string> KernelPack::find(const std::string& target, const Hash& key) const
{
    const auto of_target = binaries_.find(target);
    if (of_target == binaries_.end())
        return std::nullopt;
    const auto found = of_target->second.find(key.hex());
    return found == of_target->second.end() ? std::nullopt : std::optional(found->second);
}

void KernelPack::add(const std::string& target, const Hash& key, std::string binary)
{
    binaries_[target][key.hex()] = std::move(binary);
}

void KernelPack::save(const std::string& file) const
{
    std::string records;
    for (const auto& [target, binaries] : binaries_)
        for (const auto& [key, binary] : binaries)
            records.append(fmt::format("{} {} {}\n", target, key, binary.size())).append(binary);
    write_file(file, fmt::format("{}{}\n{}\n", signature, format_version, hash_of(records).hex()) + records);
}

} // namespace pragmatte
