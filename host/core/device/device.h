// What the engine needs of a back end: memory, a compiler and queues. Any thread may call a device.
#pragma once

#include "host/core/base/hash.h"
#include "host/core/device/queue.h"
#include "pragma_parser/definition.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace pragmatte {

enum class DeviceKind { Cpu, Cuda };

/// Source for a device's compiler. The key stands for the source, which is only put together when it must be compiled.
struct Program {
    Hash key;
    FloatMode float_mode = FloatMode::Strict;
    std::function<std::string()> source;
    /// Turns the compiler's log into a message for the author; by default the log is the message.
    std::function<std::string(const std::string& log)> explain;
};

struct DeviceCounters {
    std::int64_t kernels_compiled = 0;
    std::int64_t kernels_launched = 0;
    std::int64_t bytes_uploaded = 0;
    std::int64_t bytes_downloaded = 0;
    std::int64_t bytes_in_use = 0;
    std::int64_t peak_bytes = 0;
};

/// A device's way to write an RGBA8 texture of OpenGL. It is for the thread that has the texture's context.
class TextureLink {
public:
    virtual ~TextureLink() = default;

    /// Fills the texture from finished rows that lie `row_bytes` apart. Throws DeviceError.
    virtual void write(DeviceAddress pixels, std::size_t row_bytes, int width, int height) = 0;
};

/// How many times a part of a file was read, and a strip of one written, by where the codec ran.
struct CodecCounters {
    std::atomic<std::int64_t> decoded_on_gpu = 0;
    std::atomic<std::int64_t> decoded_on_cpu = 0;
    std::atomic<std::int64_t> encoded_on_gpu = 0;
    std::atomic<std::int64_t> encoded_on_cpu = 0;
};

class Device {
public:
    virtual ~Device() = default;

    virtual DeviceKind kind() const = 0;
    /// `cpu`, or `cuda:0 NVIDIA H100 80GB HBM3`.
    virtual std::string name() const = 0;
    virtual std::size_t total_memory() const = 0;
    /// What this process holds of it, and what is free: other programs may have the rest.
    virtual std::size_t available_memory() const { return total_memory(); }
    virtual DeviceCounters counters() const = 0;

    /// The kind of host memory that this device copies fastest. Throws OutOfMemory.
    virtual Memory allocate_host(std::size_t size) = 0;
    /// Hands the memory that waits in pools back to the system.
    virtual void release_idle_memory() {}

    /// The queue for work that belongs to no frame, which all threads share.
    virtual Queue& queue() = 0;
    /// A queue that nobody else gets until the pointer goes. The queue itself lasts as long as the device.
    virtual std::shared_ptr<Queue> lease_queue()
    {
        return {&queue(), [](Queue*) {}};
    }

    /// Null unless the current OpenGL context is on this device. The link must end before the texture changes size.
    virtual std::unique_ptr<TextureLink> link_texture(unsigned /*texture*/) { return nullptr; }

    /// From memory, from the kernel cache, or else from the compiler. Throws Error if it does not compile.
    virtual std::shared_ptr<Module> load(const Program& program) = 0;
    /// Whether `load` would return at once.
    virtual bool is_loaded(const Program& program) const = 0;

    /// Of the work that was done for this device.
    CodecCounters codecs;
};

} // namespace pragmatte
