// Image files made and read by OpenImageIO alone, to check Pragmatte's own reading and writing against.
#pragma once

#include "tests/support/test_image.h"

#include <map>
#include <string>
#include <vector>

namespace pragmatte::test {

/// The image's components go to the first channels, as they are; an EXR keeps its box. `type` is such as `half` or
/// `uint8`. An attribute that reads as an integer is one, and `tile` gives the size of tiles. Returns the path.
std::string save_image(const std::string& path, const TestImage& image, const std::string& type = "float",
                       const std::vector<std::string>& channels = {"R", "G", "B", "A"},
                       const std::map<std::string, std::string>& attributes = {});

struct LoadedImage {
    /// The channels asked for, or the first four, as stored; those that the file lacks are 0.
    TestImage image;
    /// Each channel's type, by its name.
    std::map<std::string, std::string> channels;
    /// As text, with `display_origin` and `data_origin` such as `-40 -40`.
    std::map<std::string, std::string> attributes;
    std::map<std::string, std::string> attribute_types;
};

/// Throws if the file cannot be read whole.
LoadedImage load_image(const std::string& path, const std::vector<std::string>& channels = {}, int part = 0);

/// One colour over a small format.
TestImage flat_image(const Color& color, const Format& format = {8, 6});

double srgb_to_linear(double value);

} // namespace pragmatte::test
