// The memory and the launches of one run of a codec on the GPU.
#pragma once

#include "host/core/device/device.h"
#include "host/io/codecs/exr_gpu/kernels/arguments.cuh"

#include <array>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte::exr {

/// The program `NAME.cu` of the folder kernels/.
Program kernel_program(std::string_view name);

/// The blocks that give each of so many things a thread.
inline int blocks_for(int count)
{
    return (count + block_threads - 1) / block_threads;
}

/// What it hands out lasts as long as it does. Pointers are to the device's memory unless they say otherwise.
class Workspace {
public:
    explicit Workspace(Queue& queue) : queue_(queue) {}
    /// Waits for the copies that still use its host memory.
    ~Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    Queue& queue() const { return queue_; }

    /// Its start and its size are multiples of `buffer_alignment`.
    template <class T>
    T* allocate(std::size_t count)
    {
        return reinterpret_cast<T*>(allocate_each(std::array{count * sizeof(T)}).front());
    }
    /// The same for many buffers of bytes, from one allocation.
    std::vector<unsigned char*> allocate_each(std::span<const std::size_t> sizes);
    /// For the queue to copy from.
    std::byte* allocate_host(std::size_t size);

    template <class T>
    T* upload(const std::vector<T>& values)
    {
        T* table = allocate<T>(values.size());
        upload_bytes(std::as_bytes(std::span(values)), table);
        return table;
    }

    /// Waits for all the work so far.
    template <class T>
    T download(const T* value)
    {
        T result;
        std::memcpy(&result, download_bytes(value, sizeof result), sizeof result);
        return result;
    }

    template <class Arguments>
    void launch(std::string_view program, const std::string& entry, std::array<int, 2> blocks,
                const Arguments& arguments, std::size_t shared_bytes = 0)
    {
        launch_bytes(program, {entry, blocks, {block_threads, 1}, shared_bytes}, bytes_of(arguments));
    }

    /// Launches a block for each job, if there are any, and returns the arguments.
    template <class Job>
    Jobs<Job> run(std::string_view program, const std::string& entry, const std::vector<Job>& jobs)
    {
        if (jobs.empty())
            return {};
        const Jobs<Job> arguments{upload(jobs), refused()};
        launch(program, entry, {static_cast<int>(jobs.size()), 1}, arguments);
        return arguments;
    }

    /// Waits for all the work so far, and says whether every job was done.
    bool succeeded() { return download(refused()) == 0; }

private:
    unsigned* refused();
    void upload_bytes(std::span<const std::byte> bytes, void* to);
    const std::byte* download_bytes(const void* from, std::size_t size);
    void launch_bytes(std::string_view program, const Launch& shape, std::span<const std::byte> arguments);

    Queue& queue_;
    std::vector<Memory> memory_;
    unsigned* refused_ = nullptr;
    bool is_copying_ = false;
};

} // namespace pragmatte::exr
