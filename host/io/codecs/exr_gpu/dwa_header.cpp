#include "host/io/codecs/exr_gpu/dwa_header.h"

#include "host/io/simd.h"

#include <algorithm>
#include <array>
#include <map>

namespace pragmatte::exr {
namespace {

/// The library writes about a hundred bytes of rules at most.
constexpr std::size_t longest_header = 320;

enum class Scheme { Deflated, Lossy, Runs };

struct Rule {
    /// Of a channel's name, after its last dot.
    std::string_view suffix;
    /// The format's number for a type of value.
    int type = 0;
    bool ignores_case = false;
    Scheme scheme = Scheme::Deflated;
    /// 0 to 2 for red, green and blue, or else -1.
    int color = -1;

    bool matches(std::string name_suffix, const StoredChannel& channel) const
    {
        for (char& letter : name_suffix)
            if (ignores_case && letter >= 'A' && letter <= 'Z')
                letter += 'a' - 'A';
        return name_suffix == suffix && type == (channel.is_integer ? 0 : channel.type == PixelType::Half ? 1 : 2);
    }
};

/// Each is a suffix that ends in a zero, a byte of flags, and a type.
std::optional<std::vector<Rule>> parse_rules(std::string_view bytes)
{
    std::vector<Rule> rules;
    while (!bytes.empty()) {
        const std::size_t end = bytes.find('\0');
        if (end == std::string_view::npos || bytes.size() < end + 3)
            return std::nullopt;
        const int flags = static_cast<unsigned char>(bytes[end + 1]);
        const Rule rule{bytes.substr(0, end), static_cast<unsigned char>(bytes[end + 2]), (flags & 1) != 0,
                        static_cast<Scheme>(flags >> 2 & 3), (flags >> 4) - 1};
        if (rule.type > 2 || rule.scheme > Scheme::Runs || rule.color > 2)
            return std::nullopt;
        rules.push_back(rule);
        bytes.remove_prefix(end + 3);
    }
    return rules;
}

} // namespace

std::optional<DwaHeader> read_dwa_header(const ExrChunkFile& file, const ExrChunk& chunk)
{
    std::array<char, longest_header> bytes{};
    const std::size_t size = std::min(bytes.size(), chunk.packed_size);
    if (!file.read(chunk.offset, std::as_writable_bytes(std::span(bytes).first(size))))
        return std::nullopt;
    DwaHeader header{simd::load<DwaSizes>(bytes.data())};
    const DwaSizes& sizes = header.sizes;
    // The size of the rules counts itself.
    const std::size_t end = sizeof sizes + simd::load<std::uint16_t>(&bytes[sizeof sizes]);
    if (sizes.version != 2 || sizes.ac_is_deflated > 1 || end < header.size() || end > size)
        return std::nullopt;
    header.rules.assign(bytes.begin() + header.size(), bytes.begin() + end);
    std::size_t left = chunk.packed_size - end;
    for (const std::uint64_t stream : {sizes.deflated_packed, sizes.ac_packed, sizes.dc_packed, sizes.runs_packed}) {
        if (stream > left)
            return std::nullopt;
        left -= stream;
    }
    return header;
}

std::optional<DwaChannels> sort_dwa_channels(std::string_view rules, const std::vector<StoredChannel>& channels)
{
    const auto parsed = parse_rules(rules);
    if (!parsed)
        return std::nullopt;
    // The last rule that matches a channel decides.
    std::vector<Scheme> schemes(channels.size(), Scheme::Deflated);
    std::map<std::string, std::vector<int>> colors_of_layers;
    for (int index = 0; index < std::ssize(channels); ++index) {
        const std::string& name = channels[index].name;
        const std::size_t dot = name.rfind('.');
        const std::string layer = dot == std::string::npos ? "" : name.substr(0, dot);
        for (const Rule& rule : *parsed) {
            if (!rule.matches(name.substr(dot + 1), channels[index]))
                continue;
            schemes[index] = rule.scheme;
            if (rule.color >= 0)
                colors_of_layers.try_emplace(layer, 3, no_channel).first->second[rule.color] = index;
        }
    }

    DwaChannels sorted;
    std::vector<bool> is_grouped(channels.size());
    for (const auto& [layer, colors] : colors_of_layers) {
        if (std::ranges::count(colors, no_channel) > 0)
            continue;
        for (const int index : colors) {
            if (schemes[index] != Scheme::Lossy || is_grouped[index])
                return std::nullopt;
            is_grouped[index] = true;
        }
        sorted.lossy.push_back(colors);
    }
    for (int index = 0; index < std::ssize(channels); ++index) {
        if (schemes[index] != Scheme::Lossy)
            (schemes[index] == Scheme::Runs ? sorted.in_runs : sorted.deflated).push_back(index);
        else if (channels[index].is_integer)
            return std::nullopt;
        else if (!is_grouped[index])
            sorted.lossy.push_back({index});
    }
    return sorted;
}

} // namespace pragmatte::exr
