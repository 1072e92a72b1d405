// What the viewer's tests share.
#pragma once

#include "host/core/base/files.h"
#include "host/viewer/bitmap.h"
#include "host/viewer/view.h"
#include "tests/support/comp.h"

#include <algorithm>
#include <cmath>

namespace pragmatte::test {

inline double srgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

inline Color encoded(const Color& color)
{
    return {srgb(color[0]), srgb(color[1]), srgb(color[2]), 1};
}

/// The test format, fitted at that zoom.
inline ViewRequest view_of(const std::string& node, double zoom = 1)
{
    return {.node = node,
            .viewport = {.width = static_cast<int>(test_format.width * zoom),
                         .height = static_cast<int>(test_format.height * zoom)}};
}

/// Each code is the expected value, limited to 0..1, to within `codes`.
inline testing::AssertionResult shows(const Bitmap& bitmap, const Formula& expected, double codes = 0.55)
{
    if (bitmap.box.empty())
        return testing::AssertionFailure() << "there are no pixels";
    for (int y = bitmap.box.y; y < bitmap.box.t; ++y) {
        for (int x = bitmap.box.x; x < bitmap.box.r; ++x) {
            const Color color = expected(x, y);
            for (int i = 0; i < 3; ++i) {
                const double code = 255 * std::clamp(color[i], 0.0, 1.0);
                if (!(std::abs(bitmap.at(x, y)[i] - code) <= codes))
                    return testing::AssertionFailure() << "channel " << i << " at " << x << ", " << y << " is "
                                                       << int{bitmap.at(x, y)[i]} << ", not " << code;
            }
        }
    }
    return testing::AssertionSuccess();
}

/// Whatever `$OCIO` says.
inline void use_our_config(Graph& graph)
{
    graph.project.set("ocio", resource_path("assets/config.ocio"));
}

} // namespace pragmatte::test
