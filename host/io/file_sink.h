// A file being written that remembers its first failure, because imaging libraries overlook some and swallow others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>

namespace pragmatte {

class FileSink {
public:
    /// Throws Error with the system's reason.
    explicit FileSink(const std::string& path);
    ~FileSink();
    FileSink(const FileSink&) = delete;
    FileSink& operator=(const FileSink&) = delete;

    /// These never throw, so C libraries may call them.
    void write(const void* bytes, std::size_t size);
    std::size_t read(void* bytes, std::size_t size);
    void seek(std::uint64_t position);
    std::uint64_t position() const { return position_; }
    std::uint64_t size() const { return size_; }

    /// Both throw Error with the reason for the first failure.
    void check() const;
    void close();

private:
    void note(bool succeeded);

    std::FILE* file_;
    std::uint64_t position_ = 0;
    std::uint64_t size_ = 0;
    int failure_ = 0;
};

} // namespace pragmatte
