#include "host/core/base/error.h"
#include "host/core/base/process.h"
#include "host/io/codecs/movie.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include <map>
#include <optional>
#include <sstream>
#include <tuple>

namespace pragmatte {
namespace {

/// One line of ffprobe's compact output: `stream|width=1920|height=1080`.
class Record {
public:
    explicit Record(const std::string& line)
    {
        std::istringstream fields(line);
        std::getline(fields, kind, '|');
        for (std::string field; std::getline(fields, field, '|');)
            if (const std::size_t equals = field.find('='); equals != std::string::npos)
                values_.emplace(field.substr(0, equals), field.substr(equals + 1));
    }

    std::string text(const std::string& key) const { return values_.contains(key) ? values_.at(key) : ""; }

    std::optional<std::int64_t> integer(const std::string& key) const { return integer_in(text(key)); }

    /// Of `30000/1001` or `4:3`; 0 if it is unknown.
    double ratio(const std::string& key) const
    {
        const std::string both = text(key);
        const auto above = static_cast<double>(integer_in(both).value_or(0));
        const auto below = static_cast<double>(integer_in(both.substr(both.find_first_of("/:") + 1)).value_or(0));
        return below > 0 ? above / below : 0;
    }

    std::string kind;

private:
    static std::optional<std::int64_t> integer_in(const std::string& text)
    {
        std::int64_t value = 0;
        const bool found = std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
        return found ? std::optional(value) : std::nullopt;
    }

    std::map<std::string, std::string> values_;
};

struct Probe {
    std::vector<Record> streams;
    std::map<std::string, Record> pixel_formats;
    /// Of the frames that are shown, in the file's order.
    std::vector<std::optional<std::int64_t>> times;
    std::vector<std::int64_t> key_times;
    std::int64_t packets = 0;
    std::int64_t rotation = 0;
};

Probe run_probe(const std::string& path)
{
    require_program("ffprobe");
    std::vector<std::string> command{"ffprobe",
                                     "-v",
                                     "error",
                                     "-of",
                                     "compact",
                                     "-select_streams",
                                     "V:0",
                                     "-show_pixel_formats",
                                     "-show_streams",
                                     "-show_entries",
                                     "packet=pts,flags"};
    for (std::string& argument : input_arguments(path))
        command.push_back(std::move(argument));
    const ProcessResult result = run_process(command);
    if (result.status != 0)
        throw Error(fmt::format("it is damaged, or not a movie ({})", first_complaint(result.errors)));

    Probe probe;
    std::istringstream lines(result.output);
    for (std::string line; std::getline(lines, line);) {
        const Record record(line);
        probe.rotation = record.integer("rotation").value_or(probe.rotation);
        if (record.kind == "stream")
            probe.streams.push_back(record);
        else if (record.kind == "pixel_format")
            probe.pixel_formats.emplace(record.text("name"), record);
        if (record.kind != "packet")
            continue;
        const std::string flags = record.text("flags");
        const auto time = record.integer("pts");
        ++probe.packets;
        // An edit list hides the frames marked D, which only lead up to the first one.
        if (flags.find('D') == std::string::npos)
            probe.times.push_back(time);
        if (flags.starts_with('K') && time)
            probe.key_times.push_back(*time);
    }
    if (probe.streams.empty() || probe.times.empty())
        throw Error("it has no video");
    if (const auto listed = probe.streams.front().integer("nb_frames");
        listed && *listed > probe.packets && !result.errors.empty())
        throw Error(fmt::format("the file is truncated: it has {} of its {} frames", probe.packets, *listed));
    return probe;
}

void choose_matrix(const std::string& name, Planes& planes)
{
    const bool is_known = !name.empty() && name != "unknown" && name != "reserved";
    // Players take an untagged movie to be Rec. 601 only at the sizes of standard definition.
    const bool is_601 =
        is_known ? name == "bt470bg" || name == "smpte170m" : planes.width < 1280 && planes.height <= 576;
    const auto weights = is_601                       ? std::pair(0.299, 0.114)
                         : name.starts_with("bt2020") ? std::pair(0.2627, 0.0593)
                         : name == "smpte240m"        ? std::pair(0.212, 0.087)
                         : name == "fcc"              ? std::pair(0.30, 0.11)
                                                      : std::pair(0.2126, 0.0722);
    std::tie(planes.red_weight, planes.blue_weight) = weights;
}

Planes planes_of(const Probe& probe)
{
    const Record& stream = probe.streams.front();
    const std::string name = stream.text("pix_fmt");
    if (!probe.pixel_formats.contains(name))
        throw Error(fmt::format("ffmpeg cannot decode its codec, {}", stream.text("codec_name")));
    const Record& format = probe.pixel_formats.at(name);
    check_image_size(stream.integer("width").value_or(0), stream.integer("height").value_or(0));

    Planes planes{static_cast<int>(stream.integer("width").value_or(0)),
                  static_cast<int>(stream.integer("height").value_or(0))};
    const std::int64_t bits = format.integer("bit_depth").value_or(8);
    planes.bits = bits <= 8 ? 8 : bits == 10 || bits == 12 ? static_cast<int>(bits) : 16;
    planes.has_alpha = format.text("flags:alpha") == "1";
    const bool is_grey = format.integer("nb_components") < 3;
    planes.is_rgb = format.text("flags:rgb") == "1" || is_grey;
    planes.full_range = planes.is_rgb || name.starts_with("yuvj") || stream.text("color_range") == "pc";
    choose_matrix(stream.text("color_space"), planes);
    return planes;
}

} // namespace

MovieStream probe_movie(const std::string& path, ImageHeader& header)
{
    const Probe probe = run_probe(path);
    const Record& stream = probe.streams.front();
    MovieStream movie{path, planes_of(probe), {}, probe.key_times, stream.ratio("time_base")};
    if (std::all_of(probe.times.begin(), probe.times.end(), [](const auto& time) { return time.has_value(); }))
        for (const auto& time : probe.times)
            movie.times.push_back(time.value_or(0));
    std::sort(movie.times.begin(), movie.times.end());
    std::sort(movie.key_times.begin(), movie.key_times.end());

    double aspect = stream.ratio("sample_aspect_ratio");
    // ffmpeg turns the frames upright.
    if (std::abs(probe.rotation) % 180 == 90) {
        std::swap(movie.planes.width, movie.planes.height);
        aspect = aspect > 0 ? 1 / aspect : 1;
    }
    header.format = {movie.planes.width, movie.planes.height, aspect};
    header.parts = {header.format.box()};
    for (int index = 0; index < (movie.planes.has_alpha ? 4 : 3); ++index)
        header.channels.push_back({std::string(1, "RGBA"[index]), PixelType::Uint16, 0, index});
    header.encoding = movie.planes.bits > 8 ? FileEncoding::Bits16 : FileEncoding::Bits8;
    header.alpha = movie.planes.has_alpha ? AlphaMode::Straight : AlphaMode::AsIs;
    header.movie_frames = static_cast<int>(probe.times.size());
    header.fps = stream.ratio("r_frame_rate");
    return movie;
}

} // namespace pragmatte
