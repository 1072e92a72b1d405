// Compiled kernels in one file, which is made once and then only read, on any number of machines.
#pragma once

#include "host/core/base/hash.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

class KernelPack {
public:
    KernelPack() = default;
    /// Throws Error, which says whether the file is not a pack, is damaged, or has another version's format.
    explicit KernelPack(const std::string& file);

    /// Empty unless it was read from one.
    const std::string& file() const { return file_; }
    std::vector<std::string> targets() const;
    /// Whether it was made for any of these.
    bool serves(const std::vector<std::string>& wanted_targets) const;
    /// The number of kernels for a target.
    std::size_t size(const std::string& target) const;
    std::optional<std::string> find(const std::string& target, const Hash& key) const;

    void add(const std::string& target, const Hash& key, std::string binary);
    /// The same kernels make the same bytes. Throws Error.
    void save(const std::string& file) const;

private:
    void read_records(std::string_view records);

    std::string file_;
    /// By target, and then by the key in hexadecimal.
    std::map<std::string, std::map<std::string, std::string>> binaries_;
};

/// Where the installation keeps the kernels of the built-in operators for a target. It need not be there.
std::string prebuilt_pack_file(const std::string& target);

/// Whether a file starts as a pack does, sound or not.
bool is_kernel_pack(const std::string& file);

} // namespace pragmatte
