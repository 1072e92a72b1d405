#include "host/engine/cache/result_cache.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pragmatte {
namespace {

/// A proxy and the full size, for each side of a wipe.
constexpr std::size_t versions_kept = 4;

/// The logarithm of a result's value, which halves with each turnover of the cache since it was used. Those that a
/// render is still making go last.
double rank_of(const CachedResult& result, double turnover)
{
    constexpr double halvings_for_each_step = 3;
    constexpr int farthest = 6;
    if (!result.worth)
        return std::numeric_limits<double>::infinity();
    const double bytes = static_cast<double>(result.raster.bytes() + 1);
    return std::log2(std::max(result.worth->total_seconds, 1e-6) / bytes) -
           halvings_for_each_step * std::min(result.worth->distance, farthest) + turnover;
}

/// Writing it and reading it back, at about 1 GB/s each, must take at most half as long as computing it again.
bool is_worth_spilling(const CachedResult& result)
{
    return result.worth && result.raster.buffer &&
           result.worth->own_seconds > 0.02 + 4e-9 * static_cast<double>(result.raster.bytes());
}

} // namespace

std::optional<CachedResult> ResultCache::find(const ResultKey& key, const Box& region)
{
    const std::lock_guard lock(mutex_);
    const Entry* entry = entry_for(key, region);
    return entry ? std::optional(entry->result) : std::nullopt;
}

bool ResultCache::reserve(std::span<const Wanted> results, const Cancellation& cancellation)
{
    const auto is_reserved = [&](const Wanted& result) { return reserved_.contains(result.key); };
    const auto is_stored = [&](const Wanted& result) { return entry_for(result.key, result.region) != nullptr; };
    std::unique_lock lock(mutex_);
    if (std::ranges::none_of(results, is_reserved) && std::ranges::none_of(results, is_stored)) {
        for (const Wanted& result : results)
            reserved_.insert(result.key);
        return true;
    }
    while (std::ranges::any_of(results, is_reserved)) {
        cancellation.check();
        reservation_ended_.wait_for(lock, std::chrono::milliseconds(10));
    }
    return false;
}

void ResultCache::abandon(const ResultKey& key)
{
    const std::lock_guard lock(mutex_);
    reserved_.erase(key);
    reservation_ended_.notify_all();
}

void ResultCache::store(const ResultKey& key, const CachedResult& result, const Retention& retention)
{
    const std::lock_guard lock(mutex_);
    extract(key);
    if (!retention.while_claimed || claims_.contains(key.stage))
        insert(key, {result, retention});
    reserved_.erase(key);
    reservation_ended_.notify_all();
}

void ResultCache::appraise(const ResultKey& key, const Worth& worth)
{
    const std::lock_guard lock(mutex_);
    if (std::optional<Entry> entry = extract(key)) {
        entry->result.worth = worth;
        insert(key, std::move(*entry));
    }
}

void ResultCache::claim(std::span<const Hash> stages)
{
    const std::lock_guard lock(mutex_);
    for (const Hash& stage : stages)
        ++claims_[stage];
}

void ResultCache::drop_claims(std::span<const Hash> stages)
{
    const std::lock_guard lock(mutex_);
    for (const Hash& stage : stages) {
        const auto claims = claims_.find(stage);
        if (--claims->second > 0)
            continue;
        claims_.erase(claims);
        for (auto next = entries_.lower_bound({stage}); next != entries_.end() && next->first.stage == stage;)
            if (const auto& [key, entry] = *next++; entry.retention.while_claimed)
                extract(ResultKey(key));
    }
}

bool ResultCache::is_shared(const Hash& stage) const
{
    const std::lock_guard lock(mutex_);
    const auto claims = claims_.find(stage);
    return claims != claims_.end() && claims->second > 1;
}

void ResultCache::make_room(const Device& device, std::size_t bytes, std::size_t budget)
{
    while (device.counters().bytes_in_use + bytes > budget) {
        std::unique_lock lock(mutex_);
        if (in_memory_.empty())
            return;
        const ResultKey key = in_memory_.begin()->second;
        Entry entry = *extract(key);
        turnover_ +=
            static_cast<double>(entry.result.raster.bytes()) / static_cast<double>(device.counters().bytes_in_use + 1);
        lock.unlock();
        if (!entry.retention.while_claimed && is_worth_spilling(entry.result))
            spill(key, std::move(entry));
    }
}

void ResultCache::forget_draft(const Hash& role)
{
    const std::lock_guard lock(mutex_);
    const auto versions = versions_.find(role);
    if (versions == versions_.end())
        return;
    const auto is_draft = [&](const ResultKey& key) { return entries_.at(key).retention.is_draft; };
    if (const auto draft = std::ranges::find_if(versions->second, is_draft); draft != versions->second.end())
        extract(ResultKey(*draft));
}

void ResultCache::clear()
{
    const std::lock_guard lock(mutex_);
    entries_.clear();
    in_memory_.clear();
    on_disk_.clear();
    versions_.clear();
}

const ResultCache::Entry* ResultCache::entry_for(const ResultKey& key, const Box& region) const
{
    const auto found = entries_.find(key);
    return found != entries_.end() && found->second.result.raster.box.contains(region) ? &found->second : nullptr;
}

std::set<std::pair<double, ResultKey>>& ResultCache::ranking_of(const Entry& entry)
{
    return entry.result.spilled && !entry.result.raster.buffer ? on_disk_ : in_memory_;
}

void ResultCache::insert(const ResultKey& key, Entry entry)
{
    entry.rank = rank_of(entry.result, turnover_);
    ranking_of(entry).emplace(entry.rank, key);
    const std::optional<Hash> role = entry.retention.role;
    entries_.emplace(key, std::move(entry));
    if (!role)
        return;
    std::deque<ResultKey>& versions = versions_[*role];
    versions.push_back(key);
    if (versions.size() > versions_kept)
        extract(ResultKey(versions.front()));
}

std::optional<ResultCache::Entry> ResultCache::extract(const ResultKey& key)
{
    auto node = entries_.extract(key);
    if (!node)
        return std::nullopt;
    Entry& entry = node.mapped();
    ranking_of(entry).erase({entry.rank, key});
    if (const auto& role = entry.retention.role) {
        std::erase(versions_[*role], key);
        if (versions_[*role].empty())
            versions_.erase(*role);
    }
    return std::move(entry);
}

/// A result that was read back from the disk is still there, and is not written again.
void ResultCache::spill(const ResultKey& key, Entry entry)
{
    CachedResult& result = entry.result;
    std::unique_lock lock(mutex_);
    if (!result.spilled) {
        const std::size_t size = result.raster.bytes();
        while (size <= spill_file_.capacity() && !spill_file_.has_room(size) && !on_disk_.empty())
            extract(ResultKey(on_disk_.begin()->second));
        lock.unlock();
        if (spill_file_.has_room(size))
            result.spilled = spill_file_.write({result.raster.buffer->on_host(Access::Read), size});
        lock.lock();
    }
    result.raster.buffer.reset();
    if (result.spilled && !entries_.contains(key))
        insert(key, std::move(entry));
}

} // namespace pragmatte
