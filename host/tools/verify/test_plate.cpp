#include "host/tools/verify/test_plate.h"

#include "host/core/device/raster.h"
#include "host/engine/evaluate/channel_choice.h"
#include "host/engine/evaluate/node_context.h"
#include "host/nodes/cryptomatte/manifest.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

namespace pragmatte {
namespace {

using Color = std::array<float, 4>;

/// One point of one plate, in the format's pixels.
struct Place {
    float x;
    float y;
    float number;
    float frame;

    /// From the middle of a disc that moves with time, in its radii.
    float across() const { return (x - 62 - 31 * std::fmod(number, 3.0F) - 2 * frame) / 34; }
    float up() const { return (y - 70 + 9 * std::fmod(number, 4.0F)) / 34; }
    float disc() const { return std::clamp((1 - std::hypot(across(), up())) * 12, 0.0F, 1.0F); }
};

Color colors(const Place& at)
{
    const float u = at.x / test_plate_format.width;
    const float v = at.y / test_plate_format.height;
    const bool is_dark = (static_cast<int>(at.x) / 12 + static_cast<int>(at.y) / 12) % 2 == 0;
    const float grain = static_cast<float>((static_cast<int>(at.x) * 73 + static_cast<int>(at.y) * 151) % 31) / 900;
    const float glint = 6 * std::max(0.0F, 1 - 5 * std::hypot(at.across() + 0.35F, at.up() - 0.4F));
    const float shade = is_dark ? 0.55F : 1.0F;
    const Color wall{u * u * shade + grain, (0.05F + 0.6F * v) * shade, (0.7F - 0.7F * u) * shade + grain, 1};
    const Color disc{0.75F - 0.2F * at.across() + glint, 0.25F + 0.2F * at.up() + glint, 0.05F + glint, 1};
    // The first plate is a background that fades at the top; the others are elements with a faint surround.
    const float wall_alpha =
        at.number == 0 ? std::min(1.0F, 4 * (1 - v)) : std::max(0.0F, 2 * std::abs(0.5F - v) - 0.3F);
    Color color;
    for (std::size_t channel = 0; channel < color.size(); ++channel)
        color[channel] = std::lerp(wall[channel] * wall_alpha, disc[channel], at.disc());
    std::rotate(color.begin(), color.begin() + static_cast<int>(at.number) % 3, color.begin() + 3);
    return color;
}

Color depth(const Place& at)
{
    return {at.disc() > 0.5F ? 2 : 3 + at.y / 16};
}

Color motion(const Place& at)
{
    return at.disc() > 0.5F ? Color{6, 2} : Color{at.y / 100, 0};
}

Color normals(const Place& at)
{
    const float height = 1 - at.across() * at.across() - at.up() * at.up();
    return height > 0 ? Color{at.across(), at.up(), std::sqrt(height)} : Color{0, 0, 1};
}

Color objects(const Place& at)
{
    static const float disc = std::bit_cast<float>(cryptomatte_id("disc"));
    static const float wall = std::bit_cast<float>(cryptomatte_id("wall"));
    const float share = at.disc();
    return share > 0.5F ? Color{disc, share, wall, 1 - share} : Color{wall, 1 - share, disc, share};
}

void add_layer(const NodeContext& context, Picture& picture, const ChannelGroup& group, Color (*formula)(const Place&))
{
    const Place start{0, 0, static_cast<float>(context.parameters.number("number")), static_cast<float>(context.time)};
    const auto fill = [start, formula, scale = static_cast<float>(context.scale)](const TaskContext& task) {
        auto* pixel = reinterpret_cast<Color*>(task.output.buffer->on_host(Access::Overwrite));
        const Box& box = task.output.box;
        for (int y = box.y; y < box.t; ++y) {
            for (int x = box.x; x < box.r; ++x)
                *pixel++ = formula({(x + 0.5F) / scale, (y + 0.5F) / scale, start.number, start.frame});
        }
    };
    const Hash settings = Hasher().add(group.layer).add(start.number).add(start.frame).add(context.scale).finish();
    const Task task{.name = "test plate", .settings = settings, .is_source = true, .run = fill};
    picture.assign(group, context.stages.add({context.name, picture.box, task}));
}

ChannelGroup four_channels(const std::string& layer)
{
    return {layer, {layer + ".R", layer + ".G", layer + ".B", layer + ".A"}};
}

Picture evaluate(const NodeContext& context, std::span<const Picture* const>)
{
    const int shift = context.parameters.integer("number") % 4 * 7;
    const Box box = context.parameters.flag("cropped") ? Box{41 + shift, 33 - shift / 2, 121 + shift, 96 - shift / 2}
                                                       : test_plate_format.box();
    Picture picture{scaled(test_plate_format, context.scale), scaled(box, context.scale)};
    add_layer(context, picture, rgba_group(), colors);
    add_layer(context, picture, {"depth", {"depth.Z"}}, depth);
    add_layer(context, picture, {"forward", {"forward.u", "forward.v"}}, motion);
    add_layer(context, picture, {"normals", {"normals.X", "normals.Y", "normals.Z"}}, normals);
    add_layer(context, picture, four_channels("Objects00"), objects);
    const std::vector<ChannelGroup> built_in = picture.groups();
    std::istringstream layers(context.parameters.text("layers"));
    for (std::string name; std::getline(layers, name, ',');) {
        const std::string layer(layer_of(full_channel_name(name)));
        const auto is_it = [&](const ChannelGroup& group) { return group.layer == layer; };
        if (layer != "rgb" && !picture.channels.contains(name) && std::none_of(built_in.begin(), built_in.end(), is_it))
            add_layer(context, picture, name == layer ? four_channels(layer) : ChannelGroup{layer, {name}}, colors);
    }
    return picture;
}

} // namespace

OperatorHandle test_plate_operator()
{
    static const NativeNode node{
        "test", R"(void host_plate(int number = 0, bool cropped = false, string layers = "");)", evaluate};
    static const OperatorHandle op = std::make_shared<Operator>(Operator{
        .definition = parse_declaration({"host_plate", std::string(node.declaration)}, node.common), .native = &node});
    return op;
}

} // namespace pragmatte
