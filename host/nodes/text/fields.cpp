#include "host/nodes/text/fields.h"

#include "host/graph/literals.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace pragmatte {
namespace {

/// Non-drop, from frame 0 at midnight.
std::string timecode(double frame, double fps)
{
    const long long rate = std::llround(std::clamp(fps, 1.0, 1e6));
    const long long day = rate * 24 * 60 * 60;
    const long long count = (std::llround(std::fmod(std::floor(frame), day)) + day) % day;
    const long long seconds = count / rate;
    return fmt::format("{:02}:{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60, count % rate);
}

template <class Map>
const typename Map::mapped_type* look_up(const Map& map, const std::string& key, std::string_view kind,
                                         const NodeContext& context)
{
    if (const auto found = map.find(key); found != map.end())
        return &found->second;
    std::vector<std::string> keys;
    keys.reserve(map.size());
    for (const auto& entry : map)
        keys.push_back(entry.first);
    context.warn(fmt::format("no {} \"{}\"{}", kind, key, did_you_mean(key, keys)));
    return nullptr;
}

std::optional<std::string> field_value(std::string_view field, const NodeContext& context, const Picture& picture)
{
    const std::string_view name = field.substr(0, field.find(':'));
    const std::string argument(field.substr(std::min(name.size() + 1, field.size())));
    const auto padded = [&](double number) {
        return fmt::format("{:0{}}", number + 0.0, std::clamp(as_integer(argument).value_or(1), 1, 32));
    };
    if (name == "frame")
        return padded(context.time);
    if (name == "width" || name == "height")
        return padded(std::round((name == "width" ? picture.format.width : picture.format.height) / context.scale));
    if (name == "timecode")
        return timecode(context.time, context.project.fps);
    if (name == "var") {
        const std::string* value = look_up(context.project.vars, argument, "variable", context);
        return value ? std::optional(*value) : std::nullopt;
    }
    if (name == "metadata") {
        const Metadata none;
        const Value* value = look_up(picture.metadata ? *picture.metadata : none, argument, "metadata", context);
        return value ? std::optional(value->text() ? *value->text() : to_json(*value)) : std::nullopt;
    }
    context.warn(fmt::format("no field \"{}\"{}", name,
                             did_you_mean(name, {"frame", "timecode", "width", "height", "metadata", "var"})));
    return std::nullopt;
}

} // namespace

std::string expand_fields(std::string_view message, const NodeContext& context, const Picture& picture)
{
    std::string text;
    while (!message.empty()) {
        const std::size_t end = message.starts_with('{') ? message.find_first_of("{}", 1) : std::string_view::npos;
        if (message.starts_with("{{") || message.starts_with("}}")) {
            text += message.front();
            message.remove_prefix(2);
        } else if (end != std::string_view::npos && message[end] == '}') {
            text += field_value(message.substr(1, end - 1), context, picture)
                        .value_or(std::string(message.substr(0, end + 1)));
            message.remove_prefix(end + 1);
        } else {
            text += message.front();
            message.remove_prefix(1);
        }
    }
    return text;
}

} // namespace pragmatte
