// The filters that pictures are resampled with. ops/include/resample.cuh has their weights.
#pragma once

#include <string>
#include <string_view>

namespace pragmatte {

/// In the order of the menu.
enum class Filter { Impulse, Bilinear, Box, Lanczos4, Lanczos6, Cubic, Keys, Simon, Rifman, Mitchell, Parzen };

/// How far from a position the filter's weights are not 0, before it is widened.
double radius_of(Filter filter);

/// A node's declaration with the pragmas of a `filter` menu.
std::string with_filter_menu(std::string_view declaration);

} // namespace pragmatte
