#include "host/io/codecs/exr_gpu/policy.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/io/codecs/exr_chunk_file.h"

#include <fmt/core.h>

namespace pragmatte::exr {
namespace {

/// The kernels count a chunk's bits, and the bytes of 256 chunks, in 32 bits.
constexpr std::size_t largest_read_chunk = 32 << 20;
constexpr std::size_t largest_written_chunk = 15 << 20;

/// Below these, sixteen cores are quicker, as the benchmark `codecs` shows. A block of the GPU takes longer over a
/// chunk than a core does, so the GPU needs many, and each has a fixed cost. The library's PIZ is slow, and loses
/// earlier.
constexpr std::size_t fewest_bytes = 4'000'000;
constexpr std::size_t fewest_piz_bytes = 1'000'000;
constexpr std::size_t fewest_chunks = 3;
constexpr std::size_t smallest_chunk = 2 << 10;

bool is_chosen(bool is_quicker)
{
    const std::string choice = environment("PRAGMATTE_EXR").value_or("auto");
    if (choice != "auto" && choice != "cpu" && choice != "gpu")
        throw Error(fmt::format("PRAGMATTE_EXR is \"{}\", but must be auto, cpu or gpu", choice));
    return choice == "auto" ? is_quicker : choice == "gpu";
}

} // namespace

bool suits_gpu(const ExrStorage& storage)
{
    if (storage.coding == ExrCoding::Other)
        return false;
    const ExrChunkGrid grid(storage, storage.box);
    const std::size_t chunk_bytes = storage.pixel_bytes() * grid[0].area();
    const std::size_t least = storage.coding == ExrCoding::Piz ? fewest_piz_bytes : fewest_bytes;
    return chunk_bytes <= largest_read_chunk &&
           is_chosen(storage.pixel_bytes() * storage.box.area() >= least && grid.size() >= fewest_chunks &&
                     chunk_bytes >= smallest_chunk);
}

bool suits_gpu(const ExrChunkFormat& format)
{
    return format.zip_level == ZipLevel::Fast && format.chunk_bytes() <= largest_written_chunk &&
           is_chosen(format.row_bytes() * format.box.height() >= fewest_bytes &&
                     format.chunk_bytes() >= smallest_chunk);
}

} // namespace pragmatte::exr
