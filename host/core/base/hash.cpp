#include "host/core/base/hash.h"

#include <fmt/core.h>
#include <xxhash.h>

namespace pragmatte {

std::string Hash::hex() const
{
    return fmt::format("{:016x}{:016x}", high, low);
}

Hasher& Hasher::add_bytes(const void* data, std::size_t size)
{
    bytes_.append(static_cast<const char*>(data), size);
    return *this;
}

Hash Hasher::finish() const
{
    return hash_of(bytes_);
}

Hash hash_of(std::string_view bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return {hash.low64, hash.high64};
}

} // namespace pragmatte
