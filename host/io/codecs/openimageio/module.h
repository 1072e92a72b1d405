// The module that reads and writes stills through OpenImageIO. host/io/codecs/stills.cpp loads it on first use.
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

void open_still(ImageFile& file);
std::unique_ptr<Encoder> create_still(const OutputSpec& spec, const std::string& path);

} // namespace pragmatte
