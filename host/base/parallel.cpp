#include "host/base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <memory>

namespace pragmatte {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

void parallel_for(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& body)
{
    // The library orders the pieces after what came before and ahead of what follows, but ThreadSanitizer cannot see
    // that in a build that is not its own. These two say it again.
    std::atomic<int> begun;
    std::atomic<int> ended;
    ++begun;
    // Isolated, so that a caller who holds a lock is never handed another caller's piece while it waits.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count), [&](const tbb::blocked_range<std::size_t>& piece) {
            begun.load();
            body(piece.begin(), piece.end());
            ended.fetch_add(1, std::memory_order_release);
        });
    });
    ended.load();
}

void limit_threads(int count)
{
    static std::unique_ptr<tbb::global_control> limit;
    limit.reset();
    if (count > 0)
        limit = std::make_unique<tbb::global_control>(parallelism, count);
}

int thread_count()
{
    return static_cast<int>(tbb::global_control::active_value(parallelism));
}

} // namespace pragmatte
