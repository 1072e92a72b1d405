#include "host/core/base/error.h"
#include "host/io/codecs/exr.h"
#include "host/io/codecs/exr_chunk_format.h"
#include "host/io/codecs/exr_gpu/policy.h"
#include "host/io/codecs/exr_gpu/write.h"
#include "host/io/codecs/exr_metadata.h"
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

bool has_long_names(const Imf::Header& header)
{
    constexpr std::size_t short_name_limit = 31;
    bool found = false;
    for (auto entry = header.begin(); entry != header.end(); ++entry)
        found = found || std::strlen(entry.name()) > short_name_limit;
    for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry)
        found = found || std::strlen(entry.name()) > short_name_limit;
    return found;
}

/// Nothing for the compressions that are left to the library.
std::optional<ExrChunkFormat> chunk_format_of(const OutputSpec& spec)
{
    const FileSettings& settings = spec.layout.settings;
    if (settings.compression != "zip" && settings.compression != "zips" && settings.compression != "none")
        return std::nullopt;
    ExrChunkFormat format{.box = spec.box,
                          .channels = spec.channels,
                          .chunk_height = settings.compression == "zip" ? 16 : 1,
                          .first_row = display_window(spec).max.y - (spec.box.t - 1)};
    std::ranges::sort(format.channels, {}, &OutputChannel::name);
    if (settings.compression != "none")
        format.zip_level = settings.zip_level == "small" ? ZipLevel::Small : ZipLevel::Fast;
    return format;
}

/// A scan-line file is a header, a table of offsets, and the chunks.
class ChunkEncoder : public Encoder {
public:
    ChunkEncoder(ExrChunkFormat format, const Imf::Header& header, const std::string& path)
        : format_(std::move(format)), stream_(path)
    {
        if (format_.chunk_bytes() > std::numeric_limits<std::int32_t>::max())
            throw Error("its rows are past the format's limit of 2 GB a chunk");
        const int flags = has_long_names(header) ? Imf::LONG_NAMES_FLAG : 0;
        const std::int32_t start[] = {Imf::MAGIC, Imf::EXR_VERSION | flags};
        stream_.sink.write(start, sizeof start);
        header.writeTo(stream_);
        table_position_ = stream_.sink.position();
        stream_.sink.seek(table_position_ + sizeof(std::uint64_t) * format_.chunks_in(format_.box));
    }

    void write(std::span<const PixelBlock> blocks, const Box& strip, const Cancellation& cancellation) override
    {
        encode_exr_chunks(format_, blocks, strip, cancellation, [this](auto chunk) { append(chunk); });
    }

    void write_encoded(std::span<const std::byte> chunks, const Box& strip) override
    {
        append(format_.chunks_within(chunks, strip));
    }

    void finish() override
    {
        if (offsets_.size() != format_.chunks_in(format_.box))
            throw Error("its strips do not add up to its rows");
        stream_.sink.seek(table_position_);
        stream_.sink.write(offsets_.data(), offsets_.size() * sizeof offsets_[0]);
        stream_.sink.close();
    }

private:
    void append(std::span<const std::byte> chunks)
    {
        for (std::size_t at = 0; at < chunks.size(); at += format_.size_of_chunk(&chunks[at]))
            offsets_.push_back(stream_.sink.position() + at);
        stream_.sink.write(chunks.data(), chunks.size());
        stream_.sink.check();
    }

    ExrChunkFormat format_;
    SinkStream stream_;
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
    if (std::optional<ExrChunkFormat> format = chunk_format_of(spec))
        return std::make_unique<ChunkEncoder>(std::move(*format), header, path);
    start_exr_threads();
    return std::make_unique<LibraryEncoder>(spec, header, path);
}

std::optional<GpuEncoder> exr_gpu_encoder(const OutputSpec& spec)
{
    const std::optional<ExrChunkFormat> format = chunk_format_of(spec);
    return format && exr::suits_gpu(*format) ? std::optional(exr::gpu_encoder(*format)) : std::nullopt;
}

} // namespace pragmatte
