#include "ui/model/folder_watch.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <utility>

namespace pragmatte {

namespace fs = std::filesystem;

FolderWatch::FolderWatch(std::function<void()> changed)
    : changed_(std::move(changed)), notices_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      pokes_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    if (pokes_ >= 0)
        thread_ = std::thread([this] { run(); });
}

FolderWatch::~FolderWatch()
{
    if (thread_.joinable()) {
        closing_ = true;
        poke();
        thread_.join();
    }
    close(notices_);
    close(pokes_);
}

void FolderWatch::add(const std::string& folder) const
{
    constexpr auto appearing = IN_CREATE | IN_MOVED_TO | IN_ONLYDIR | IN_MASK_ADD;
    if (inotify_add_watch(notices_, folder.c_str(), appearing | IN_CLOSE_WRITE | IN_MOVED_FROM | IN_DELETE) >= 0)
        return;
    for (fs::path path = folder; path.has_relative_path();) {
        path = path.parent_path();
        if (inotify_add_watch(notices_, path.c_str(), appearing) >= 0)
            return;
    }
}

void FolderWatch::add_with_subfolders(const std::string& folder) const
{
    add(folder);
    std::error_code error;
    fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
    for (std::error_code ignored; !error && entry != fs::end(entry); entry.increment(error)) {
        if (entry->path().filename().string().starts_with('.'))
            entry.disable_recursion_pending();
        else if (entry->is_directory(ignored))
            add(entry->path());
    }
}

void FolderWatch::poke() const
{
    eventfd_write(pokes_, 1);
}

void FolderWatch::run() const
{
    // Text editors save in several steps, which should be seen as one.
    constexpr int quiet_milliseconds = 60;
    std::array<pollfd, 2> sources{{{notices_, POLLIN, 0}, {pokes_, POLLIN, 0}}};
    std::array<char, 4096> notices{};
    bool pending = false;
    while (true) {
        const int ready = poll(sources.data(), sources.size(), pending ? quiet_milliseconds : -1);
        if (closing_)
            return;
        if (ready == 0 && std::exchange(pending, false))
            changed_();
        for (const pollfd& source : sources)
            while (read(source.fd, notices.data(), notices.size()) > 0)
                pending = true;
    }
}

} // namespace pragmatte
