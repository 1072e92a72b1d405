#include "host/core/base/parallel.h"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <future>
#include <memory>

namespace pragmatte {
namespace {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

// ThreadSanitizer cannot see how a library that was built without it, such as oneTBB or OpenEXR, orders its threads.
#ifdef PRAGMATTE_THREAD_SANITIZER
constexpr bool uses_plain_threads = true;
#else
constexpr bool uses_plain_threads = false;
#endif

void on_plain_threads(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body)
{
    const std::size_t middle = count / 2;
    std::future<void> first_half;
    if (middle > 0)
        first_half = std::async(std::launch::async, std::cref(body), 0, middle);
    if (count > 0)
        body(middle, count);
    if (first_half.valid())
        first_half.get();
}

} // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& body)
{
    if (uses_plain_threads)
        return on_plain_threads(count, body);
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

int library_thread_count()
{
    return uses_plain_threads || thread_count() == 1 ? 0 : thread_count();
}

} // namespace pragmatte
