#include "host/batch/batch.h"

#include "host/batch/frame_job.h"
#include "host/core/base/error.h"
#include "host/core/base/frame_range.h"
#include "host/core/base/parallel.h"
#include "host/graph/expansion.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace pragmatte {
namespace {

/// How many frames are evaluated before their turn, to see which results they will need.
constexpr std::size_t lookahead = 4;

/// Codecs that use one thread need several frames to fill a machine; each frame costs memory.
std::size_t most_in_flight()
{
    return std::min(thread_count(), 2 + thread_count() / 4);
}

/// Counts which of the frames under way have each stage, so that a result stays cached exactly while one needs it.
class SharedStages {
public:
    explicit SharedStages(Renderer& renderer) : renderer_(renderer) {}

    void add(const FrameJob& job)
    {
        for (const Hash& hash : hashes_of(job))
            ++stages_[hash].users;
    }

    /// Tells the next frame what it shares, and finds the frames that it must wait for.
    FrameJob::Start plan(FrameJob& job)
    {
        FrameJob::Start start;
        std::vector<bool> is_shared;
        std::set<const FrameJob*> earlier;
        for (StageId id = 0; id < job.stages().size(); ++id) {
            Entry& entry = stages_.at(job.stages()[id].hash);
            is_shared.push_back(entry.users > 1);
            if (!entry.computed.valid())
                entry = {entry.users, &job, job.computed()};
            else if (entry.first_user && entry.first_user != &job && earlier.insert(entry.first_user).second)
                start.computed_first.push_back(entry.computed);
        }
        job.share(std::move(is_shared));
        return start;
    }

    void remove(const FrameJob& job)
    {
        for (const Hash& hash : hashes_of(job)) {
            const auto entry = stages_.find(hash);
            if (entry->second.first_user == &job)
                entry->second.first_user = nullptr;
            if (--entry->second.users == 0) {
                renderer_.forget(hash);
                stages_.erase(entry);
            }
        }
    }

private:
    struct Entry {
        int users = 0;
        /// Until that frame is concluded.
        const FrameJob* first_user = nullptr;
        std::shared_future<void> computed;
    };

    static std::set<Hash> hashes_of(const FrameJob& job)
    {
        std::set<Hash> hashes;
        for (StageId id = 0; id < job.stages().size(); ++id)
            hashes.insert(job.stages()[id].hash);
        return hashes;
    }

    Renderer& renderer_;
    std::map<Hash, Entry> stages_;
};

/// Takes each frame's report, and says whether to go on.
using Conclusion = std::function<bool(FrameReport)>;

class Pipeline {
public:
    Pipeline(PassContext pass, Conclusion conclusion)
        : pass_(std::move(pass)), conclusion_(std::move(conclusion)), shared_(pass_.renderer)
    {
        for (const ScheduledWrite& write : pass_.writes)
            if (is_movie_path(write.file.text()))
                pass_.movies[write.node];
    }

    /// If it is told to stop, frames that were already in flight leave no files.
    void run(const std::vector<int>& frames)
    {
        const std::size_t room = working_share(pass_.renderer.memory_budget());
        for (auto next = frames.begin(); next != frames.end() || !waiting_.empty();) {
            for (; next != frames.end() && waiting_.size() <= lookahead; ++next) {
                pass_.options.cancellation.check();
                waiting_.push_back(std::make_unique<FrameJob>(pass_, *next));
                shared_.add(*waiting_.back());
            }
            FrameJob::Start start = shared_.plan(*waiting_.front());
            const std::size_t bytes = waiting_.front()->peak_bytes();
            while (!in_flight_.empty() && (in_flight_.size() >= most_in_flight() || bytes_in_flight_ + bytes > room))
                if (!conclude_oldest())
                    return;
            start_next(std::move(start));
        }
        while (!in_flight_.empty())
            if (!conclude_oldest())
                return;
    }

private:
    void start_next(FrameJob::Start start)
    {
        FrameJob& job = *waiting_.front();
        if (!in_flight_.empty())
            start.previous = in_flight_.back()->finished();
        job.start(threads_, std::move(start));
        bytes_in_flight_ += job.peak_bytes();
        in_flight_.push_back(std::move(waiting_.front()));
        waiting_.pop_front();
    }

    bool conclude_oldest()
    {
        FrameJob& job = *in_flight_.front();
        FrameReport report = job.conclude();
        bytes_in_flight_ -= job.peak_bytes();
        shared_.remove(job);
        in_flight_.pop_front();
        return conclusion_(std::move(report));
    }

    PassContext pass_;
    Conclusion conclusion_;
    SharedStages shared_;
    ThreadPool threads_{most_in_flight()};
    std::size_t bytes_in_flight_ = 0;
    std::deque<std::unique_ptr<FrameJob>> waiting_;
    std::deque<std::unique_ptr<FrameJob>> in_flight_;
};

std::vector<int> frames_of(const BatchPass& pass)
{
    std::vector<int> frames;
    for (const ScheduledWrite& write : pass)
        frames.insert(frames.end(), write.frames.begin(), write.frames.end());
    return in_order(std::move(frames));
}

/// What became of a frame over all passes: the worst.
enum class Outcome { Skipped, Rendered, Failed };

/// The frames that went into a movie which was never finished are lost with it.
void discount(std::map<int, Outcome>& outcomes, const std::vector<int>& frames)
{
    for (const int frame : frames)
        if (const auto found = outcomes.find(frame); found != outcomes.end() && found->second == Outcome::Rendered)
            outcomes.erase(found);
}

/// What such a pass reads may be missing, or worse, left from an older render.
std::string dependency_failed_message(const BatchPass& pass)
{
    return NodeError(pass.front().node, "not rendered, as it waits for a Write that failed").what();
}

BatchResult result_of(const std::map<int, Outcome>& outcomes)
{
    BatchResult result;
    for (const auto& [frame, outcome] : outcomes) {
        result.skipped += outcome == Outcome::Skipped ? 1 : 0;
        result.rendered += outcome == Outcome::Rendered ? 1 : 0;
        if (outcome == Outcome::Failed)
            result.failed.push_back(frame);
    }
    return result;
}

} // namespace

BatchResult render_batch(const Graph& graph, const Library& library, Renderer& renderer, const BatchOptions& options)
{
    const Expansion expanded(graph, library);
    const std::vector<int> frames = options.frames.empty() ? read_project(graph).frames() : in_order(options.frames);
    const std::vector<BatchPass> passes = schedule_writes(expanded.graph(), expanded.library(), options.writes, frames);
    int done = 0;
    int total = 0;
    for (const BatchPass& pass : passes)
        total += static_cast<int>(frames_of(pass).size());

    std::map<int, Outcome> outcomes;
    std::set<std::string> warned;
    std::set<std::string> movies;
    bool any_failed = false;
    const Conclusion conclusion = [&](FrameReport report) {
        const bool failed = !report.errors.empty();
        any_failed = any_failed || failed;
        for (const WrittenFile& file : report.written)
            if (is_movie_path(file.path))
                movies.insert(file.path);
        std::copy_if(report.skipped.begin(), report.skipped.end(), std::inserter(movies, movies.end()), is_movie_path);
        Outcome& outcome = outcomes[report.frame];
        outcome = std::max(outcome, failed               ? Outcome::Failed
                                    : report.was_skipped ? Outcome::Skipped
                                                         : Outcome::Rendered);
        report.done = ++done;
        report.total = total;
        std::erase_if(report.warnings, [&](const std::string& warning) { return !warned.insert(warning).second; });
        if (options.report)
            options.report(report);
        return !failed || options.keep_going;
    };
    for (const BatchPass& pass : passes) {
        if (!any_failed)
            Pipeline({expanded.graph(), expanded.library(), renderer, options, pass}, conclusion).run(frames_of(pass));
        else if (!options.keep_going)
            break;
        else
            for (const int frame : frames_of(pass))
                conclusion({.frame = frame, .errors = {dependency_failed_message(pass)}});
        for (const ScheduledWrite& write : pass)
            if (is_movie_path(write.file.text()) && !movies.contains(write.file.text()))
                discount(outcomes, write.frames);
    }
    return result_of(outcomes);
}

} // namespace pragmatte
