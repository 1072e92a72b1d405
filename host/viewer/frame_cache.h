// The playback cache. Pictures are stored by what made them, and frame numbers only point at them: so the frames of a
// still share one picture, and after an undo the old pictures are found again.
#pragma once

#include "host/viewer/playback.h"
#include "host/viewer/view_frame.h"

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

namespace pragmatte {

using SharedFrame = std::shared_ptr<const ViewFrame>;

/// For one thread at a time.
class FrameCache {
public:
    explicit FrameCache(std::size_t budget) : budget_(budget) {}

    /// Each is null if there is none.
    SharedFrame at_frame(int frame) const;
    SharedFrame with_key(const Hash& key) const;

    /// Makes room by dropping pictures that no frame points at, oldest first, and then those that are played last.
    /// False, with the picture not stored, if that would take one that is played sooner.
    bool store(int frame, const SharedFrame& picture, const Playhead& playhead);
    /// After a change that may give each frame another picture.
    void forget_frames();
    void clear();

    /// In order: the frames that have a picture and not a failure, and those that once had one which is still stored.
    std::vector<int> frames() const;
    std::vector<int> former_frames() const;
    std::size_t bytes() const { return bytes_; }
    /// Of the size of the last that was stored.
    int pictures_that_fit() const;

private:
    struct Entry {
        SharedFrame picture;
        std::uint64_t stored_at = 0;
        /// Every frame that has pointed at it.
        std::vector<int> frames;
    };

    std::int64_t steps_to(const Entry& entry, const Playhead& playhead) const;

    std::size_t budget_;
    std::size_t bytes_ = 0;
    std::size_t last_bytes_ = 1;
    std::uint64_t stores_ = 0;
    std::map<Hash, Entry> pictures_;
    std::map<int, Hash> keys_;
};

} // namespace pragmatte
