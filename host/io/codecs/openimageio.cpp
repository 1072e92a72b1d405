// Every still format but EXR. All calls to OpenImageIO are here.
#include "host/base/error.h"
#include "host/io/codec.h"
#include "host/io/file_sink.h"
#include "host/io/rows.h"

#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace pragmatte {
namespace {

constexpr int band_height = 64;

OIIO::TypeDesc oiio_type(PixelType type)
{
    constexpr OIIO::TypeDesc::BASETYPE types[] = {OIIO::TypeDesc::FLOAT, OIIO::TypeDesc::HALF, OIIO::TypeDesc::UINT8,
                                                  OIIO::TypeDesc::UINT16};
    return types[static_cast<int>(type)];
}

PixelType pixel_type(const OIIO::ImageSpec& spec)
{
    for (const PixelType type : {PixelType::Half, PixelType::Uint8, PixelType::Uint16})
        if (spec.format == oiio_type(type))
            return type;
    return PixelType::Float;
}

std::string first_line(const std::string& message)
{
    return message.empty() ? "no reason given" : message.substr(0, message.find('\n'));
}

std::unique_ptr<OIIO::ImageInput> open_input(const std::string& path)
{
    // By default the library multiplies by alpha before anyone can decode the colour.
    OIIO::ImageSpec request;
    request.attribute("oiio:UnassociatedAlpha", 1);
    auto input = OIIO::ImageInput::open(path, &request);
    if (!input)
        throw Error(fmt::format("it is damaged, or not an image ({})", first_line(OIIO::geterror())));
    return input;
}

/// How stored pixels are turned upright: EXIF's eight orientations.
struct Orientation {
    bool transposed = false;
    /// Whether the stored x and y run against the upright axes that they lie along, which point right and up.
    bool x_reversed = false;
    bool y_reversed = true;

    static Orientation of(const OIIO::ImageSpec& spec)
    {
        constexpr Orientation table[] = {{false, false, true},  {false, true, true}, {false, true, false},
                                         {false, false, false}, {true, true, false}, {true, true, true},
                                         {true, false, true},   {true, false, false}};
        const int code = spec.get_int_attribute("Orientation", 1);
        return table[code >= 1 && code <= 8 ? code - 1 : 0];
    }
};

/// Hands out `count` stored rows from `first` on, upright within `box`.
void store_band(const std::byte* band, int first, int count, const OIIO::ImageSpec& spec, const Box& box,
                const ReadJob& job)
{
    const PixelType type = pixel_type(spec);
    const Orientation turn = Orientation::of(spec);
    const auto pixel = static_cast<std::ptrdiff_t>(size_of(type) * spec.nchannels);
    const std::ptrdiff_t line = pixel * spec.width;
    std::vector<ChannelRow> rows(spec.nchannels);
    const auto store = [&](int x, int y, int length, const std::byte* start, std::ptrdiff_t stride, bool reversed) {
        for (int channel = 0; channel < spec.nchannels; ++channel)
            rows[channel] = {start + size_of(type) * channel + (reversed ? stride * (length - 1) : 0), type,
                             reversed ? -stride : stride};
        store_row(job.requests, box.x + x, box.y + y, length, rows);
    };
    if (turn.transposed) {
        const int left = turn.y_reversed ? spec.height - first - count : first;
        for (int x = 0; x < spec.width; ++x)
            store(left, turn.x_reversed ? spec.width - 1 - x : x, count, band + pixel * x, line, turn.y_reversed);
    } else {
        for (int y = first; y < first + count; ++y)
            store(0, turn.y_reversed ? spec.height - 1 - y : y, spec.width, band + line * (y - first), pixel,
                  turn.x_reversed);
    }
}

void read_pixels(const std::string& path, const Box& box, const ReadJob& job)
{
    const auto input = open_input(path);
    const OIIO::ImageSpec spec = input->spec();
    const Orientation turn = Orientation::of(spec);
    if (spec.width != (turn.transposed ? box.height() : box.width()) ||
        spec.height != (turn.transposed ? box.width() : box.height()))
        throw Error("it changed while it was being read");
    const Box wanted = requested_box(job.requests);
    const int low = turn.transposed ? wanted.x - box.x : wanted.y - box.y;
    const int high = turn.transposed ? wanted.r - box.x : wanted.t - box.y;
    const int begin = turn.y_reversed ? spec.height - high : low;
    const int end = turn.y_reversed ? spec.height - low : high;

    const int step = spec.tile_height > 0 ? spec.tile_height : band_height;
    const OIIO::TypeDesc type = oiio_type(pixel_type(spec));
    std::vector<std::byte> band(type.size() * spec.nchannels * spec.width * std::min(step, spec.height));
    for (int first = begin - begin % step; first < end; first += step) {
        job.cancellation.check();
        const int count = std::min(step, spec.height - first);
        const int y = spec.y + first;
        const bool good = spec.tile_height > 0
                              ? input->read_tiles(0, 0, spec.x, spec.x + spec.width, y, y + count, spec.z, spec.z + 1,
                                                  0, spec.nchannels, type, band.data())
                              : input->read_scanlines(0, 0, y, y + count, spec.z, 0, spec.nchannels, type, band.data());
        if (!good || input->has_error())
            throw Error(fmt::format("the file is truncated or damaged ({})", first_line(input->geterror())));
        store_band(band.data(), first, count, spec, box, job);
    }
}

std::vector<FileChannel> channels_of(const OIIO::ImageSpec& spec)
{
    const PixelType type = pixel_type(spec);
    const bool grey = spec.nchannels < 3;
    std::vector<FileChannel> channels{{"R", type, 0, 0}, {"G", type, 0, grey ? 0 : 1}, {"B", type, 0, grey ? 0 : 2}};
    const int first_extra = grey ? 1 : 3;
    const int alpha = std::max(spec.alpha_channel, first_extra);
    for (int index = first_extra; index < spec.nchannels; ++index)
        channels.push_back({index == spec.z_channel ? "depth.Z"
                            : index == alpha        ? "A"
                                                    : fmt::format("channel{}", index),
                            type, 0, index});
    return channels;
}

void read_metadata(const OIIO::ImageSpec& spec, std::map<std::string, Value>& metadata)
{
    static const std::set<std::string_view> about_storage{"Orientation", "PixelAspectRatio", "Compression",
                                                          "compression", "planarconfig"};
    for (const OIIO::ParamValue& attribute : spec.extra_attribs) {
        const std::string& name = attribute.name().string();
        if (name.starts_with("oiio:") || name.starts_with("tiff:") || about_storage.contains(name))
            continue;
        if (attribute.type() == OIIO::TypeTimeCode)
            metadata["timeCode"] = Value::Array{static_cast<double>(attribute.get<unsigned>(0)),
                                                static_cast<double>(attribute.get<unsigned>(1))};
        else if (attribute.type() == OIIO::TypeString)
            metadata[name] = attribute.get_string();
        else if (attribute.type() == OIIO::TypeInt)
            metadata[name] = attribute.get_int();
        else if (attribute.type() == OIIO::TypeFloat)
            metadata[name] = attribute.get_float();
    }
}

void open_still(ImageFile& file)
{
    const auto input = open_input(file.path);
    const OIIO::ImageSpec& spec = input->spec();
    const std::string_view format = input->format_name();
    if (spec.deep || spec.depth > 1)
        throw Error("it is a deep image or a volume, and only flat images can be read");
    check_image_size(spec.width, spec.height);

    ImageHeader& header = file.header;
    const Orientation turn = Orientation::of(spec);
    const double aspect = spec.get_float_attribute("PixelAspectRatio", 1);
    header.format =
        turn.transposed ? Format{spec.height, spec.width, 1 / aspect} : Format{spec.width, spec.height, aspect};
    Box box = header.format.box();
    // A renderer's crop. Other formats use these fields for their own ends.
    if (format == "tiff" && spec.get_int_attribute("Orientation", 1) == 1 && spec.roi_full().contains(spec.roi())) {
        header.format = {spec.full_width, spec.full_height, aspect};
        const int top = spec.full_y + spec.full_height - spec.y;
        box = {spec.x - spec.full_x, top - spec.height, spec.x - spec.full_x + spec.width, top};
    }
    header.parts = {box};
    header.channels = channels_of(spec);

    const bool is_log = format == "cineon" || (format == "dpx" && spec.get_int_attribute("oiio:BitsPerSample") == 10);
    header.encoding = spec.format.is_floating_point() ? FileEncoding::Float
                      : is_log                        ? FileEncoding::Log
                      : spec.format.size() == 1       ? FileEncoding::Bits8
                                                      : FileEncoding::Bits16;
    if (spec.get_int_attribute("oiio:UnassociatedAlpha") || format == "png" || format == "bmp" || format == "gif")
        header.alpha = AlphaMode::Straight;
    else if (header.encoding != FileEncoding::Float && format != "dpx" && format != "cineon")
        header.alpha = AlphaMode::AfterEncoding;
    if (!header.find("A"))
        header.alpha = AlphaMode::AsIs;
    read_metadata(spec, header.metadata);
    file.decode = [path = file.path, box](const ReadJob& job) { read_pixels(path, box, job); };
}

struct WritableFormat {
    std::vector<std::string_view> extensions;
    std::vector<std::string_view> datatypes;
    std::vector<std::string_view> compressions;
    /// Nothing for a format without alpha.
    std::optional<AlphaMode> alpha;
};

FileLayout still_layout(std::string_view extension, const FileSettings& settings, bool)
{
    static const WritableFormat formats[] = {
        {{"png"}, {"uint8", "uint16"}, {"zip"}, AlphaMode::Straight},
        {{"tif", "tiff"}, {"uint16", "uint8", "half", "float"}, {"zip", "none", "lzw"}, AlphaMode::Straight},
        {{"jpg", "jpeg"}, {"uint8"}, {"jpeg"}, std::nullopt},
        {{"dpx"}, {"uint10", "uint8", "uint16", "float"}, {"none"}, AlphaMode::AsIs},
        {{"tga"}, {"uint8"}, {"rle", "none"}, AlphaMode::Straight},
        {{"webp"}, {"uint8"}, {"webp"}, AlphaMode::AfterEncoding},
        {{"bmp", "ppm"}, {"uint8"}, {"none"}, std::nullopt},
        {{"hdr"}, {"float"}, {"rle"}, std::nullopt}};
    for (const WritableFormat& format : formats) {
        if (std::find(format.extensions.begin(), format.extensions.end(), extension) == format.extensions.end())
            continue;
        FileLayout layout = layout_of_datatype(settings, format.datatypes);
        layout.holds_alpha = format.alpha.has_value();
        layout.alpha =
            layout.encoding == FileEncoding::Float ? AlphaMode::AsIs : format.alpha.value_or(AlphaMode::AsIs);
        // A Write keeps its compression when only its extension changes, so it counts only where there is a choice.
        layout.settings.compression = format.compressions.size() == 1
                                          ? std::string(format.compressions.front())
                                          : choose_setting("compression", settings.compression, format.compressions);
        return layout;
    }
    throw Error(fmt::format(".{} files can be read, but not written", extension));
}

/// Claims success throughout, because several writers crash or carry on after a failure. The sink remembers.
class SinkProxy : public OIIO::Filesystem::IOProxy {
public:
    explicit SinkProxy(const std::string& path) : IOProxy(path, Write), sink(path) {}

    const char* proxytype() const override { return "file sink"; }
    int64_t tell() override { return static_cast<int64_t>(sink.position()); }
    bool seek(int64_t position) override
    {
        sink.seek(position);
        return true;
    }
    size_t write(const void* bytes, size_t size) override
    {
        sink.write(bytes, size);
        return size;
    }
    size_t read(void* bytes, size_t size) override { return sink.read(bytes, size); }
    size_t size() const override { return sink.size(); }

    FileSink sink;
};

OIIO::ImageSpec spec_of(const OutputSpec& output)
{
    const FileLayout& layout = output.layout;
    OIIO::ImageSpec spec(output.box.width(), output.box.height(), static_cast<int>(output.channels.size()),
                         oiio_type(layout.type));
    spec.attribute("oiio:BitsPerSample", layout.bits);
    spec.attribute("oiio:UnassociatedAlpha", layout.alpha == AlphaMode::Straight ? 1 : 0);
    if (output.format.pixel_aspect != 1)
        spec.attribute("PixelAspectRatio", static_cast<float>(output.format.pixel_aspect));
    const std::string& compression = layout.settings.compression;
    const bool is_lossy = compression == "jpeg" || compression == "webp";
    spec.attribute("compression", is_lossy ? fmt::format("{}:{}", compression, layout.settings.quality) : compression);
    spec.attribute("jpeg:subsampling", layout.settings.quality >= 90 ? "4:4:4" : "4:2:0");
    spec.attribute("tiff:half", 1);
    if (layout.encoding == FileEncoding::Log)
        spec.attribute("dpx:Transfer", "Printing density");
    if (output.metadata && output.metadata->contains("timeCode"))
        if (const auto* code = output.metadata->at("timeCode").array();
            code && code->size() == 2 && code->front().number() && code->back().number()) {
            const unsigned words[] = {static_cast<unsigned>(*code->front().number()),
                                      static_cast<unsigned>(*code->back().number())};
            spec.attribute("smpte:TimeCode", OIIO::TypeTimeCode, words);
        }
    return spec;
}

class StillEncoder : public Encoder {
public:
    StillEncoder(const OutputSpec& spec, const std::string& path)
        : spec_(spec), proxy_(path), output_(OIIO::ImageOutput::create(extension_of(path)))
    {
        if (!output_)
            throw Error(first_line(OIIO::geterror()));
        require(!output_->supports("ioproxy") || output_->set_ioproxy(&proxy_));
        require(output_->open(path, spec_of(spec)));
    }

    void write(std::span<const PixelBlock> blocks, const Box& strip, const Cancellation& cancellation) override
    {
        const PixelType type = spec_.layout.type;
        const std::size_t pixel = size_of(type) * spec_.channels.size();
        std::vector<std::byte> band(pixel * strip.width() * band_height);
        for (int top = strip.t; top > strip.y; top -= band_height) {
            cancellation.check();
            const int count = std::min(band_height, top - strip.y);
            for (int row = 0; row < count; ++row) {
                std::byte* to = &band[pixel * strip.width() * row];
                for (const OutputChannel& channel : spec_.channels) {
                    copy_row(row_of(blocks[channel.block], channel.component, strip.x, top - 1 - row), strip.width(),
                             to, type, static_cast<std::ptrdiff_t>(pixel));
                    to += size_of(type);
                }
            }
            const int y = spec_.box.t - top;
            require(output_->write_scanlines(y, y + count, 0, oiio_type(type), band.data()));
        }
    }

    void finish() override
    {
        require(output_->close());
        proxy_.sink.close();
    }

private:
    void require(bool succeeded) const
    {
        proxy_.sink.check();
        if (!succeeded)
            throw Error(first_line(output_->geterror()));
    }

    const OutputSpec& spec_;
    SinkProxy proxy_;
    std::unique_ptr<OIIO::ImageOutput> output_;
};

std::unique_ptr<Encoder> create_still(const OutputSpec& spec, const std::string& path)
{
    return std::make_unique<StillEncoder>(spec, path);
}

const bool registered =
    register_codec({.extensions = {"avif", "bmp",  "cin", "dds", "dpx", "gif",  "hdr", "heic", "iff", "j2k",
                                   "jp2",  "jpeg", "jpg", "pbm", "pfm", "pgm",  "pic", "png",  "pnm", "ppm",
                                   "psd",  "rla",  "sgi", "tga", "tif", "tiff", "tx",  "webp"},
                    .is_fallback = true,
                    .open = open_still,
                    .layout = still_layout,
                    .create = create_still});

} // namespace
} // namespace pragmatte
