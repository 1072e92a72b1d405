// One render's dealings with the result cache: what it finds there, what it promises to add, and what each was worth.
#pragma once

#include "host/engine/cache/result_cache.h"
#include "host/engine/plan/schedule.h"

#include <map>
#include <mutex>
#include <optional>

namespace pragmatte {

/// Which results a render leaves in the cache.
enum class Keep {
    Everything,
    /// The same, for a step of a drag or of playback: each takes over the memory of the draft before it at that time.
    Drafts,
    Sources,
    /// Those that another frame has claimed too, for as long as any does.
    Shared,
    Nothing,
};

class CacheSession {
public:
    /// `time` is the frame that the render is for. All arguments must outlive it.
    CacheSession(ResultCache& cache, const StageGraph& stages, Queue& queue, Keep keep, double time);
    /// The queue must have finished.
    ~CacheSession();
    CacheSession(const CacheSession&) = delete;
    CacheSession& operator=(const CacheSession&) = delete;

    /// For scheduling. What is found is held until the session ends.
    bool find(const Step& step, const Box& region);
    /// False if the schedule has become stale, as another render has computed some of it: see ResultCache::reserve.
    bool reserve(const Schedule& schedule, const Cancellation& cancellation);
    /// Puts what was found in `results`, by stage, ready for the queue. False if one was on a disk that has failed.
    bool take_found(std::vector<Raster>& results, const std::function<void(std::size_t bytes)>& make_room);

    /// Times `work`, which fills the results of these steps, and stores those to be kept. Any thread may call it.
    void compute(std::span<const ScheduledStep> steps, const std::vector<Raster>& results,
                 const std::function<void()>& work);
    /// Tells the cache what each result is worth. The queue must have finished.
    void appraise(std::span<const Demand> targets);

private:
    struct Found {
        const Step* step = nullptr;
        CachedResult result;
    };

    struct Timed {
        std::span<const ScheduledStep> steps;
        EventHandle start;
        EventHandle end;
    };

    ResultKey key_of(const Step& step) const;
    Hash role_of(const Step& step) const;
    std::optional<Retention> retention_of(const Step& step) const;
    bool is_timed() const { return keep_ != Keep::Shared && keep_ != Keep::Nothing; }

    ResultCache& cache_;
    const StageGraph& stages_;
    Queue& queue_;
    Keep keep_;
    double time_;
    std::map<StageId, Found> found_;
    std::mutex mutex_;
    /// The results that it has promised, and has yet to store.
    std::map<const Step*, Retention> reserved_;
    std::vector<ResultKey> unappraised_;
    std::vector<Timed> timed_;
};

} // namespace pragmatte
