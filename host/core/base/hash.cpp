#include "host/core/base/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace pragmatte {

std::string Hash::hex() const
{
    return fmt::format("{:016x}{:016x}", high, low);
}

Hasher& Hasher::add_beyond_first(const void* data, std::size_t size)
{
    if (size == 0)
        return *this;
    if (all_.empty())
        all_.assign(first_.data(), size_);
    all_.append(static_cast<const char*>(data), size);
    size_ += size;
    return *this;
}

Hash Hasher::finish() const
{
    return hash_of(all_.empty() ? std::string_view(first_.data(), size_) : all_);
}

Hash hash_of(std::string_view bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

} // namespace pragmatte
