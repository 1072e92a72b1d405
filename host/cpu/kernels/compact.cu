// Compaction on the CPU: count each row, add up the counts, and write each row at its place.
#include "ops/include/tables.cuh"
#include "rows.cuh"

namespace pragmatte::primitives {

constexpr int piece = 256;

extern "C" void count_points(const CompactArguments* compact, int row, int)
{
    int found = 0;
    for_pieces<piece>(compact->source, compact->area, compact->area.y + row, [&](const float* values, int, int count) {
        for (int i = 0; i < count; ++i)
            found += values[4 * i + 3] > 0;
    });
    reinterpret_cast<int*>(compact->rows)[row] = found;
}

extern "C" void scan_rows(const CompactArguments* compact, int, int)
{
    int* rows = reinterpret_cast<int*>(compact->rows);
    int total = 0;
    for (int row = 0; row < compact->area.height(); ++row) {
        const int count = rows[row];
        rows[row] = total;
        total += count;
    }
    *reinterpret_cast<Points::Point*>(compact->points) = {total, 0, float4(0.0f)};
}

extern "C" void write_points(const CompactArguments* compact, int row, int)
{
    auto* next = reinterpret_cast<Points::Point*>(compact->points) + 1 + reinterpret_cast<int*>(compact->rows)[row];
    const int y = compact->area.y + row;
    for_pieces<piece>(compact->source, compact->area, y, [&](const float* values, int x, int count) {
        for (int i = 0; i < count; ++i, values += 4)
            if (values[3] > 0)
                *next++ = {x + i, y, float4(values[0], values[1], values[2], values[3])};
    });
}

} // namespace pragmatte::primitives
