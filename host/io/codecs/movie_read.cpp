#include "host/core/base/error.h"
#include "host/io/codecs/movie.h"
#include "host/io/piped_process.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>

namespace pragmatte {
namespace {

using Frame = std::shared_ptr<const std::vector<std::byte>>;

/// Decoding this many frames costs about as much as starting another decoder.
constexpr int reach_ahead = 24;
/// Frames in flight ask a little out of order.
constexpr int reach_back = 8;
constexpr std::size_t backlog_bytes = std::size_t{256} << 20;
constexpr std::size_t most_decoders = 8;

std::vector<std::string> decoding_command(const MovieStream& stream, int first)
{
    std::vector<std::string> command{"ffmpeg", "-v", "error", "-nostdin", "-xerror", "-copyts"};
    std::string skip = fmt::format("trim=start_frame={}", first);
    if (!stream.times.empty()) {
        // Seeking only saves time. The frame is chosen by its exact timestamp, so the seek may land early, and it aims
        // a key frame earlier than needed because the frames just after one may refer to those before.
        const std::int64_t time = stream.times[first];
        skip = fmt::format("trim=start_pts={}", time);
        const auto keys = std::upper_bound(stream.key_times.begin(), stream.key_times.end(), time);
        if (keys - stream.key_times.begin() > 2)
            command.insert(command.end(),
                           {"-noaccurate_seek", "-seek_timestamp", "1", "-ss",
                            fmt::format("{:.6f}", static_cast<double>(*(keys - 2)) * stream.seconds_per_tick)});
    }
    for (std::string& argument : input_arguments(stream.path))
        command.push_back(std::move(argument));
    command.insert(command.end(),
                   {"-map", "0:V:0", "-vf", skip + "," + stream.planes.resampling_filter(), "-vsync", "passthrough",
                    "-pix_fmt", stream.planes.pixel_format(), "-f", "rawvideo", "pipe:1"});
    return command;
}

/// An ffmpeg that is part of the way through a movie.
class Decoder {
public:
    Frame frame(const MovieStream& stream, int wanted, const Cancellation& cancellation)
    {
        const std::lock_guard lock(mutex_);
        if (!process_ || wanted < next_ - std::ssize(backlog_) || wanted > next_ + reach_ahead)
            restart(stream, wanted);
        for (; next_ <= wanted; ++next_) {
            cancellation.check();
            auto frame = std::make_shared<std::vector<std::byte>>(stream.planes.bytes());
            if (!process_->read(*frame))
                fail(wanted, cancellation);
            backlog_.push_back(std::move(frame));
            if (backlog_.size() > kept(stream))
                backlog_.pop_front();
        }
        return backlog_[backlog_.size() - (next_ - wanted)];
    }

private:
    static std::size_t kept(const MovieStream& stream)
    {
        return std::clamp<std::size_t>(backlog_bytes / stream.planes.bytes(), 1, reach_back);
    }

    void restart(const MovieStream& stream, int wanted)
    {
        require_program("ffmpeg");
        // Someone who steps back is likely to step back again.
        const bool went_back = process_ && wanted < next_;
        next_ = went_back ? std::max(0, wanted + 1 - static_cast<int>(kept(stream))) : wanted;
        backlog_.clear();
        process_.emplace(decoding_command(stream, next_), PipedProcess::Stream::FromOutput);
    }

    [[noreturn]] void fail(int wanted, const Cancellation& cancellation)
    {
        process_->finish();
        const std::string errors = process_->errors();
        process_.reset();
        cancellation.check();
        throw Error(fmt::format("frame {} is missing or damaged ({})", wanted + 1, first_complaint(errors)));
    }

    std::mutex mutex_;
    std::optional<PipedProcess> process_;
    int next_ = 0;
    /// The frames just before `next_`.
    std::deque<Frame> backlog_;
};

/// A movie that is read at two places, as in a dissolve with itself, gets a decoder for each.
class Decoders {
public:
    std::shared_ptr<Decoder> near(const Hash& identity, int frame)
    {
        const std::lock_guard lock(mutex_);
        const auto distance = [&](const Entry& entry) {
            const int ahead = frame - entry.frame;
            const bool in_reach = entry.identity == identity && ahead >= -reach_back && ahead <= reach_ahead;
            return in_reach ? std::abs(ahead) : out_of_reach;
        };
        const auto nearest = std::min_element(entries_.begin(), entries_.end(), [&](const Entry& a, const Entry& b) {
            return distance(a) < distance(b);
        });
        if (nearest != entries_.end() && distance(*nearest) < out_of_reach)
            std::rotate(entries_.begin(), nearest, nearest + 1);
        else
            entries_.push_front({identity, frame, std::make_shared<Decoder>()});
        entries_.front().frame = frame;
        entries_.resize(std::min(entries_.size(), most_decoders));
        return entries_.front().decoder;
    }

private:
    static constexpr int out_of_reach = reach_ahead + 1;

    struct Entry {
        Hash identity;
        /// The last that was asked for.
        int frame = 0;
        std::shared_ptr<Decoder> decoder;
    };

    std::mutex mutex_;
    /// The most recently used first.
    std::deque<Entry> entries_;
};

} // namespace

Frame decode_frame(const MovieStream& stream, const Hash& identity, int frame, const Cancellation& cancellation)
{
    static Decoders decoders;
    if (frame < 0 || (!stream.times.empty() && frame >= std::ssize(stream.times)))
        throw Error(fmt::format("it has no frame {}", frame + 1));
    return decoders.near(identity, frame)->frame(stream, frame, cancellation);
}

} // namespace pragmatte
