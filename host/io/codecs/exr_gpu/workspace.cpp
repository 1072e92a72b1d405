#include "host/io/codecs/exr_gpu/workspace.h"

#include "host/core/base/error.h"
#include "host/core/device/kernel_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte::exr {

Program kernel_program(std::string_view name)
{
    return program_from_file(fmt::format("host/io/codecs/exr_gpu/kernels/{}.cu", name), FloatMode::Strict);
}

Workspace::~Workspace()
{
    try {
        if (is_copying_)
            queue_.synchronize();
    } catch (const DeviceError&) {
        // Whoever waits next is told of it too.
    }
}

std::vector<unsigned char*> Workspace::allocate_each(std::span<const std::size_t> sizes)
{
    const auto padded = [](std::size_t size) {
        return (size + buffer_alignment - 1) / buffer_alignment * buffer_alignment;
    };
    std::size_t total = 0;
    for (const std::size_t size : sizes)
        total += padded(size);
    const Memory& block = memory_.emplace_back(queue_.allocate(std::max<std::size_t>(total, buffer_alignment)));
    auto* next = reinterpret_cast<unsigned char*>(block.get());
    std::vector<unsigned char*> buffers;
    buffers.reserve(sizes.size());
    for (const std::size_t size : sizes) {
        buffers.push_back(next);
        next += padded(size);
    }
    return buffers;
}

std::byte* Workspace::allocate_host(std::size_t size)
{
    is_copying_ = true;
    return memory_.emplace_back(queue_.device().allocate_host(size)).get();
}

unsigned* Workspace::refused()
{
    if (!refused_) {
        refused_ = allocate<unsigned>(1);
        queue_.fill_with_zeros(reinterpret_cast<DeviceAddress>(refused_), sizeof *refused_);
    }
    return refused_;
}

void Workspace::upload_bytes(std::span<const std::byte> bytes, void* to)
{
    std::byte* host = allocate_host(bytes.size());
    std::ranges::copy(bytes, host);
    queue_.upload(host, reinterpret_cast<DeviceAddress>(to), bytes.size());
}

const std::byte* Workspace::download_bytes(const void* from, std::size_t size)
{
    std::byte* host = allocate_host(size);
    queue_.download(reinterpret_cast<DeviceAddress>(from), host, size);
    queue_.synchronize();
    is_copying_ = false;
    return host;
}

void Workspace::launch_bytes(std::string_view program, const Launch& shape, std::span<const std::byte> arguments)
{
    queue_.launch(*queue_.device().load(kernel_program(program)), shape, arguments);
}

} // namespace pragmatte::exr
