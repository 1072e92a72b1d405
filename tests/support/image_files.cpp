#include "tests/support/image_files.h"

#include <OpenImageIO/imageio.h>

#include <cmath>
#include <stdexcept>

namespace pragmatte::test {

std::string save_image(const std::string& path, const TestImage& image, const std::string& type,
                       const std::vector<std::string>& channels, const std::map<std::string, std::string>& attributes)
{
    const Box& box = image.box;
    OIIO::ImageSpec spec(box.width(), box.height(), static_cast<int>(channels.size()), OIIO::TypeDesc(type));
    spec.channelnames = channels;
    spec.alpha_channel = spec.channelindex("A");
    spec.x = box.x;
    spec.y = image.format.height - box.t;
    spec.full_width = image.format.width;
    spec.full_height = image.format.height;
    spec.attribute("oiio:UnassociatedAlpha", 1);
    for (const auto& [name, value] : attributes) {
        if (name == "tile")
            spec.tile_width = spec.tile_height = std::stoi(value);
        else if (OIIO::Strutil::string_is_int(value))
            spec.attribute(name, std::stoi(value));
        else
            spec.attribute(name, value);
    }
    std::vector<float> values;
    for (int y = box.t - 1; y >= box.y; --y)
        for (int x = box.x; x < box.r; ++x)
            for (std::size_t channel = 0; channel < channels.size(); ++channel)
                values.push_back(static_cast<float>(image.at(x, y)[channel % 4]));
    const auto output = OIIO::ImageOutput::create(path);
    if (!output || !output->open(path, spec) || !output->write_image(OIIO::TypeFloat, values.data()) ||
        !output->close())
        throw std::runtime_error(output ? output->geterror() : OIIO::geterror());
    return path;
}

LoadedImage load_image(const std::string& path, const std::vector<std::string>& channels, int part)
{
    OIIO::ImageSpec request;
    request.attribute("oiio:UnassociatedAlpha", 1);
    const auto input = OIIO::ImageInput::open(path, &request);
    if (!input)
        throw std::runtime_error(OIIO::geterror());
    const OIIO::ImageSpec spec = input->spec(part);
    std::vector<float> values(spec.image_pixels() * spec.nchannels);
    if (!input->read_image(part, 0, 0, spec.nchannels, OIIO::TypeFloat, values.data()))
        throw std::runtime_error(input->geterror());

    LoadedImage loaded;
    std::array<int, 4> chosen{-1, -1, -1, -1};
    for (int place = 0; place < std::min<int>(4, channels.empty() ? spec.nchannels : std::ssize(channels)); ++place)
        chosen[place] = channels.empty() ? place : spec.channelindex(channels[place]);
    const int left = spec.x - spec.full_x;
    const int top = spec.full_y + spec.full_height - spec.y;
    const auto pixel = [&](int x, int y) {
        const float* stored = &values[(std::size_t{1} * (top - 1 - y) * spec.width + x - left) * spec.nchannels];
        Color color{};
        for (int place = 0; place < 4; ++place)
            color[place] = chosen[place] < 0 ? 0 : stored[chosen[place]];
        return color;
    };
    loaded.image = make_image(pixel, {left, top - spec.height, left + spec.width, top},
                              {spec.full_width, spec.full_height, spec.get_float_attribute("PixelAspectRatio", 1)});
    for (int channel = 0; channel < spec.nchannels; ++channel)
        loaded.channels[spec.channelnames[channel]] = spec.channelformat(channel).c_str();
    for (const OIIO::ParamValue& attribute : spec.extra_attribs) {
        loaded.attributes[attribute.name().string()] = attribute.get_string();
        loaded.attribute_types[attribute.name().string()] = attribute.type().c_str();
    }
    loaded.attributes["display_origin"] = std::to_string(spec.full_x) + " " + std::to_string(spec.full_y);
    loaded.attributes["data_origin"] = std::to_string(spec.x) + " " + std::to_string(spec.y);
    return loaded;
}

TestImage flat_image(const Color& color, const Format& format)
{
    return make_image([&](int, int) { return color; }, format.box(), format);
}

double srgb_to_linear(double value)
{
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

} // namespace pragmatte::test
