// Remembers what was made most recently, under the hash of what it was made from. Any thread may use it.
#pragma once

#include "host/core/base/hash.h"

#include <cstddef>
#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace pragmatte {

template <class T>
class LruCache {
public:
    using Handle = std::shared_ptr<const T>;

    /// The weights of the entries add up to at most `capacity`, but the latest always stays.
    explicit LruCache(std::size_t capacity) : capacity_(capacity) {}

    /// Null if it has none.
    Handle find(const Hash& key)
    {
        const std::lock_guard lock(mutex_);
        const auto found = by_key_.find(key);
        if (found == by_key_.end())
            return nullptr;
        entries_.splice(entries_.begin(), entries_, found->second);
        return found->second->value;
    }

    /// Adds or replaces an entry, and returns the value.
    Handle store(const Hash& key, Handle value, std::size_t weight = 1)
    {
        const std::lock_guard lock(mutex_);
        if (const auto old = by_key_.find(key); old != by_key_.end())
            erase(old->second);
        by_key_[key] = entries_.insert(entries_.begin(), {key, value, weight});
        for (weight_ += weight; weight_ > capacity_ && entries_.size() > 1;)
            erase(std::prev(entries_.end()));
        return value;
    }

    /// `make` returns a handle. It runs outside the lock, so two threads that miss at once both call it.
    template <class Make>
    Handle find_or_make(const Hash& key, const Make& make)
    {
        const Handle known = find(key);
        return known ? known : store(key, make());
    }

private:
    struct Entry {
        Hash key;
        Handle value;
        std::size_t weight = 0;
    };
    using Place = typename std::list<Entry>::iterator;

    void erase(Place entry)
    {
        weight_ -= entry->weight;
        by_key_.erase(entry->key);
        entries_.erase(entry);
    }

    std::size_t capacity_;
    std::mutex mutex_;
    /// The most recently used first.
    std::list<Entry> entries_;
    std::map<Hash, Place> by_key_;
    std::size_t weight_ = 0;
};

} // namespace pragmatte
