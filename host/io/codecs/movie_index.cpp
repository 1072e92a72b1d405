#include "host/io/codecs/movie_index.h"

#include "host/core/base/error.h"
#include "host/core/base/frame_range.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace pragmatte {
namespace {

/// No codec stores a frame further than this from where it is shown.
constexpr int most_reordering = 16;
/// This many packets tell how a stream is laid out.
constexpr int sample_packets = 48;

struct Packet {
    std::optional<std::int64_t> shown;
    std::optional<std::int64_t> decoded;
    bool is_key = false;
    /// By an edit list: it only leads up to a frame that is shown.
    bool is_hidden = false;
};

std::vector<Packet> packets_of(const ProbeReport& report)
{
    std::vector<Packet> packets;
    for (const Record& packet : report.root().list("packets")) {
        const std::string flags = packet.text("flags");
        packets.push_back({packet.integer("pts"), packet.integer("dts"), flags.starts_with('K'),
                           flags.find('D') != std::string::npos});
    }
    return packets;
}

ProbeReport list_packets(const std::string& path, std::size_t count)
{
    return run_ffprobe(path, count, {"-show_entries", "packet=pts,dts,flags"});
}

/// Whether the first packet is a key frame, and is shown before all others.
bool starts_cleanly(const std::vector<Packet>& packets)
{
    const Packet& first = packets.front();
    return first.is_key && std::ranges::all_of(packets, [&](const Packet& packet) {
               return packet.shown && packet.shown >= first.shown;
           });
}

/// A container that does not know when reordered frames are shown numbers them as they are stored.
bool may_be_stored_order(const std::vector<Packet>& packets, bool is_reordered)
{
    return is_reordered && !std::ranges::all_of(packets, &Packet::is_key) &&
           std::ranges::is_sorted(packets, {}, &Packet::shown);
}

/// The times of a QuickTime or MXF file whose header states its length, and a constant rate that its first packets
/// bear out. Otherwise none.
std::vector<std::int64_t> stated_times(const std::string& path, const ProbeReport& start, const MovieIndex& index)
{
    const Record stream = start.root().list("streams").front();
    const std::string container = start.root().part("format").text("format_name");
    const double ticks = 1 / (stream.ratio("r_frame_rate") * index.seconds_per_tick);
    if (!(ticks > 0.5 && ticks < 1e9) || std::abs(ticks - std::round(ticks)) > 1e-6)
        return {};
    const std::int64_t step = std::llround(ticks);
    const std::int64_t duration = stream.integer("duration_ts").value_or(0);
    const std::int64_t count = duration / step;
    const bool is_constant =
        container.starts_with("mov")
            ? stream.integer("nb_frames") == count && stream.text("avg_frame_rate") == stream.text("r_frame_rate")
            : container == "mxf" && step == 1 && !index.is_reordered;
    if (!is_constant || duration % step != 0 || count < 1 || count > frame_limit || !start.errors.empty())
        return {};

    const std::vector<Packet> packets = packets_of(index.is_reordered ? list_packets(path, sample_packets) : start);
    if (packets.empty() || !starts_cleanly(packets) || may_be_stored_order(packets, index.is_reordered))
        return {};
    const std::int64_t first = packets.front().shown.value_or(0);
    for (const Packet& packet : packets)
        if (packet.is_hidden || (packet.shown.value_or(0) - first) % step != 0)
            return {};
    std::vector<std::int64_t> times(count);
    for (std::int64_t frame = 0; frame < count; ++frame)
        times[frame] = first + frame * step;
    return times;
}

struct Pictures {
    int count = 0;
    std::optional<std::int64_t> first_time;
};

/// What decoding the first packets gives, or all if `packets` is 0.
Pictures decode_start(const std::string& path, std::size_t packets)
{
    const ProbeReport report = run_ffprobe(path, packets, {"-threads", "auto", "-show_entries", "frame=pts"});
    const std::vector<Record> frames = report.root().list("frames");
    return {static_cast<int>(frames.size()), frames.empty() ? std::nullopt : frames.front().integer("pts")};
}

int count_shown(std::span<const Packet> packets)
{
    return static_cast<int>(std::ranges::count(packets, false, &Packet::is_hidden));
}

/// A movie that was cut without encoding it again may start with frames that refer to others that are gone, and only
/// the decoder knows which.
Pictures count_pictures(const std::string& path, const std::vector<Packet>& packets)
{
    if (starts_cleanly(packets))
        return {count_shown(packets), packets.front().shown};
    const auto first_key = std::ranges::find(packets, true, &Packet::is_key) - packets.begin();
    const std::span sample =
        std::span(packets).first(std::min<std::size_t>(first_key + sample_packets, packets.size()));
    const Pictures pictures = decode_start(path, sample.size());
    const int lost = count_shown(sample) - pictures.count;
    // Packets are not frames at all where each field has its own.
    if (lost > first_key + most_reordering)
        return decode_start(path, 0);
    return {count_shown(packets) - lost, pictures.first_time};
}

/// Time starts again where two recordings were joined.
bool runs_forward(const std::vector<Packet>& packets)
{
    std::vector<std::int64_t> times;
    for (const Packet& packet : packets)
        if (packet.decoded)
            times.push_back(*packet.decoded);
    return std::ranges::is_sorted(times);
}

void scan(const std::string& path, const Record& stream, MovieIndex& index)
{
    const ProbeReport report = list_packets(path, 0);
    const std::vector<Packet> packets = packets_of(report);
    const Pictures pictures = packets.empty() ? Pictures{} : count_pictures(path, packets);
    if (pictures.count < 1)
        throw Error("it has no video");
    index.frames = pictures.count;
    index.is_cut_short = report.errors.find("ended prematurely") != std::string::npos ||
                         (stream.integer("nb_frames") > std::ssize(packets) && !report.errors.empty());

    for (const Packet& packet : packets) {
        if (packet.shown && !packet.is_hidden && packet.shown >= pictures.first_time)
            index.times.push_back(*packet.shown);
        if (packet.shown && packet.is_key)
            index.key_times.push_back(*packet.shown);
    }
    std::ranges::sort(index.times);
    std::ranges::sort(index.key_times);
    if (std::ssize(index.times) != index.frames || std::ranges::adjacent_find(index.times) != index.times.end() ||
        index.key_times.empty() || !runs_forward(packets) || may_be_stored_order(packets, index.is_reordered))
        index.times.clear();
}

} // namespace

std::optional<double> MovieIndex::seek_time(int frame) const
{
    if (times.empty())
        return std::nullopt;
    // A seek may land early at no harm. It aims earlier than the frame's own key frame, because frames that are shown
    // before a key frame may be stored after it.
    if (key_times.empty()) {
        const int earlier = frame - (is_reordered ? most_reordering : 0);
        return earlier > 0 ? std::optional(static_cast<double>(times[earlier]) * seconds_per_tick) : std::nullopt;
    }
    const auto keys = std::ranges::upper_bound(key_times, times[frame]);
    return keys - key_times.begin() > 2 ? std::optional(static_cast<double>(*(keys - 2)) * seconds_per_tick)
                                        : std::nullopt;
}

MovieIndex index_movie(const std::string& path, const ProbeReport& start)
{
    const Record stream = start.root().list("streams").front();
    MovieIndex index{.seconds_per_tick = stream.ratio("time_base"), .is_reordered = stream.integer("has_b_frames") > 0};
    index.times = stated_times(path, start, index);
    index.frames = static_cast<int>(index.times.size());
    if (index.times.empty())
        scan(path, stream, index);
    return index;
}

} // namespace pragmatte
