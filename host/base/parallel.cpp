#include "host/base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <memory>

namespace pragmatte {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

void parallel_for(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& body)
{
    // Isolated, so that a caller who holds a lock is never handed another caller's piece while it waits.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count),
                          [&](const tbb::blocked_range<std::size_t>& piece) { body(piece.begin(), piece.end()); });
    });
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
