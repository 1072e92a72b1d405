// Results on disk: one sparse file without a name in the cache folder, so that nothing is left however the process
// ends. It is only ever a short cut: a full or read-only disk costs the time to compute a result again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace pragmatte {

/// A stretch of the file, which goes back to the disk with its last owner.
class SpilledBytes {
public:
    virtual ~SpilledBytes() = default;

    virtual std::size_t size() const = 0;
    /// False if the disk fails.
    virtual bool read(std::byte* into) const = 0;
};

/// Any thread may use it. The file is made when it is first asked for room.
class SpillFile {
public:
    /// It also keeps to half of the space that is free on the disk.
    explicit SpillFile(std::size_t most_bytes);

    std::size_t capacity() const;
    bool has_room(std::size_t bytes) const;
    /// Null if there is no room, or the disk fails.
    std::shared_ptr<const SpilledBytes> write(std::span<const std::byte> bytes) const;

    struct State;

private:
    std::shared_ptr<State> state_;
};

} // namespace pragmatte
