#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "host/io/codecs/exr.h"
#include "host/io/codecs/exr_zip.h"
#include "host/io/failure.h"
#include "host/io/rows.h"

#include <IexBaseExc.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <openexr.h>

#include <algorithm>
#include <atomic>
#include <set>

namespace pragmatte {
namespace {

/// Rows that the library decodes at once: a multiple of every compression's chunk.
constexpr int band_height = 256;

/// Hands out rows in which the channels follow one another, as in a chunk. The top row comes first.
void store_planar(const std::byte* bytes, const Box& box, const ExrStorage& storage, const ReadJob& job)
{
    std::vector<ChannelRow> rows(storage.channels.size());
    for (int y = box.t - 1; y >= box.y; --y) {
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const PixelType type = storage.channels[index].type;
            rows[index] = {bytes, type, static_cast<std::ptrdiff_t>(size_of(type))};
            bytes += size_of(type) * box.width();
        }
        store_row(job.requests, box.x, y, box.width(), rows);
    }
}

/// Raw chunks through OpenEXRCore, from any number of threads.
class ChunkReader {
public:
    ChunkReader(const std::string& path, const ExrStorage& storage, const ReadJob& job) : storage_(storage), job_(job)
    {
        exr_context_initializer_t settings{.size = sizeof settings};
        settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
        if (exr_start_read(&context_, path.c_str(), &settings) != EXR_ERR_SUCCESS)
            context_ = nullptr;
        for (const StoredChannel& channel : storage.channels)
            pixel_bytes_ += size_of(channel.type);
    }
    ~ChunkReader() { exr_finish(&context_); }
    ChunkReader(const ChunkReader&) = delete;
    ChunkReader& operator=(const ChunkReader&) = delete;

    /// False if anything is amiss. The library is more lenient, and better at saying what.
    bool read_all() const
    {
        const Box wanted = requested_box(job_.requests);
        const int first_column = (wanted.x - storage_.box.x) / storage_.chunk_width;
        const int columns = (wanted.r - 1 - storage_.box.x) / storage_.chunk_width - first_column + 1;
        const int first_row = (storage_.box.t - wanted.t) / storage_.chunk_height;
        const int rows = (storage_.box.t - 1 - wanted.y) / storage_.chunk_height - first_row + 1;
        std::atomic<bool> good = context_ != nullptr;
        parallel_for(std::size_t{1} * columns * rows, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end && good; ++index) {
                job_.cancellation.check();
                if (!read(first_column + static_cast<int>(index % columns),
                          first_row + static_cast<int>(index / columns)))
                    good = false;
            }
        });
        return good;
    }

private:
    bool read(int column, int row) const
    {
        const int left = storage_.box.x + column * storage_.chunk_width;
        const int top = storage_.box.t - row * storage_.chunk_height;
        const Box box = intersect({left, top - storage_.chunk_height, left + storage_.chunk_width, top}, storage_.box);
        const std::size_t size = pixel_bytes_ * box.area();
        exr_chunk_info_t chunk{};
        const exr_result_t found =
            storage_.tiled ? exr_read_tile_chunk_info(context_, job_.part, column, row, 0, 0, &chunk)
                           : exr_read_scanline_chunk_info(context_, job_.part, storage_.origin_y - (top - 1), &chunk);
        if (found != EXR_ERR_SUCCESS || chunk.packed_size > size)
            return false;

        thread_local std::vector<std::byte> scratch;
        scratch.resize(std::max(scratch.size(), 2 * size));
        const std::span packed(scratch.data(), chunk.packed_size);
        const std::span raw(scratch.data() + (packed.size() == size ? 0 : size), size);
        if (exr_read_chunk(context_, job_.part, &chunk, packed.data()) != EXR_ERR_SUCCESS)
            return false;
        if (packed.size() < size && !unzip_chunk(packed, raw))
            return false;
        store_planar(raw.data(), box, storage_, job_);
        return true;
    }

    const ExrStorage& storage_;
    const ReadJob& job_;
    exr_context_t context_ = nullptr;
    std::size_t pixel_bytes_ = 0;
};

/// Calls `read` with the requested rows at the part's full width, a band at a time from the top.
template <class Read>
void for_each_band(const ExrStorage& storage, const ReadJob& job, const Read& read)
{
    const Box wanted = requested_box(job.requests);
    for (int top = wanted.t; top > wanted.y;) {
        job.cancellation.check();
        const int bottom = std::max(wanted.y, top - band_height + (storage.box.t - top) % band_height);
        read(Box{storage.box.x, bottom, storage.box.r, top});
        top = bottom;
    }
}

Imath::Box2i window_of(const Box& box, const ExrStorage& storage)
{
    return {{box.x + storage.origin_x, storage.origin_y - (box.t - 1)},
            {box.r - 1 + storage.origin_x, storage.origin_y - box.y}};
}

void read_with_library(const std::string& path, const ExrStorage& storage, const ReadJob& job)
{
    std::set<int> wanted;
    for (const PixelRequest& request : job.requests)
        wanted.insert(request.channels.begin(), request.channels.end());
    wanted.erase(no_channel);

    Imf::MultiPartInputFile file(path.c_str());
    Imf::InputPart part(file, job.part);
    if (part.header().dataWindow() != window_of(storage.box, storage))
        throw_changed_file();
    std::vector<std::vector<std::byte>> planes(storage.channels.size());
    std::vector<ChannelRow> rows(storage.channels.size());
    for_each_band(storage, job, [&](const Box& band) {
        const Imath::Box2i window = window_of(band, storage);
        Imf::FrameBuffer slices;
        for (const int index : wanted) {
            const StoredChannel& channel = storage.channels[index];
            const std::size_t size = size_of(channel.type);
            planes[index].resize(size * band.area());
            rows[index] = {planes[index].data(), channel.type, static_cast<std::ptrdiff_t>(size)};
            slices.insert(channel.name, Imf::Slice::Make(channel.type == PixelType::Half ? Imf::HALF : Imf::FLOAT,
                                                         planes[index].data(), window, size));
        }
        part.setFrameBuffer(slices);
        part.readPixels(window.min.y, window.max.y);
        for (int y = band.t - 1; y >= band.y; --y) {
            store_row(job.requests, band.x, y, band.width(), rows);
            for (const int index : wanted)
                rows[index].values += rows[index].stride * band.width();
        }
    });
}

void read_luminance_and_chroma(const std::string& path, const ExrStorage& storage, const ReadJob& job)
{
    Imf::RgbaInputFile file(path.c_str());
    if (file.dataWindow() != window_of(storage.box, storage))
        throw_changed_file();
    std::vector<Imf::Rgba> row(storage.box.width());
    file.setFrameBuffer(row.data() - (storage.box.x + storage.origin_x), 1, 0);
    const PixelBlock block{
        {0, 0, storage.box.width(), 1}, PixelType::Half, 4, reinterpret_cast<std::byte*>(row.data())};
    const ChannelRow rows[] = {row_of(block, 0, 0, 0), row_of(block, 1, 0, 0), row_of(block, 2, 0, 0),
                               row_of(block, 3, 0, 0)};
    const Box wanted = requested_box(job.requests);
    for (int y = wanted.t - 1; y >= wanted.y; --y) {
        job.cancellation.check();
        file.readPixels(storage.origin_y - y);
        store_row(job.requests, storage.box.x, y, storage.box.width(), rows);
    }
}

} // namespace

void read_exr(const std::string& path, const ExrStorage& storage, const ReadJob& job)
{
    if (storage.is_plain && ChunkReader(path, storage, job).read_all())
        return;
    start_exr_threads();
    try {
        if (storage.has_chroma)
            read_luminance_and_chroma(path, storage, job);
        else
            read_with_library(path, storage, job);
    } catch (const Iex::BaseExc& problem) {
        throw Error(damaged_exr(path, problem.what()));
    }
}

} // namespace pragmatte
