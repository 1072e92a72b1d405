// EXR files made and read by OpenEXR's own library, and the same pixels as the GPU's decoders give them.
#pragma once

#include "host/core/device/device.h"
#include "host/core/image/box.h"
#include "host/core/image/pixel_type.h"

#include <ImfChannelList.h>
#include <ImfCompression.h>
#include <ImfLineOrder.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte::test {

/// The value of the file's nth channel, with y down from the top left corner of the data.
using Content = std::function<float(int x, int y, int channel)>;

/// From 0 to 1, and the same each time.
float noise(int x, int y, int channel);
/// Flat, smooth, repeating, grainy and noisy areas, side by side.
float mixed_content(int x, int y, int channel);

struct ExrPartSpec {
    Imf::Compression compression = Imf::ZIP_COMPRESSION;
    /// In our coordinates, for a display window whose top row is y = 0.
    Box box{0, 0, 100, 40};
    std::map<std::string, Imf::Channel> channels{{"R", {}}, {"G", {}}, {"B", {}}, {"A", {}}};
    /// With a width it is tiled.
    int tile_width = 0;
    int tile_height = 0;
    Imf::LineOrder line_order = Imf::INCREASING_Y;
    Content content = mixed_content;
};

/// Returns the path.
std::string save_exr(const std::string& path, const std::vector<ExrPartSpec>& parts);

/// One raster's worth of a file.
struct Wanted {
    /// By the file's own names; one or four. A channel that the file lacks is 0, or 1 if it is the fourth.
    std::vector<std::string> channels{"R", "G", "B", "A"};
    PixelType type = PixelType::Half;
    Box region = Box::everything();
    int part = 0;
};

/// The bits of each value, in the order of a raster.
using Values = std::vector<std::uint32_t>;

/// Throws whatever the library throws.
Values read_with_openexr(const std::string& path, const Wanted& wanted = {});
/// Nothing if the GPU leaves the file to the CPU.
std::optional<Values> read_on_gpu(Device& gpu, const std::string& path, const Wanted& wanted = {});

} // namespace pragmatte::test
