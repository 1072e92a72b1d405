#include "host/io/file_sink.h"

#include "host/io/failure.h"

#include <algorithm>
#include <cerrno>
#include <utility>

namespace pragmatte {

FileSink::FileSink(const std::string& path) : file_(std::fopen(path.c_str(), "r+be"))
{
    if (!file_)
        throw_system_error();
}

FileSink::~FileSink()
{
    if (file_)
        std::fclose(file_);
}

void FileSink::write(const void* bytes, std::size_t size)
{
    note(std::fwrite(bytes, 1, size, file_) == size);
    position_ += size;
    size_ = std::max(size_, position_);
}

std::size_t FileSink::read(void* bytes, std::size_t size)
{
    note(std::fflush(file_) == 0);
    const std::size_t count = std::fread(bytes, 1, size, file_);
    seek(position_ + count);
    return count;
}

void FileSink::seek(std::uint64_t position)
{
    note(fseeko(file_, static_cast<off_t>(position), SEEK_SET) == 0);
    position_ = position;
}

void FileSink::check() const
{
    if (failure_ != 0)
        throw_system_error(failure_);
}

void FileSink::close()
{
    note(std::fclose(std::exchange(file_, nullptr)) == 0);
    check();
}

void FileSink::note(bool succeeded)
{
    if (!succeeded && failure_ == 0)
        failure_ = errno != 0 ? errno : EIO;
}

} // namespace pragmatte
