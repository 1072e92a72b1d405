// What a picture's channels hold, over its box within its format.
#pragma once

#include "host/engine/evaluate/picture.h"
#include "host/engine/execute/renderer.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace pragmatte {

/// Values beyond the range count in the bins at its ends.
struct HistogramRange {
    int bins = 256;
    double low = 0;
    double high = 1;
};

/// All but `nan` and `infinite` are of the finite values, and are 0 if there are none.
struct ChannelMeasurement {
    std::string name;
    float min = 0;
    float max = 0;
    float mean = 0;
    float deviation = 0;
    std::int64_t finite = 0;
    std::int64_t nan = 0;
    std::int64_t infinite = 0;
    std::vector<std::uint32_t> histogram;
};

/// The stages that measure a picture, and how to read their results.
class Measurement {
public:
    Measurement(StageGraph& stages, const std::string& node, const Picture& picture, const HistogramRange& range = {});

    const Box& area() const { return area_; }
    const std::vector<RenderTarget>& targets() const { return targets_; }
    /// From the rendered targets. Layers come in the order of `Picture::groups`.
    std::vector<ChannelMeasurement> read(const std::vector<Raster>& tables) const;

private:
    Box area_;
    std::vector<ChannelGroup> groups_;
    /// One for each group.
    std::vector<RenderTarget> targets_;
};

/// Where any channel is NaN or infinite: the bottom row first, from left to right.
std::vector<std::array<int, 2>> find_bad_pixels(StageGraph& stages, const std::string& node, const Picture& picture,
                                                Renderer& renderer, const RenderOptions& options = {});

} // namespace pragmatte
