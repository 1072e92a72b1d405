// Results in device memory, known by the hash of what made them. Any thread may use it.
#pragma once

#include "host/core/base/hash.h"
#include "host/core/device/raster.h"

#include <deque>
#include <list>
#include <map>
#include <mutex>
#include <optional>

namespace pragmatte {

struct CachedResult {
    Raster raster;
    /// Reached when the pixels are there.
    EventHandle ready;
};

class ResultCache {
public:
    /// A result serves any region inside it.
    std::optional<CachedResult> find(const Hash& key, const Box& region);

    /// Results with the same `role` are versions of one thing, and only the latest few stay. Otherwise edits would
    /// fill the budget with results that never come back, and pay for fresh memory each time.
    void store(const Hash& key, const CachedResult& result, const std::optional<Hash>& role,
               std::optional<double> draft_time = std::nullopt);

    /// Drops the results used longest ago, until the device has room for more within the budget or none are left.
    void make_room(const Device& device, std::size_t bytes, std::size_t budget);
    void forget(const Hash& key);
    /// Drops the version that was stored with this `draft_time`.
    void forget_draft(const Hash& role, double time);
    void clear();

private:
    struct Entry {
        Hash key;
        CachedResult result;
        std::optional<Hash> role;
        std::optional<double> draft_time;
    };

    void erase(const Hash& key);

    std::mutex mutex_;
    /// The most recently used last.
    std::list<Entry> entries_;
    std::map<Hash, std::list<Entry>::iterator> by_key_;
    std::map<Hash, std::deque<Hash>> by_role_;
};

} // namespace pragmatte
