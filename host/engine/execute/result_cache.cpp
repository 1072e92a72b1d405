#include "host/engine/execute/result_cache.h"

#include <algorithm>

namespace pragmatte {
namespace {

/// A proxy and the full size, for each side of a wipe.
constexpr std::size_t versions_kept = 4;

} // namespace

std::optional<CachedResult> ResultCache::find(const Hash& key, const Box& region)
{
    const std::lock_guard lock(mutex_);
    const auto found = by_key_.find(key);
    if (found == by_key_.end() || !found->second->result.raster.box.contains(region))
        return std::nullopt;
    const Entry& entry = *found->second;
    entries_.splice(entries_.end(), entries_, found->second);
    if (entry.role) {
        auto& versions = by_role_[*entry.role];
        std::erase(versions, key);
        versions.push_back(key);
    }
    return entry.result;
}

void ResultCache::store(const Hash& key, const CachedResult& result, const std::optional<Hash>& role,
                        std::optional<double> draft_time)
{
    const std::lock_guard lock(mutex_);
    erase(key);
    by_key_[key] = entries_.insert(entries_.end(), {key, result, role, draft_time});
    if (!role)
        return;
    auto& versions = by_role_[*role];
    versions.push_back(key);
    if (versions.size() > versions_kept)
        erase(Hash(versions.front()));
}

void ResultCache::make_room(const Device& device, std::size_t bytes, std::size_t budget)
{
    const std::lock_guard lock(mutex_);
    while (!entries_.empty() && device.counters().bytes_in_use + bytes > budget)
        erase(Hash(entries_.front().key));
}

void ResultCache::forget(const Hash& key)
{
    const std::lock_guard lock(mutex_);
    erase(key);
}

void ResultCache::forget_draft(const Hash& role, double time)
{
    const std::lock_guard lock(mutex_);
    const auto versions = by_role_.find(role);
    if (versions == by_role_.end())
        return;
    const auto draft =
        std::ranges::find(versions->second, time, [&](const Hash& key) { return by_key_.at(key)->draft_time; });
    if (draft != versions->second.end())
        erase(Hash(*draft));
}

void ResultCache::clear()
{
    const std::lock_guard lock(mutex_);
    by_key_.clear();
    by_role_.clear();
    entries_.clear();
}

void ResultCache::erase(const Hash& key)
{
    const auto found = by_key_.find(key);
    if (found == by_key_.end())
        return;
    if (const auto& role = found->second->role) {
        std::erase(by_role_[*role], key);
        if (by_role_[*role].empty())
            by_role_.erase(*role);
    }
    entries_.erase(found->second);
    by_key_.erase(found);
}

} // namespace pragmatte
