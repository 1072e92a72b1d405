#include "host/nodes/track/follow.h"

#include "host/core/base/error.h"
#include "host/core/base/parallel.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/graph/expansion.h"
#include "host/graph/resolver.h"
#include "host/nodes/track/pattern.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

namespace pragmatte {
namespace {

struct Settings {
    int radius = 0;
    int reach = 0;
    double least_correlation = 0;
};

/// One track, from frame to frame.
class Follower {
public:
    Follower(int track, Point start, const Settings& settings)
        : found_{track}, settings_(settings), pose_(Matrix::translation(start))
    {
    }

    const FollowedTrack& found() const { return found_; }
    bool lost() const { return !found_.loss.empty(); }

    /// What it needs to see of the next frame.
    Box window() const
    {
        const Box searched = covered(guess(), settings_.radius + settings_.reach);
        return lost() ? Box{} : grow(searched, Patch::margin, Patch::margin);
    }

    void advance(int frame, const Patch& patch, const Box& picture)
    {
        if (lost())
            return;
        const bool starts = !pattern_;
        if (starts)
            pattern_.emplace(patch, pose_({}), settings_.radius);
        const Match match = starts ? Match{pose_, 1} : pattern_->find(patch, guess(), settings_.reach);
        if (const std::string cause = fault_of(match, picture); !cause.empty()) {
            found_.loss = fmt::format("{} {} at frame {}: {}", track_name(found_.track),
                                      starts ? "cannot start" : "was lost", frame, cause);
            return;
        }
        velocity_ = match.pose({}) - pose_({});
        pose_ = match.pose;
        found_.keys[frame] = pose_({});
    }

private:
    Matrix guess() const { return Matrix::translation(velocity_) * pose_; }

    static Box covered(const Matrix& pose, double radius)
    {
        const auto [x, y, w] = pose.rows;
        const Point extent = Point{std::abs(x[0]) + std::abs(x[1]), std::abs(y[0]) + std::abs(y[1])} * radius;
        return Box::around(x[2] - extent.x, y[2] - extent.y, x[2] + extent.x, y[2] + extent.y);
    }

    std::string fault_of(const Match& match, const Box& picture) const
    {
        const bool matches = match.correlation >= settings_.least_correlation;
        const Box square = covered(matches ? match.pose : guess(), settings_.radius);
        if (square.empty() || !picture.contains(square))
            return "its pattern reaches outside the picture";
        if (!pattern_->has_corner())
            return "its pattern is flat or a straight edge; move it to a corner or a spot";
        if (!matches)
            return fmt::format("the best match has a correlation of {:.2f}, below min_correlation",
                               std::max(match.correlation, 0.0));
        return {};
    }

    FollowedTrack found_;
    Settings settings_;
    Matrix pose_;
    Point velocity_;
    std::optional<Pattern> pattern_;
};

std::vector<Follower> make_followers(const Graph& graph, const Library& library, const TrackRequest& request)
{
    ParameterResolver resolver(graph, library);
    const Parameters parameters = resolver.resolve(request.node, request.from);
    const Node& node = resolver.expansion().graph().nodes.at(request.node);
    if (node.op != "tracker")
        throw NodeError(request.node, fmt::format("it is a {}, not a tracker", node.op));
    if (node.inputs.empty() || node.inputs.front().empty())
        throw NodeError(request.node, "there is nothing to track: connect a plate to it");
    const std::vector<int> placed = placed_tracks(node);
    if (placed.empty())
        throw NodeError(request.node, "no track has been placed: set track1 to the position of a feature");

    const Settings settings{parameters.integer("pattern_size") / 2, parameters.integer("search_distance"),
                            parameters.number("min_correlation")};
    std::vector<Follower> followers;
    for (const int track : request.tracks.empty() ? placed : request.tracks) {
        if (std::find(placed.begin(), placed.end(), track) == placed.end())
            throw NodeError(request.node, track_name(track) + " has not been placed");
        followers.emplace_back(track, to_point(parameters.numbers(track_name(track))), settings);
    }
    return followers;
}

Patch patch_of(const Raster& raster, const Box& box)
{
    const std::byte* bytes = box.empty() ? nullptr : raster.buffer->on_host(Access::Read);
    return {box, [&](int x, int y) {
                Rgb color;
                std::memcpy(color.data(), bytes + raster.offset(x, y), sizeof color);
                return color;
            }};
}

} // namespace

std::vector<FollowedTrack> follow_tracks(const Graph& graph, const Library& library, Renderer& renderer,
                                         const TrackRequest& request, const TrackProgress& progress)
{
    std::vector<Follower> followers = make_followers(graph, library, request);
    std::vector<FollowedTrack> tracks(followers.size());
    for (int frame = request.from;; frame += request.to > request.from ? 1 : -1) {
        request.cancellation.check();
        Evaluator evaluator(graph, library);
        const Picture& plate = evaluator.input(request.node, 0, frame);
        StageGraph& stages = evaluator.stages();
        const StageId colors = stages.add_copy(request.node, plate.pack(rgba_group()), plate.box);
        Box seen;
        for (const Follower& follower : followers)
            seen = unite(seen, intersect(follower.window(), plate.box));
        const RenderTarget target{colors, seen};
        const Raster raster =
            renderer.render(stages, {&target, 1}, {.keep = Keep::Nothing, .cancellation = request.cancellation})
                .front();

        parallel_for(followers.size(), [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                followers[i].advance(frame, patch_of(raster, intersect(followers[i].window(), plate.box)), plate.box);
                tracks[i] = followers[i].found();
            }
        });
        if (progress)
            progress(frame, tracks);
        if (frame == request.to || std::all_of(followers.begin(), followers.end(), std::mem_fn(&Follower::lost)))
            return tracks;
    }
}

void store_tracks(Node& tracker, const std::vector<FollowedTrack>& tracks)
{
    for (const FollowedTrack& followed : tracks) {
        TrackKeys keys = followed.keys;
        keys.merge(read_track(tracker, followed.track));
        if (!followed.keys.empty())
            write_track(tracker, followed.track, keys);
    }
}

} // namespace pragmatte
