// Compiled kernels on disk, which any number of processes may share. It is only ever a short cut: a damaged, full or
// read-only folder costs a compile and nothing else.
#pragma once

#include "host/core/base/hash.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pragmatte {

/// `$PRAGMATTE_CACHE`, else `$XDG_CACHE_HOME/pragmatte`; nothing for a user without a home.
std::optional<std::string> cache_folder();

class KernelCache {
public:
    explicit KernelCache(const std::optional<std::string>& folder = cache_folder(),
                         std::uintmax_t most_bytes = std::uintmax_t{512} << 20);

    /// Without reading it, so it may still prove damaged.
    bool contains(const Hash& key) const;
    std::optional<std::string> find(const Hash& key) const;
    /// Past the size cap, the entries that were used longest ago go.
    void store(const Hash& key, std::string_view binary) const;

private:
    void trim() const;

    /// Empty if there is none to use.
    std::string folder_;
    std::uintmax_t most_bytes_;
};

} // namespace pragmatte
