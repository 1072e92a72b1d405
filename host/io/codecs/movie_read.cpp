#include "host/core/base/error.h"
#include "host/core/base/usable_memory.h"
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
/// The most frames that are decoded at once for someone who plays backwards.
constexpr int longest_rewind = 256;
/// This many decoders stay alive, and up to the most if they are all in use.
constexpr std::size_t usual_decoders = 8;
constexpr std::size_t most_decoders = 64;

std::vector<std::string> decoding_command(const MovieStream& stream, int first)
{
    std::vector<std::string> command{"ffmpeg", "-v", "error", "-nostdin", "-xerror", "-copyts"};
    command.insert(command.end(), stream.options.begin(), stream.options.end());
    std::string skip = fmt::format("trim=start_frame={}", first);
    if (const std::vector<std::int64_t>& times = stream.index.times; !times.empty())
        skip = fmt::format("trim=start_pts={}",
                           times[first] - (first > 0 ? (times[first] - times[first - 1] - 1) / 2 : 0));
    // Seeking only saves time: the frame is chosen by its timestamp.
    if (const auto seconds = stream.index.seek_time(first))
        command.insert(command.end(),
                       {"-noaccurate_seek", "-seek_timestamp", "1", "-ss", fmt::format("{:.6f}", *seconds)});
    for (std::string& argument : input_arguments(stream.path))
        command.push_back(std::move(argument));
    command.insert(command.end(), {"-map", "0:V:0", "-vf", skip + "," + stream.filters, "-fps_mode", "passthrough",
                                   "-pix_fmt", stream.planes.pixel_format(), "-f", "rawvideo", "pipe:1"});
    return command;
}

/// An ffmpeg that is part of the way through a movie.
class Decoder {
public:
    /// It keeps up to `bytes` of frames.
    Frame frame(const MovieStream& stream, int wanted, std::size_t bytes, const Cancellation& cancellation)
    {
        const std::lock_guard lock(mutex_);
        const int room = static_cast<int>(std::clamp<std::size_t>(bytes / stream.planes.bytes(), 1, longest_rewind));
        if (!process_ || wanted < next_ - std::ssize(backlog_) || wanted > next_ + reach_ahead)
            restart(stream, wanted, room);
        for (; next_ <= wanted; ++next_) {
            cancellation.check();
            auto frame = std::make_shared<std::vector<std::byte>>(stream.planes.bytes());
            if (!process_->read(*frame))
                fail(wanted, cancellation);
            backlog_.push_back(std::move(frame));
            if (next_ > turned_at_ + reach_back)
                rewind_ = 0;
            while (std::ssize(backlog_) > std::min(std::max(rewind_, reach_back), room))
                backlog_.pop_front();
        }
        return backlog_[backlog_.size() - (next_ - wanted)];
    }

private:
    void restart(const MovieStream& stream, int wanted, int room)
    {
        require_program("ffmpeg");
        // Someone who steps back is likely to step back again. Each start decodes from a key frame, so the longer they
        // go on, the more frames each start keeps.
        const bool went_back = process_ && wanted < next_;
        rewind_ = went_back ? std::min(std::max(4 * rewind_, 2 * reach_back), room) : 0;
        turned_at_ = wanted;
        next_ = went_back ? std::max(0, wanted + 1 - rewind_) : wanted;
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
    /// How many frames the last step back decoded, and the last of them.
    int rewind_ = 0;
    int turned_at_ = 0;
    /// The frames just before `next_`.
    std::deque<Frame> backlog_;
};

/// A movie that is read at two places, as in a dissolve with itself, gets a decoder for each.
class Decoders {
public:
    struct Lease {
        std::shared_ptr<Decoder> decoder;
        /// Its share of the memory for decoded frames.
        std::size_t bytes = 0;
    };

    Lease near(const Hash& identity, int frame)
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
        if (nearest == entries_.end() || distance(*nearest) == out_of_reach) {
            alive_ = std::max(alive_ - 1, usual_decoders);
            entries_.push_front({identity});
        } else {
            // Its decoder was ended while it was still in use, so there were too few.
            alive_ = std::min(alive_ + (nearest->decoder ? 0 : 1), most_decoders);
            std::rotate(entries_.begin(), nearest, nearest + 1);
        }
        Entry& entry = entries_.front();
        entry.frame = frame;
        if (!entry.decoder)
            entry.decoder = std::make_shared<Decoder>();
        entries_.resize(std::min(entries_.size(), most_decoders));
        for (std::size_t index = alive_; index < entries_.size(); ++index)
            entries_[index].decoder.reset();
        return {entry.decoder, backlog_bytes_ / std::clamp<std::size_t>(entries_.size(), 2, alive_)};
    }

private:
    static constexpr int out_of_reach = reach_ahead + 1;

    struct Entry {
        Hash identity;
        /// The last that was asked for.
        int frame = 0;
        /// Null once it has been ended.
        std::shared_ptr<Decoder> decoder;
    };

    const std::size_t backlog_bytes_ = std::min(std::size_t{2} << 30, usable_memory() / 4);
    std::mutex mutex_;
    std::size_t alive_ = usual_decoders;
    /// The most recently used first.
    std::deque<Entry> entries_;
};

} // namespace

Frame decode_frame(const MovieStream& stream, const Hash& identity, int frame, const Cancellation& cancellation)
{
    static Decoders decoders;
    if (frame < 0 || frame >= stream.index.frames)
        throw Error(fmt::format("it has no frame {}", frame + 1));
    const auto lease = decoders.near(identity, frame);
    return lease.decoder->frame(stream, frame, lease.bytes, cancellation);
}

} // namespace pragmatte
