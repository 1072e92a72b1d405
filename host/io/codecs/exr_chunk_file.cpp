#include "host/io/codecs/exr_chunk_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace pragmatte {

ExrChunkGrid::ExrChunkGrid(const ExrStorage& storage, const Box& region)
    : chunk_width_(std::min(storage.chunk_width, storage.box.width())),
      chunk_height_(std::min(storage.chunk_height, storage.box.height()))
{
    const Box& part = storage.box;
    const auto down = [](int length, int step) { return length / step * step; };
    const auto up = [&](int length, int step) { return down(length + step - 1, step); };
    box_ = intersect({part.x + down(region.x - part.x, chunk_width_), part.t - up(part.t - region.y, chunk_height_),
                      part.x + up(region.r - part.x, chunk_width_), part.t - down(part.t - region.t, chunk_height_)},
                     part);
}

Box ExrChunkGrid::operator[](std::size_t index) const
{
    const int left = box_.x + static_cast<int>(index % columns()) * chunk_width_;
    const int top = box_.t - static_cast<int>(index / columns()) * chunk_height_;
    return intersect({left, top - chunk_height_, left + chunk_width_, top}, box_);
}

ExrChunkFile::ExrChunkFile(const std::string& path, const ExrStorage& storage, int part)
    : storage_(storage), pixel_bytes_(storage.pixel_bytes()), part_(part),
      descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC))
{
    exr_context_initializer_t settings{.size = sizeof settings};
    settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
    // The library's C++ side does not mend a damaged table of offsets, and on the CPU it is what reads these.
    if (storage.coding == ExrCoding::Piz || storage.coding == ExrCoding::Dwa)
        settings.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    if (exr_start_read(&context_, path.c_str(), &settings) != EXR_ERR_SUCCESS)
        context_ = nullptr;
}

ExrChunkFile::~ExrChunkFile()
{
    exr_finish(&context_);
    if (descriptor_ >= 0)
        close(descriptor_);
}

std::optional<ExrChunk> ExrChunkFile::find(const Box& box) const
{
    if (!context_)
        return std::nullopt;
    const int column = (box.x - storage_.box.x) / storage_.chunk_width;
    const int row = (storage_.box.t - box.t) / storage_.chunk_height;
    exr_chunk_info_t info{};
    const exr_result_t found =
        storage_.tiled ? exr_read_tile_chunk_info(context_, part_, column, row, 0, 0, &info)
                       : exr_read_scanline_chunk_info(context_, part_, storage_.origin_y - (box.t - 1), &info);
    const ExrChunk chunk{box, info.data_offset, info.packed_size, pixel_bytes_ * box.area()};
    if (found != EXR_ERR_SUCCESS || chunk.packed_size > chunk.raw_size ||
        (storage_.coding == ExrCoding::None && !chunk.is_stored()))
        return std::nullopt;
    return chunk;
}

bool ExrChunkFile::read(std::uint64_t offset, std::span<std::byte> bytes) const
{
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

} // namespace pragmatte
