#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "host/io/codecs/exr.h"
#include "host/io/codecs/exr_metadata.h"
#include "host/io/codecs/exr_zip.h"
#include "host/io/file_sink.h"
#include "host/io/rows.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfVersion.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>

namespace pragmatte {
namespace {

constexpr std::string_view datatypes[] = {"half", "float"};
constexpr std::string_view compressions[] = {"zip",   "zips", "none", "rle",  "piz",
                                             "pxr24", "b44",  "b44a", "dwaa", "dwab"};
constexpr Imf::Compression compression_codes[] = {
    Imf::ZIP_COMPRESSION,   Imf::ZIPS_COMPRESSION, Imf::NO_COMPRESSION,   Imf::RLE_COMPRESSION,  Imf::PIZ_COMPRESSION,
    Imf::PXR24_COMPRESSION, Imf::B44_COMPRESSION,  Imf::B44A_COMPRESSION, Imf::DWAA_COMPRESSION, Imf::DWAB_COMPRESSION};

Imf::PixelType exr_type(PixelType type)
{
    return type == PixelType::Half ? Imf::HALF : Imf::FLOAT;
}

/// The window of the file that was read, while the format is still its size.
Imath::Box2i display_window(const OutputSpec& spec)
{
    const Imath::V2i size(spec.format.width - 1, spec.format.height - 1);
    const auto kept =
        spec.metadata ? spec.metadata->find(display_window_key) : std::map<std::string, Value>::const_iterator();
    if (!spec.metadata || kept == spec.metadata->end() || !kept->second.array() || kept->second.array()->size() != 4)
        return {{0, 0}, size};
    const auto side = [&](int index) {
        const double* number = (*kept->second.array())[index].number();
        return number && std::abs(*number) < std::numeric_limits<int>::max() / 2.0 ? static_cast<int>(*number) : 0;
    };
    const Imath::Box2i window({side(0), side(1)}, {side(2), side(3)});
    return window.size() == size ? window : Imath::Box2i({0, 0}, size);
}

Imf::Header header_of(const OutputSpec& spec)
{
    const Imath::Box2i display = display_window(spec);
    const Imath::Box2i data({display.min.x + spec.box.x, display.max.y - (spec.box.t - 1)},
                            {display.min.x + spec.box.r - 1, display.max.y - spec.box.y});
    Imf::Header header(display, data, static_cast<float>(spec.format.pixel_aspect));
    const auto* compression =
        std::find(std::begin(compressions), std::end(compressions), spec.layout.settings.compression);
    header.compression() = compression_codes[compression - std::begin(compressions)];
    for (const OutputChannel& channel : spec.channels) {
        if (channel.name.size() > Imf::Name::MAX_LENGTH)
            throw Error(fmt::format("the name of the channel {} is past the limit of {} bytes", channel.name,
                                    int{Imf::Name::MAX_LENGTH}));
        header.channels().insert(channel.name, Imf::Channel(exr_type(channel.type)));
    }
    if (spec.metadata)
        write_exr_metadata(*spec.metadata, header);
    header.sanityCheck();
    return header;
}

class SinkStream : public Imf::OStream {
public:
    explicit SinkStream(const std::string& path) : Imf::OStream(path.c_str()), sink(path) {}

    void write(const char* bytes, int count) override { sink.write(bytes, count); }
    std::uint64_t tellp() override { return sink.position(); }
    void seekp(std::uint64_t position) override { sink.seek(position); }

    FileSink sink;
};

class LibraryEncoder : public Encoder {
public:
    LibraryEncoder(const OutputSpec& spec, const Imf::Header& header, const std::string& path)
        : spec_(spec), stream_(path), file_(std::in_place, stream_, header)
    {
    }

    void write(std::span<const PixelBlock> blocks, const Box& strip, const Cancellation& cancellation) override
    {
        const Imath::V2i corner(file_->header().dataWindow().min.x, file_->currentScanLine());
        Imf::FrameBuffer slices;
        for (const OutputChannel& channel : spec_.channels) {
            const PixelBlock& block = blocks[channel.block];
            const ChannelRow top = row_of(block, channel.component, strip.x, strip.t - 1);
            // The file's rows run down. The library's strides are unsigned, and wrap.
            const std::size_t down = -(block.pixel_bytes() * block.box.width());
            const std::uintptr_t origin =
                reinterpret_cast<std::uintptr_t>(top.values) - corner.x * top.stride - corner.y * down;
            slices.insert(channel.name,
                          Imf::Slice(exr_type(channel.type), reinterpret_cast<char*>(origin), top.stride, down));
        }
        file_->setFrameBuffer(slices);
        for (int left = strip.height(); left > 0; left -= rows_at_once) {
            cancellation.check();
            file_->writePixels(std::min(left, rows_at_once));
            stream_.sink.check();
        }
    }

    void finish() override
    {
        file_.reset();
        stream_.sink.close();
    }

private:
    static constexpr int rows_at_once = 1024;
    const OutputSpec& spec_;
    SinkStream stream_;
    std::optional<Imf::OutputFile> file_;
};

/// A scan-line file is a header, a table of offsets, and chunks that each start with their row and their length.
class ChunkEncoder : public Encoder {
public:
    ChunkEncoder(const OutputSpec& spec, const Imf::Header& header, const std::string& path)
        : channels_(spec.channels), stream_(path), zipped_(header.compression() != Imf::NO_COMPRESSION),
          chunk_height_(header.compression() == Imf::ZIP_COMPRESSION ? 16 : 1), next_row_(header.dataWindow().min.y)
    {
        std::sort(channels_.begin(), channels_.end(),
                  [](const OutputChannel& a, const OutputChannel& b) { return a.name < b.name; });
        bool long_names = false;
        for (const OutputChannel& channel : channels_) {
            row_bytes_ += size_of(channel.type) * spec.box.width();
            long_names = long_names || channel.name.size() > short_name_limit;
        }
        for (auto entry = header.begin(); entry != header.end(); ++entry)
            long_names = long_names || std::strlen(entry.name()) > short_name_limit;
        if (row_bytes_ * chunk_height_ > std::numeric_limits<std::int32_t>::max())
            throw Error("its rows are past the format's limit of 2 GB a chunk");

        const std::int32_t start[] = {Imf::MAGIC, Imf::EXR_VERSION | (long_names ? Imf::LONG_NAMES_FLAG : 0)};
        stream_.sink.write(start, sizeof start);
        header.writeTo(stream_);
        table_position_ = stream_.sink.position();
        stream_.sink.seek(table_position_ + sizeof(std::uint64_t) * chunks_in(spec.box));
    }

    void write(std::span<const PixelBlock> blocks, const Box& strip, const Cancellation& cancellation) override
    {
        // Enough at once to keep the threads busy, and little enough to stay in their caches until it is written.
        const std::size_t chunk_bytes = row_bytes_ * chunk_height_;
        const std::size_t total = chunks_in(strip);
        const std::size_t batch =
            std::min(total, std::max<std::size_t>(bytes_per_thread / chunk_bytes, 2) * thread_count());
        const auto packed = std::make_unique_for_overwrite<std::byte[]>(batch * chunk_bytes);
        std::vector<std::size_t> sizes(batch);
        for (std::size_t first = 0; first < total; first += batch) {
            cancellation.check();
            const std::size_t count = std::min(batch, total - first);
            parallel_for(count, [&](std::size_t begin, std::size_t end) {
                for (std::size_t index = begin; index < end; ++index) {
                    const int top = strip.t - static_cast<int>(first + index) * chunk_height_;
                    const Box rows{strip.x, std::max(strip.y, top - chunk_height_), strip.r, top};
                    sizes[index] = pack(blocks, rows, &packed[index * chunk_bytes]);
                }
            });
            for (std::size_t index = 0; index < count; ++index)
                append(&packed[index * chunk_bytes], sizes[index]);
            stream_.sink.check();
        }
    }

    void finish() override
    {
        stream_.sink.seek(table_position_);
        stream_.sink.write(offsets_.data(), offsets_.size() * sizeof offsets_[0]);
        stream_.sink.close();
    }

private:
    static constexpr std::size_t short_name_limit = 31;
    static constexpr std::size_t bytes_per_thread = 2 << 20;

    std::size_t chunks_in(const Box& box) const { return (box.height() + chunk_height_ - 1) / chunk_height_; }

    std::size_t pack(std::span<const PixelBlock> blocks, const Box& rows, std::byte* packed) const
    {
        const std::size_t size = row_bytes_ * rows.height();
        thread_local std::vector<std::byte> raw;
        raw.resize(std::max(raw.size(), size));
        std::byte* next = zipped_ ? raw.data() : packed;
        for (int y = rows.t - 1; y >= rows.y; --y)
            for (const OutputChannel& channel : channels_) {
                const auto stride = static_cast<std::ptrdiff_t>(size_of(channel.type));
                copy_row(row_of(blocks[channel.block], channel.component, rows.x, y), rows.width(), next, channel.type,
                         stride);
                next += stride * rows.width();
            }
        return zipped_ ? zip_chunk({raw.data(), size}, {packed, size}) : size;
    }

    void append(const std::byte* chunk, std::size_t size)
    {
        offsets_.push_back(stream_.sink.position());
        const std::int32_t start[] = {next_row_, static_cast<std::int32_t>(size)};
        stream_.sink.write(start, sizeof start);
        stream_.sink.write(chunk, size);
        next_row_ += chunk_height_;
    }

    std::vector<OutputChannel> channels_;
    SinkStream stream_;
    bool zipped_;
    int chunk_height_;
    int next_row_;
    std::size_t row_bytes_ = 0;
    std::uint64_t table_position_ = 0;
    std::vector<std::uint64_t> offsets_;
};

} // namespace

FileLayout exr_layout(std::string_view, const FileSettings& settings, bool)
{
    FileLayout layout = layout_of_datatype(settings, datatypes);
    layout.holds_layers = true;
    layout.settings.compression = choose_setting("compression", settings.compression, compressions);
    return layout;
}

std::unique_ptr<Encoder> create_exr(const OutputSpec& spec, const std::string& path)
{
    const Imf::Header header = header_of(spec);
    const Imf::Compression compression = header.compression();
    if (compression == Imf::ZIP_COMPRESSION || compression == Imf::ZIPS_COMPRESSION ||
        compression == Imf::NO_COMPRESSION)
        return std::make_unique<ChunkEncoder>(spec, header, path);
    start_exr_threads();
    return std::make_unique<LibraryEncoder>(spec, header, path);
}

} // namespace pragmatte
