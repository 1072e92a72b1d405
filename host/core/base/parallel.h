// The process's worker threads, without their library's headers.
#pragma once

#include <cstddef>
#include <functional>

namespace pragmatte {

/// Calls `body(begin, end)` on pieces of [0, count), on all threads. It may be nested, and passes on an exception.
void parallel_for(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& body);

/// Caps the worker threads from now on; 0 lifts the cap.
void limit_threads(int count);

int thread_count();

/// How many workers a library's own pool should get. With 0 it works on its caller's thread.
int library_thread_count();

} // namespace pragmatte
