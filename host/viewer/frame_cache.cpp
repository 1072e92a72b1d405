#include "host/viewer/frame_cache.h"

#include <algorithm>
#include <limits>
#include <set>
#include <tuple>

namespace pragmatte {

SharedFrame FrameCache::at_frame(int frame) const
{
    const auto found = keys_.find(frame);
    return found == keys_.end() ? nullptr : with_key(found->second);
}

SharedFrame FrameCache::with_key(const Hash& key) const
{
    const auto found = pictures_.find(key);
    return found == pictures_.end() ? nullptr : found->second.picture;
}

std::int64_t FrameCache::steps_to(const Entry& entry, const Playhead& playhead) const
{
    // Even a frame outside the played range is worth more than a picture of no frame.
    std::int64_t steps = std::numeric_limits<std::int64_t>::max();
    for (const int frame : entry.frames) {
        if (at_frame(frame) == entry.picture)
            steps = std::min(steps, playhead.steps_to(frame) - 1);
    }
    return steps;
}

bool FrameCache::store(int frame, const SharedFrame& picture, const Playhead& playhead)
{
    if (!pictures_.contains(picture->key)) {
        while (bytes_ + picture->bytes() > budget_ && !pictures_.empty()) {
            const auto need = [&](const auto& stored) {
                return std::tuple(-steps_to(stored.second, playhead), stored.second.stored_at);
            };
            const auto victim = std::min_element(pictures_.begin(), pictures_.end(),
                                                 [&](const auto& a, const auto& b) { return need(a) < need(b); });
            // Playback cannot go on without its next frame, however small the budget.
            const std::int64_t steps = playhead.steps_to(frame);
            if (steps > 1 && steps_to(victim->second, playhead) < steps)
                return false;
            bytes_ -= victim->second.picture->bytes();
            std::erase_if(keys_, [&](const auto& key) { return key.second == victim->first; });
            pictures_.erase(victim);
        }
        bytes_ += picture->bytes();
        pictures_[picture->key].picture = picture;
    }
    Entry& entry = pictures_[picture->key];
    entry.stored_at = ++stores_;
    last_bytes_ = picture->bytes();
    if (std::find(entry.frames.begin(), entry.frames.end(), frame) == entry.frames.end())
        entry.frames.push_back(frame);
    keys_[frame] = picture->key;
    return true;
}

int FrameCache::pictures_that_fit() const
{
    return static_cast<int>(std::min<std::size_t>(budget_ / last_bytes_, std::numeric_limits<int>::max()));
}

void FrameCache::forget_frames()
{
    keys_.clear();
}

void FrameCache::clear()
{
    keys_.clear();
    pictures_.clear();
    bytes_ = 0;
}

std::vector<int> FrameCache::frames() const
{
    std::vector<int> frames;
    frames.reserve(keys_.size());
    for (const auto& [frame, key] : keys_) {
        if (!with_key(key)->failure)
            frames.push_back(frame);
    }
    return frames;
}

std::vector<int> FrameCache::former_frames() const
{
    std::set<int> frames;
    for (const auto& [key, entry] : pictures_)
        frames.insert(entry.frames.begin(), entry.frames.end());
    std::erase_if(frames, [&](int frame) { return keys_.contains(frame); });
    return {frames.begin(), frames.end()};
}

} // namespace pragmatte
