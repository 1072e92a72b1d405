// Results in device memory, known by the hash of what made them. Any thread may use it.
//
// When memory runs short, what goes first is what saves the least time for each of its bytes. A result counts for more
// the nearer it lay to the end of its graph, as it then shields all that comes before it from a change, and for less as
// it goes unused. Unlike dropping the oldest, that keeps the useful part of every frame of a loop which does not fit.
#pragma once

#include "host/core/base/hash.h"
#include "host/core/device/raster.h"
#include "host/engine/cache/spill_file.h"

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

namespace pragmatte {

struct ResultKey {
    Hash stage;
    /// Of the kernel that the stage ends.
    FloatMode float_mode = FloatMode::Fast;

    auto operator<=>(const ResultKey&) const = default;
};

struct Worth {
    /// What its own step took, and that with the costliest chain of steps before it.
    double own_seconds = 0;
    double total_seconds = 0;
    /// The fewest steps between it and a target of the render.
    int distance = 0;
};

struct CachedResult {
    /// Without a buffer if it is spilled.
    Raster raster;
    /// Reached when the pixels are there.
    EventHandle ready;
    /// Unknown while the render that makes it is under way.
    std::optional<Worth> worth;
    std::shared_ptr<const SpilledBytes> spilled;
};

/// How long a result stays, memory allowing.
struct Retention {
    /// Results with the same role are versions of one thing at one time, and only the latest few stay. Otherwise edits
    /// would fill the budget with results that never come back, and pay for fresh memory each time.
    std::optional<Hash> role;
    /// The next draft in its role takes its place.
    bool is_draft = false;
    /// It goes with the last claim on its stage.
    bool while_claimed = false;
};

class ResultCache {
public:
    /// Costly results that must leave memory go to a file of at most `disk_bytes`.
    explicit ResultCache(std::size_t disk_bytes) : spill_file_(disk_bytes) {}

    /// A result serves any region inside it.
    std::optional<CachedResult> find(const ResultKey& key, const Box& region);

    struct Wanted {
        ResultKey key;
        Box region;
    };
    /// Makes the caller the one who computes these, until it stores or abandons each. If another has any of them, or
    /// has stored it meanwhile, it takes none, waits for those, and returns false. Throws Cancelled.
    bool reserve(std::span<const Wanted> results, const Cancellation& cancellation);
    void abandon(const ResultKey& key);
    void store(const ResultKey& key, const CachedResult& result, const Retention& retention);
    void appraise(const ResultKey& key, const Worth& worth);

    /// Frames that are in flight, or next in line, claim their stages. One that has several claims is shared.
    void claim(std::span<const Hash> stages);
    void drop_claims(std::span<const Hash> stages);
    bool is_shared(const Hash& stage) const;

    /// Evicts until the device has room for more within the budget, or nothing is left.
    void make_room(const Device& device, std::size_t bytes, std::size_t budget);
    void forget_draft(const Hash& role);
    /// Of memory and disk.
    void clear();

private:
    struct Entry {
        CachedResult result;
        Retention retention;
        double rank = 0;
    };

    const Entry* entry_for(const ResultKey& key, const Box& region) const;
    std::set<std::pair<double, ResultKey>>& ranking_of(const Entry& entry);
    void insert(const ResultKey& key, Entry entry);
    std::optional<Entry> extract(const ResultKey& key);
    void spill(const ResultKey& key, Entry entry);

    mutable std::mutex mutex_;
    std::condition_variable reservation_ended_;
    SpillFile spill_file_;
    std::map<ResultKey, Entry> entries_;
    /// The next to go first.
    std::set<std::pair<double, ResultKey>> in_memory_;
    std::set<std::pair<double, ResultKey>> on_disk_;
    /// The latest last.
    std::map<Hash, std::deque<ResultKey>> versions_;
    std::set<ResultKey> reserved_;
    std::map<Hash, int> claims_;
    /// The cache's clock: how many budgets' worth of memory it has evicted.
    double turnover_ = 0;
};

} // namespace pragmatte
