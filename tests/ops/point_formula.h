// Comparing an operator with a formula in double precision, pixel by pixel.
#pragma once

#include "tests/support/comp.h"

#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte::test {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// For arithmetic in floats, and for operators that use the maths functions at low precision.
constexpr double float_tolerance = 2e-6;
constexpr double low_tolerance = 3e-5;

using ColorFormula = std::function<Color(Color)>;

/// Applies a formula to red, green and blue, given the channel's number too.
inline ColorFormula on_rgb(const std::function<double(double value, int channel)>& formula)
{
    return [formula](Color c) { return Color{formula(c[0], 0), formula(c[1], 1), formula(c[2], 2), c[3]}; };
}

inline double luminance_of(const Color& c)
{
    return 0.2125 * c[0] + 0.7154 * c[1] + 0.0721 * c[2];
}

/// Fills the frame with these colours, over and over from the left.
inline TestImage swatches(const std::vector<Color>& colors)
{
    return make_image([&](int x, int) { return colors[x % colors.size()]; });
}

/// Negative, ordinary and bright values in a box that leaves part of the frame empty, so a wrong `bounds` shows.
inline TestImage partial_plate(unsigned seed = 1)
{
    return random_image(seed, -0.5, 2.5, {5, -3, 50, 40});
}

/// NaN, infinities, zero and extremes, each alone in its pixel among ordinary values.
inline TestImage awkward_plate()
{
    std::vector<Color> colors;
    for (const double value : {not_a_number, infinity, -infinity, 0.0, 1.0, 0x1p-100, 65504.0, -65504.0})
        for (int channel = 0; channel < 3; ++channel)
            colors.emplace_back(Color{0.25, 0.5, 0.75, 0.5})[channel] = value;
    return swatches(colors);
}

class PointTest : public DeviceTest {
protected:
    TestImage apply(const std::string& op, std::string_view params, const std::vector<TestImage>& inputs = {},
                    const RenderRequest& request = {}) const
    {
        Comp comp(device());
        std::vector<std::string> names;
        for (const TestImage& input : inputs)
            comp.image(names.emplace_back("input" + std::to_string(names.size())), input);
        return comp.node("result", op, names, params).render("result", request);
    }

    testing::AssertionResult follows(const std::string& op, std::string_view params, const ColorFormula& formula,
                                     double tolerance = float_tolerance, const TestImage& plate = partial_plate()) const
    {
        const auto expected = [&](int x, int y) { return formula(plate.at(x, y)); };
        return matches(apply(op, params, {plate}), expected, tolerance) << " for " << op << ' ' << params;
    }

    /// Bit for bit, and within the same box.
    testing::AssertionResult changes_nothing(const std::string& op, std::string_view params = "{}") const
    {
        if (apply(op, params, {partial_plate()}).box != partial_plate().box)
            return testing::AssertionFailure() << op << " changes the box";
        return follows(op, params, std::identity(), 0);
    }
};

} // namespace pragmatte::test
