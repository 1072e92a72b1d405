#include "ui/model/thumbnails.h"

#include "host/io/thumbnail.h"

#include <algorithm>
#include <utility>

namespace pragmatte {
namespace {

constexpr std::size_t entry_limit = 1000;

Bitmap to_bitmap(const Thumbnail& thumbnail)
{
    Bitmap bitmap{{0, 0, thumbnail.width, thumbnail.height}};
    const std::ptrdiff_t row_bytes = 4 * thumbnail.width;
    for (auto end = thumbnail.rgba.end(); end != thumbnail.rgba.begin(); end -= row_bytes)
        bitmap.bytes.insert(bitmap.bytes.end(), end - row_bytes, end);
    return bitmap;
}

} // namespace

std::shared_ptr<const Bitmap> Thumbnails::find(const std::string& path)
{
    if (const auto found = entries_.find(path); found != entries_.end()) {
        found->second.last_use = ++uses_;
        return found->second.thumbnail;
    }
    if (std::exchange(working_, true))
        return nullptr;
    worker_.follow([this, path](const Cancellation& cancellation) {
        std::shared_ptr<const Bitmap> made;
        try {
            made = std::make_shared<const Bitmap>(to_bitmap(make_thumbnail(path, size_, cancellation)));
        } catch (const std::exception&) {
            // The node that reads the file says what is wrong with it.
        }
        mailbox_.post([this, path, made] { keep(path, made); });
    });
    return nullptr;
}

void Thumbnails::keep(const std::string& path, std::shared_ptr<const Bitmap> thumbnail)
{
    working_ = false;
    if (entries_.size() >= entry_limit)
        entries_.erase(std::min_element(entries_.begin(), entries_.end(), [](const auto& a, const auto& b) {
            return a.second.last_use < b.second.last_use;
        }));
    entries_[path] = {std::move(thumbnail), ++uses_};
}

} // namespace pragmatte
