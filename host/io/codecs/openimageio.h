// Every still format but EXR, through OpenImageIO.
#pragma once

#include "host/io/codec.h"

#include <OpenImageIO/typedesc.h>

#include <memory>
#include <string>
#include <string_view>

namespace pragmatte {

/// The rows that pass to or from the library at once.
constexpr int still_band_height = 64;

inline OIIO::TypeDesc oiio_type(PixelType type)
{
    constexpr OIIO::TypeDesc::BASETYPE types[] = {OIIO::TypeDesc::FLOAT, OIIO::TypeDesc::HALF, OIIO::TypeDesc::UINT8,
                                                  OIIO::TypeDesc::UINT16};
    return types[static_cast<int>(type)];
}

/// Of one of the library's messages.
inline std::string first_line(const std::string& message)
{
    return message.empty() ? "no reason given" : message.substr(0, message.find('\n'));
}

FileLayout still_layout(std::string_view extension, const FileSettings& settings, bool wants_alpha);
std::unique_ptr<Encoder> create_still(const OutputSpec& spec, const std::string& path);

} // namespace pragmatte
