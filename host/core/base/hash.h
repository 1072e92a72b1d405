// A result is known by the hash of what made it.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace pragmatte {

struct Hash {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    auto operator<=>(const Hash&) const = default;
    std::string hex() const;
};

/// Collects values, then hashes them with XXH3. Texts and arrays carry their length, so fields cannot run together.
class Hasher {
public:
    Hasher& add(std::string_view text) { return add(text.size()).add_bytes(text.data(), text.size()); }

    /// Numbers, enums and structs without padding.
    template <class T>
    requires(std::is_floating_point_v<T> || (std::has_unique_object_representations_v<T> &&
                                             !std::is_convertible_v<T, std::string_view>)) Hasher& add(const T& value)
    {
        return add_bytes(&value, sizeof value);
    }

    template <class T>
    Hasher& add_all(std::span<const T> values)
    {
        return add(values.size()).add_bytes(values.data(), values.size_bytes());
    }

    Hash finish() const;

private:
    Hasher& add_bytes(const void* data, std::size_t size)
    {
        if (size == 0 || size_ + size > first_.size())
            return add_beyond_first(data, size);
        std::memcpy(first_.data() + size_, data, size);
        size_ += size;
        return *this;
    }
    Hasher& add_beyond_first(const void* data, std::size_t size);

    /// A frame hashes thousands of small things, which this holds without allocating.
    std::array<char, 512> first_{};
    std::size_t size_ = 0;
    /// All of the bytes, once they are more than `first_` holds.
    std::string all_;
};

Hash hash_of(std::string_view bytes);

} // namespace pragmatte
