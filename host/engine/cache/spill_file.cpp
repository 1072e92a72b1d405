#include "host/engine/cache/spill_file.h"

#include "host/core/device/kernel_cache.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <mutex>

namespace pragmatte {

struct SpillFile::State {
    explicit State(std::size_t most_bytes) : capacity(most_bytes) {}
    ~State()
    {
        if (descriptor >= 0)
            close(descriptor);
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    void open_file()
    {
        const auto folder = cache_folder();
        std::error_code problem;
        if (folder && capacity > 0) {
            std::filesystem::create_directories(*folder, problem);
            descriptor = open(folder->c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
        }
        // Under a limit on the size of files, a write beyond it would end the process with a signal.
        rlimit limit{};
        const bool usable = descriptor >= 0 && getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
        capacity = usable ? std::min<std::size_t>(capacity, std::filesystem::space(*folder, problem).available / 2) : 0;
    }

    std::size_t capacity;
    std::once_flag is_open;
    int descriptor = -1;
    std::atomic<std::size_t> used = 0;
    /// Stretches are never used again: a released one becomes a hole.
    std::atomic<std::size_t> end = 0;
};

namespace {

/// `transfer` is pread or pwrite, each of which may move less than it is asked to.
template <class Transfer, class Byte>
bool transfer_all(Transfer transfer, int descriptor, Byte* bytes, std::size_t size, std::size_t offset)
{
    for (std::size_t done = 0; done < size;) {
        const ssize_t moved = transfer(descriptor, bytes + done, size - done, static_cast<off_t>(offset + done));
        if (moved <= 0)
            return false;
        done += moved;
    }
    return true;
}

class Stretch final : public SpilledBytes {
public:
    Stretch(std::shared_ptr<SpillFile::State> file, std::size_t size)
        : file_(std::move(file)), size_(size), offset_(file_->end.fetch_add(whole_blocks()))
    {
        file_->used += size_;
    }

    /// Where the file system cannot make holes, the space stays counted.
    ~Stretch() override
    {
        if (fallocate(file_->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset_),
                      static_cast<off_t>(whole_blocks())) == 0)
            file_->used -= size_;
    }

    Stretch(const Stretch&) = delete;
    Stretch& operator=(const Stretch&) = delete;

    std::size_t size() const override { return size_; }
    bool read(std::byte* into) const override { return transfer_all(pread, file_->descriptor, into, size_, offset_); }
    bool write(const std::byte* from) const { return transfer_all(pwrite, file_->descriptor, from, size_, offset_); }

private:
    std::size_t whole_blocks() const { return (size_ / 4096 + 1) * 4096; }

    std::shared_ptr<SpillFile::State> file_;
    std::size_t size_;
    std::size_t offset_;
};

} // namespace

SpillFile::SpillFile(std::size_t most_bytes) : state_(std::make_shared<State>(most_bytes)) {}

std::size_t SpillFile::capacity() const
{
    std::call_once(state_->is_open, [this] { state_->open_file(); });
    return state_->capacity;
}

bool SpillFile::has_room(std::size_t bytes) const
{
    return state_->used + bytes <= capacity();
}

std::shared_ptr<const SpilledBytes> SpillFile::write(std::span<const std::byte> bytes) const
{
    auto stretch = std::make_shared<const Stretch>(state_, bytes.size());
    return has_room(0) && stretch->write(bytes.data()) ? std::move(stretch) : nullptr;
}

} // namespace pragmatte
