#include "host/io/codec.h"

#include "host/core/base/error.h"

#include <fmt/format.h>

#include <algorithm>

namespace pragmatte {
namespace {

std::vector<Codec>& codecs()
{
    static std::vector<Codec> registry;
    return registry;
}

} // namespace

bool register_codec(Codec codec)
{
    codecs().push_back(std::move(codec));
    return true;
}

std::string extension_of(std::string_view path)
{
    const std::size_t dot = path.find_last_of("./");
    if (dot == std::string_view::npos || path[dot] == '/')
        return {};
    std::string extension(path.substr(dot + 1));
    for (char& letter : extension)
        if (letter >= 'A' && letter <= 'Z')
            letter += 'a' - 'A';
    return extension;
}

const Codec* codec_for(std::string_view path)
{
    const std::string extension = extension_of(path);
    for (const Codec& codec : codecs())
        if (std::find(codec.extensions.begin(), codec.extensions.end(), extension) != codec.extensions.end())
            return &codec;
    return nullptr;
}

const Codec& codec_for_reading(std::string_view path, std::string_view start)
{
    for (const Codec& codec : codecs())
        for (const std::string_view signature : codec.signatures)
            if (start.starts_with(signature))
                return codec;
    if (const Codec* codec = codec_for(path); codec && codec->signatures.empty())
        return *codec;
    return *std::find_if(codecs().begin(), codecs().end(), [](const Codec& codec) { return codec.is_fallback; });
}

bool is_image_path(std::string_view path)
{
    return codec_for(path) != nullptr;
}

bool is_movie_path(std::string_view path)
{
    const Codec* codec = codec_for(path);
    return codec && codec->is_movie;
}

std::string choose_setting(std::string_view setting, const std::string& wanted,
                           std::span<const std::string_view> available)
{
    if (wanted == "auto")
        return std::string(available.front());
    if (std::find(available.begin(), available.end(), wanted) == available.end())
        throw Error(fmt::format("this format has no {} {}, only {}", setting, wanted, fmt::join(available, ", ")));
    return wanted;
}

FileLayout layout_of_datatype(const FileSettings& settings, std::span<const std::string_view> available)
{
    const std::string datatype = choose_setting("datatype", settings.datatype, available);
    FileLayout layout = datatype == "half"     ? FileLayout{PixelType::Half, 16, FileEncoding::Float}
                        : datatype == "float"  ? FileLayout{PixelType::Float, 32, FileEncoding::Float}
                        : datatype == "uint8"  ? FileLayout{PixelType::Uint8, 8, FileEncoding::Bits8}
                        : datatype == "uint10" ? FileLayout{PixelType::Uint16, 10, FileEncoding::Log}
                                               : FileLayout{PixelType::Uint16, 16, FileEncoding::Bits16};
    layout.settings = settings;
    layout.settings.datatype = datatype;
    return layout;
}

void check_image_size(std::int64_t width, std::int64_t height)
{
    if (width < 1 || height < 1)
        throw Error(fmt::format("its size is {} x {}", width, height));
    if (width > image_side_limit || height > image_side_limit)
        throw Error(
            fmt::format("it is {} x {} pixels, and the limit is {} on a side", width, height, image_side_limit));
}

} // namespace pragmatte
