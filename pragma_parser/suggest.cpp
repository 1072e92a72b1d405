#include "pragma_parser/suggest.h"

#include "pragma_parser/characters.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace pragmatte {
namespace {

/// Names are compared on their beginnings, which bounds the work for any input.
constexpr std::size_t compared_length = 64;

/// Insertions, deletions, replacements and swaps of neighbours.
int edit_distance(std::string_view a, std::string_view b)
{
    a = a.substr(0, compared_length);
    b = b.substr(0, compared_length);
    const auto same = [&](std::size_t i, std::size_t j) { return to_lower(a[i - 1]) == to_lower(b[j - 1]); };
    std::array<int, compared_length + 1> older{};
    std::array<int, compared_length + 1> previous{};
    std::array<int, compared_length + 1> row{};
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older = previous;
        previous = row;
        row[0] = static_cast<int>(i);
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row[b.size()];
}

} // namespace

std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates)
{
    std::string nearest;
    int least = std::numeric_limits<int>::max();
    for (const std::string& candidate : candidates) {
        // Of two that are equally far, the one that starts with what was typed is the likelier.
        const int cost = 2 * edit_distance(name, candidate) - (candidate.starts_with(name) ? 1 : 0);
        if (cost < least) {
            least = cost;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& candidates)
{
    const std::string nearest = nearest_name(name, candidates);
    return nearest.empty() ? "" : " (did you mean \"" + nearest + "\"?)";
}

} // namespace pragmatte
