#include "cuda/launch_pieces.h"

#include <algorithm>

namespace pragmatte {

std::vector<BlockRows> pieces_of(const Launch& shape, bool has_watchdog)
{
    constexpr std::int64_t most_rows = 65535;
    // Enough to fill any GPU several times over, while two seconds allow each thread about a million operations.
    constexpr std::int64_t most_watched_threads = 1 << 20;
    const int rows = shape.blocks[1];
    if (shape.splitting == Splitting::None)
        return {{0, rows}};
    const std::int64_t threads_of_row = std::int64_t{shape.blocks[0]} * shape.threads[0] * shape.threads[1];
    const auto step = static_cast<int>(
        has_watchdog ? std::clamp<std::int64_t>(most_watched_threads / threads_of_row, 1, most_rows) : most_rows);
    std::vector<BlockRows> pieces;
    for (int first = 0; first < rows; first += step)
        pieces.push_back({first, std::min(first + step, rows)});
    return pieces;
}

} // namespace pragmatte
