// Numbered files. The frame's place in a name is written `####` or `%04d`, and `#` or `%d` for no padding.
// A name with neither may have it as other programs write it: `$F4`, `$F` or `@@@@`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

/// A path whose file name may hold a frame number. Only the last mark in the name counts, and none in the folders; `#`
/// before a digit (`take #2`) and `%d` before a letter (`50%done`) are plain text.
class FramePattern {
public:
    explicit FramePattern(std::string path);
    /// The same, except that a file of exactly this name is a still, whatever is in the name.
    static FramePattern for_reading(std::string path);

    const std::string& text() const { return text_; }
    bool is_sequence() const { return mark_size_ > 0; }
    /// A minus sign counts as a digit: frame -2 of `####` is `-002`.
    std::string path(int frame) const;
    /// The frame whose file has this name, which is without its folder.
    std::optional<int> frame_of(std::string_view file_name) const;
    /// Sorted. None for a still, or if the folder cannot be read. The folder is listed again only once it has changed.
    std::vector<int> frames_on_disk() const;

private:
    std::string text_;
    std::size_t name_start_ = 0;
    std::size_t mark_start_ = 0;
    std::size_t mark_size_ = 0;
    int padding_ = 0;
};

struct FolderEntry {
    /// Without the folder. A sequence has its pattern, such as `plate.####.exr`.
    std::string name;
    bool is_folder = false;
    /// Sorted; empty unless it is a sequence.
    std::vector<int> frames;
    /// Of all its files.
    std::uint64_t bytes = 0;
};

/// Folders first, then by name, with two or more numbered images as one entry, and without hidden files. Throws Error.
std::vector<FolderEntry> list_folder(const std::string& folder);

struct Sequence {
    /// What a Read's `file` should be.
    std::string pattern;
    /// Sorted; empty if the file stands alone.
    std::vector<int> frames;
};

/// The sequence on disk that a file belongs to, or that a pattern names.
Sequence find_sequence(const std::string& path);

} // namespace pragmatte
