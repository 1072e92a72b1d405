// Small pictures of files, made in the background.
#pragma once

#include "host/viewer/bitmap.h"
#include "ui/model/mailbox.h"
#include "ui/model/worker.h"

#include <cstdint>
#include <map>
#include <memory>
#include <string>

namespace pragmatte {

/// For the UI thread. It must last as long as the mailbox is delivered.
class Thumbnails {
public:
    Thumbnails(Mailbox& mailbox, int size) : mailbox_(mailbox), size_(size) {}

    /// Null until it is made, and for a file that cannot be read. Ask on every frame that would show it: one is made at
    /// a time, so what has scrolled away costs nothing.
    std::shared_ptr<const Bitmap> find(const std::string& path);
    void clear() { entries_.clear(); }

private:
    struct Entry {
        std::shared_ptr<const Bitmap> thumbnail;
        std::uint64_t last_use = 0;
    };

    void keep(const std::string& path, std::shared_ptr<const Bitmap> thumbnail);

    Mailbox& mailbox_;
    int size_;
    std::map<std::string, Entry> entries_;
    std::uint64_t uses_ = 0;
    bool working_ = false;
    Worker worker_;
};

} // namespace pragmatte
