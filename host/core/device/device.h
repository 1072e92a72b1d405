// What the engine needs of a back end: memory, a compiler and a queue of launches. Any thread may call a device.
#pragma once

#include "host/core/base/cancellation.h"
#include "host/core/base/hash.h"
#include "pragma_parser/definition.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

namespace pragmatte {

enum class DeviceKind { Cpu, Cuda };

using DeviceAddress = std::uint64_t;

/// A block that returns to its pool with its last owner. The device must outlive it.
using Memory = std::shared_ptr<std::byte>;

/// Source for a device's compiler. The key stands for the source, which is only put together when it must be compiled.
struct Program {
    Hash key;
    FloatMode float_mode = FloatMode::Strict;
    std::function<std::string()> source;
    /// Turns the compiler's log into a message for the author; by default the log is the message.
    std::function<std::string(const std::string& log)> explain;
};

/// A compiled program.
class Module {
public:
    virtual ~Module() = default;
};

/// On CUDA an entry is `extern "C" __global__ void name(const Arguments)`. On the CPU it is
/// `extern "C" void name(const Arguments*, int block_x, int block_y)`, called once for each block, in parallel.
struct Launch {
    std::string entry;
    std::array<int, 2> blocks{1, 1};
    std::array<int, 2> threads{1, 1};
    std::size_t shared_bytes = 0;
    /// If set, the CPU gives up between blocks, and throws Cancelled.
    const Cancellation* cancellation = nullptr;
};

struct DeviceCounters {
    std::int64_t kernels_compiled = 0;
    std::int64_t kernels_launched = 0;
    std::int64_t bytes_uploaded = 0;
    std::int64_t bytes_downloaded = 0;
    std::int64_t bytes_in_use = 0;
    std::int64_t peak_bytes = 0;
};

class Device {
public:
    virtual ~Device() = default;

    virtual DeviceKind kind() const = 0;
    /// `cpu`, or `cuda:0 NVIDIA H100 80GB HBM3`.
    virtual std::string name() const = 0;
    virtual std::size_t total_memory() const = 0;
    virtual DeviceCounters counters() const = 0;

    /// Both throw OutOfMemory. Host memory is the kind that this device copies fastest.
    virtual Memory allocate(std::size_t size) = 0;
    virtual Memory allocate_host(std::size_t size) = 0;
    /// Both come after the launches made so far, and return when the copy is complete.
    virtual void upload(const std::byte* host, std::byte* device, std::size_t size) = 0;
    virtual void download(const std::byte* device, std::byte* host, std::size_t size) = 0;
    /// Both are queued in order with the launches.
    virtual void copy(DeviceAddress from, DeviceAddress to, std::size_t size) = 0;
    virtual void fill_with_zeros(DeviceAddress address, std::size_t size) = 0;

    /// From memory, from the kernel cache, or else from the compiler. Throws Error if it does not compile.
    virtual std::shared_ptr<Module> load(const Program& program) = 0;
    /// Whether `load` would return at once.
    virtual bool is_loaded(const Program& program) const = 0;
    /// Launches run in order, and may return before they finish.
    virtual void launch(Module& module, const Launch& shape, std::span<const std::byte> arguments) = 0;
    virtual void synchronize() = 0;
    /// The seconds that the device spends on what `work` launches.
    virtual double time(const std::function<void()>& work) = 0;
};

/// The bytes of an argument struct.
template <class Arguments>
std::span<const std::byte> bytes_of(const Arguments& arguments)
{
    return std::as_bytes(std::span(&arguments, 1));
}

} // namespace pragmatte
