// The damage tests call this, and it has the entry that libFuzzer wants.
#include "tests/codecs/fuzz_target.h"

#include "host/core/base/error.h"
#include "host/core/device/raster.h"
#include "host/io/image_file.h"
#include "tests/codecs/fibre_device.h"
#include "tests/support/files.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace pragmatte::test {
namespace {

/// Larger pictures only take longer.
constexpr int most_pixels = 1 << 16;

Verdict read_part(Device& gpu, const ImageFile& file, int part)
{
    PixelRequest request;
    int component = 0;
    for (const FileChannel& channel : file.header.channels)
        if (channel.part == part && component < 4)
            request.channels[component++] = channel.index;
    const ReadJob job{part, 1, {&request, 1}};

    const Raster by_gpu = Raster::allocate(gpu.queue(), file.header.parts[part]);
    request.block = block_on_device(by_gpu, Access::Overwrite);
    const GpuDecoder* decoder = file.gpu_decoder(part);
    const bool is_decoded = decoder && file.read_on_gpu(gpu.queue(), job);

    const Raster by_cpu = Raster::allocate(gpu.queue(), by_gpu.box);
    request.block = block_on_host(by_cpu, Access::Overwrite);
    try {
        file.read(job);
    } catch (const Error& problem) {
        if (is_decoded)
            throw std::logic_error(std::string("only the CPU noticed: ") + problem.what());
    }
    if (is_decoded && decoder->is_exact &&
        std::memcmp(by_gpu.buffer->on_host(Access::Read), request.block.pixels, by_cpu.bytes()) != 0)
        throw std::logic_error("the GPU and the CPU read different pixels");
    return is_decoded ? Verdict::Decoded : Verdict::Refused;
}

} // namespace

Verdict read_on_both_paths(Device& gpu, std::string_view bytes)
{
    const ScratchFolder folder;
    std::shared_ptr<const ImageFile> file;
    try {
        if (bytes.starts_with("\x76\x2f\x31\x01"))
            file = open_image(folder.write("any.exr", bytes));
    } catch (const Error&) {
        return Verdict::Unopened;
    }
    Verdict verdict = file ? Verdict::Decoded : Verdict::Unopened;
    for (int part = 0; file && part < std::ssize(file->header.parts); ++part)
        if (const Box& box = file->header.parts[part]; !box.empty() && box.area() <= most_pixels)
            verdict = std::min(verdict, read_part(gpu, *file, part));
    return verdict;
}

} // namespace pragmatte::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    using namespace pragmatte::test;
    read_on_both_paths(fibre_device(), {reinterpret_cast<const char*>(data), size});
    return 0;
}
