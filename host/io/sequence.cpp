#include "host/io/sequence.h"

#include "host/core/base/error.h"
#include "host/core/base/frame_range.h"
#include "host/core/base/lru_cache.h"
#include "host/io/image_file.h"
#include "pragma_parser/characters.h"

#include <fmt/core.h>

#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <filesystem>
#include <map>
#include <tuple>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

bool is_alphanumeric(char letter)
{
    return is_digit(letter) || (to_lower(letter) >= 'a' && to_lower(letter) <= 'z');
}

struct Mark {
    std::size_t size = 0;
    int padding = 0;
};

/// The mark at the start of `text`, if there is one.
Mark mark_at(std::string_view text)
{
    const auto at = [&](std::size_t index) { return index < text.size() ? text[index] : '\0'; };
    std::size_t size = 0;
    while (at(size) == '#')
        ++size;
    if (size > 0)
        return is_digit(at(size)) ? Mark{} : Mark{size, static_cast<int>(size)};
    if (at(0) != '%')
        return {};
    int padding = 0;
    for (size = 1; is_digit(at(size)) && size < 3; ++size)
        padding = padding * 10 + (at(size) - '0');
    return at(size) == 'd' && !is_alphanumeric(at(size + 1)) ? Mark{size + 1, padding} : Mark{};
}

/// The mark of Houdini or RV at `start`, if there is one. `$FILE`, `icon@2x` and `me@.png` have none.
Mark foreign_mark_at(std::string_view text, std::size_t start)
{
    const auto at = [&](std::size_t index) { return start + index < text.size() ? text[start + index] : '\0'; };
    const char before = start > 0 ? text[start - 1] : '\0';
    Mark mark;
    if (at(0) == '$' && at(1) == 'F') {
        mark = is_digit(at(2)) ? Mark{3, at(2) - '0'} : Mark{2, 0};
    } else if (before != '@' && (at(1) == '@' || !is_alphanumeric(before))) {
        while (at(mark.size) == '@')
            mark = {mark.size + 1, mark.padding + 1};
    }
    return is_alphanumeric(at(mark.size)) ? Mark{} : mark;
}

/// A name such as `plate.0012.exr`, around the number that ends its stem.
struct NumberedName {
    std::string before;
    std::string number;
    std::string after;
};

std::optional<NumberedName> split_number(const std::string& name)
{
    const std::size_t end = name.rfind('.');
    if (!is_image_path(name) || is_movie_path(name))
        return std::nullopt;
    std::size_t start = end;
    while (start > 0 && is_digit(name[start - 1]))
        --start;
    if (start == end)
        return std::nullopt;
    // `plate.-002` is negative, and `plate-002` is not.
    if (start > 0 && name[start - 1] == '-' && (start == 1 || !is_alphanumeric(name[start - 2])))
        --start;
    return NumberedName{name.substr(0, start), name.substr(start, end - start), name.substr(end)};
}

using FileSizes = std::map<std::string, std::uint64_t>;

/// Files whose names differ only in their number. Each padding among them is a sequence of its own.
void add_sequences(const std::vector<NumberedName>& family, FileSizes& files, std::vector<FolderEntry>& entries)
{
    std::vector<std::size_t> paddings;
    std::size_t shortest = family.front().number.size();
    for (const NumberedName& name : family) {
        shortest = std::min(shortest, name.number.size());
        if (name.number.size() > 1 && (name.number.starts_with('0') || name.number.starts_with("-0")))
            paddings.push_back(name.number.size());
    }
    std::sort(paddings.rbegin(), paddings.rend());
    paddings.erase(std::unique(paddings.begin(), paddings.end()), paddings.end());
    const bool same_length = std::all_of(family.begin(), family.end(),
                                         [&](const NumberedName& name) { return name.number.size() == shortest; });
    paddings.push_back(same_length ? shortest : 1);

    for (const std::size_t padding : paddings) {
        FolderEntry entry{family.front().before + std::string(padding, '#') + family.front().after};
        const FramePattern pattern(entry.name);
        for (const NumberedName& name : family) {
            const auto file = files.find(name.before + name.number + name.after);
            if (const auto frame = file == files.end() ? std::nullopt : pattern.frame_of(file->first)) {
                entry.frames.push_back(*frame);
                entry.bytes += file->second;
            }
        }
        if (entry.frames.size() < 2)
            continue;
        std::sort(entry.frames.begin(), entry.frames.end());
        for (const int frame : entry.frames)
            files.erase(pattern.path(frame));
        entries.push_back(std::move(entry));
    }
}

bool comes_before(const FolderEntry& a, const FolderEntry& b)
{
    if (a.is_folder != b.is_folder)
        return a.is_folder;
    return std::lexicographical_compare(a.name.begin(), a.name.end(), b.name.begin(), b.name.end(), [](char x, char y) {
        return static_cast<unsigned char>(to_lower(x)) < static_cast<unsigned char>(to_lower(y));
    });
}

std::string folder_or_here(const std::string& folder)
{
    return folder.empty() ? "." : folder;
}

/// A second change within the same tick of the file system's clock would leave a folder's time as it is.
bool has_settled(const timespec& changed)
{
    using namespace std::chrono;
    const auto age = system_clock::now().time_since_epoch() - seconds(changed.tv_sec) - nanoseconds(changed.tv_nsec);
    return abs(age) > (changed.tv_nsec == 0 ? 2s : 20ms);
}

} // namespace

FramePattern::FramePattern(std::string path) : text_(std::move(path)), name_start_(text_.rfind('/') + 1)
{
    for (std::size_t index = name_start_; index < text_.size();) {
        const Mark mark = mark_at(std::string_view(text_).substr(index));
        if (mark.size > 0)
            std::tie(mark_start_, mark_size_, padding_) = std::tuple(index, mark.size, mark.padding);
        index += std::max<std::size_t>(mark.size, 1);
    }
    for (std::size_t index = text_.size(); !is_sequence() && index-- > name_start_;)
        if (const Mark mark = foreign_mark_at(text_, index); mark.size > 0)
            std::tie(mark_start_, mark_size_, padding_) = std::tuple(index, mark.size, mark.padding);
}

FramePattern FramePattern::for_reading(std::string path)
{
    FramePattern pattern(std::move(path));
    if (std::error_code ignored; pattern.is_sequence() && fs::exists(pattern.text_, ignored))
        pattern.mark_size_ = 0;
    return pattern;
}

std::string FramePattern::path(int frame) const
{
    if (!is_sequence())
        return text_;
    return std::string(text_).replace(mark_start_, mark_size_, fmt::format("{:0{}}", frame, std::max(padding_, 1)));
}

std::optional<int> FramePattern::frame_of(std::string_view file_name) const
{
    const std::size_t start = mark_start_ - name_start_;
    if (!is_sequence() || file_name.size() <= start)
        return std::nullopt;
    int frame = 0;
    std::from_chars(file_name.data() + start, file_name.data() + file_name.size(), frame);
    if (frame < -frame_limit || frame > frame_limit || path(frame).substr(name_start_) != file_name)
        return std::nullopt;
    return frame;
}

std::vector<int> FramePattern::frames_on_disk() const
{
    constexpr std::size_t most_frames = 1 << 22;
    constexpr std::size_t least_weight = 1 << 10;
    static LruCache<std::vector<int>> listings(most_frames);
    const std::string folder = folder_or_here(text_.substr(0, name_start_));
    struct stat status {};
    if (!is_sequence() || stat(folder.c_str(), &status) != 0)
        return {};
    const Hash key =
        Hasher().add(text_).add(status.st_dev).add(status.st_ino).add(status.st_mtim).add(status.st_ctim).finish();
    if (const auto known = listings.find(key))
        return *known;

    bool will_last = has_settled(status.st_mtim);
    std::vector<int> frames;
    std::error_code problem;
    for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end; entry.increment(problem)) {
        const auto frame = frame_of(entry->path().filename().native());
        if (std::error_code ignored; frame && entry->is_regular_file(ignored))
            frames.push_back(*frame);
        else if (frame) // A link's file may appear in another folder.
            will_last = false;
    }
    std::sort(frames.begin(), frames.end());
    if (will_last && !problem)
        listings.store(key, std::make_shared<const std::vector<int>>(frames), least_weight + frames.size());
    return frames;
}

std::vector<FolderEntry> list_folder(const std::string& folder)
{
    std::vector<FolderEntry> entries;
    FileSizes files;
    std::map<std::pair<std::string, std::string>, std::vector<NumberedName>> families;
    std::error_code problem;
    for (fs::directory_iterator entry(folder_or_here(folder), problem), end; !problem && entry != end;
         entry.increment(problem)) {
        const std::string name = entry->path().filename();
        std::error_code unreadable;
        if (name.starts_with('.'))
            continue;
        if (entry->is_directory(unreadable)) {
            entries.push_back({name, true});
            continue;
        }
        const std::uint64_t bytes = entry->file_size(unreadable);
        files[name] = unreadable ? 0 : bytes;
        if (const auto numbered = split_number(name))
            families[{numbered->before, numbered->after}].push_back(*numbered);
    }
    if (problem)
        throw Error(fmt::format("cannot list \"{}\": {}", folder, problem.message()));

    for (const auto& [parts, family] : families)
        add_sequences(family, files, entries);
    for (const auto& [name, bytes] : files)
        entries.push_back({name, false, {}, bytes});
    std::stable_sort(entries.begin(), entries.end(), comes_before);
    return entries;
}

Sequence find_sequence(const std::string& path)
{
    if (const FramePattern pattern = FramePattern::for_reading(path); pattern.is_sequence())
        return {path, pattern.frames_on_disk()};
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    const std::string name = path.substr(folder.size());
    if (std::error_code ignored; !split_number(name) || !fs::exists(path, ignored))
        return {path, {}};
    for (FolderEntry& entry : list_folder(folder)) {
        const auto frame = FramePattern(entry.name).frame_of(name);
        if (frame && std::binary_search(entry.frames.begin(), entry.frames.end(), *frame))
            return {folder + entry.name, std::move(entry.frames)};
    }
    return {path, {}};
}

} // namespace pragmatte
