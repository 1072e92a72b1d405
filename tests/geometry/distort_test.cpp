#include "tests/geometry/reference.h"
#include "tests/support/comp.h"

#include <cmath>
#include <limits>

namespace pragmatte::test {
namespace {

class Distort : public DeviceTest {
protected:
    TestImage render(const std::string& op, const TestImage& field, std::string_view params = "{}")
    {
        Comp comp(device());
        return comp.image("plate", plate)
            .image("field", field)
            .node("out", op, {"plate", "field"}, params)
            .render("out");
    }

    const TestImage plate = random_image(1);
};

TEST_P(Distort, StmapSamplesWhereTheMapSaysInTheMapsFormat)
{
    const Lookup lookup = unturn(25, 0.6, 20, 15);
    const Box box{2, 3, 37, 28};
    const auto uv = [&](int x, int y) {
        return Color{lookup(x + 0.5, y + 0.5)[0] / 64, lookup(x + 0.5, y + 0.5)[1] / 48};
    };
    const TestImage result = render("stmap", make_image(uv, box, {40, 30}));
    const Formula expected = resampled(plate, lookup, "bilinear", Outside::EdgeRule);
    EXPECT_EQ(result.format, (Format{40, 30}));
    EXPECT_EQ(result.box, box);
    EXPECT_TRUE(matches(
        result, [&](int x, int y) { return box.contains(x, y) ? expected(x, y) : Color{}; }, 1e-4));
}

TEST_P(Distort, ASeamInTheMapStaysSharp)
{
    const auto wrapped = [](int x, int y) { return Color{((x + 20) % 64 + 0.5) / 64, (y + 0.5) / 48}; };
    EXPECT_TRUE(matches(
        render("stmap", make_image(wrapped)), [&](int x, int y) { return plate.at((x + 20) % 64, y); }, 1e-4));
}

TEST_P(Distort, IdistortSamplesAtTheScaledVector)
{
    const auto vectors = [](int x, int y) { return Color{0.5 + (y + 0.5) / 64, 0.25 - (x + 0.5) / 128}; };
    const Lookup lookup = [](double x, double y) { return Position{x + y / 64 * 8, y + (-0.25 - x / 128) * 3}; };
    EXPECT_TRUE(matches(render("idistort", make_image(vectors), R"({"uv_offset": 0.5, "uv_scale": [8, 3]})"),
                        resampled(plate, lookup, "bilinear", Outside::EdgeRule), 1e-4));
}

TEST_P(Distort, ACoordinateThatIsNotFiniteOrHugeGivesZeroAndSpoilsNoNeighbour)
{
    const auto bad = [](int x, int y) { return y == 9 && x % 8 == 3; };
    const auto vectors = [&](int x, int y) {
        const std::array values{std::nan(""), std::numeric_limits<double>::infinity(), 1e30, -1e9};
        return Color{bad(x, y) ? values[x / 8 % 4] : 0};
    };
    EXPECT_TRUE(matches(
        render("idistort", make_image(vectors)), [&](int x, int y) { return bad(x, y) ? Color{} : plate.at(x, y); },
        0));
    EXPECT_EQ(render("stmap", make_image(vectors)).at(3, 9), Color{});
}

double drawn_radius(double r)
{
    return r * (1 - 0.1 * r * r + 0.03 * r * r * r * r);
}

double radius_by_bisection(double drawn)
{
    double low = 0;
    for (int halvings = 0; halvings < 52; ++halvings)
        if (const double r = low + std::ldexp(1, -halvings); drawn_radius(r) < drawn)
            low = r;
    return low;
}

TEST_P(Distort, LensDistortFollowsTheRadialModelBothWays)
{
    const auto radially = [](double (*radius)(double)) {
        return [=](double x, double y) {
            const double r = std::hypot(x - 34, y - 23) / 40;
            return Position{34 + (x - 34) * radius(r) / r, 23 + (y - 23) * radius(r) / r};
        };
    };
    const std::string lens = R"({"k1": -0.1, "k2": 0.03, "center_offset": [2, -1])";
    Comp comp(device());
    comp.image("plate", plate)
        .node("flat", "lens_distort", {"plate"}, lens + "}")
        .node("bent", "lens_distort", {"plate"}, lens + R"(, "mode": "distort"})");
    EXPECT_TRUE(matches(comp.render("flat"), resampled(plate, radially(drawn_radius), "cubic"), 2e-4));
    EXPECT_TRUE(matches(comp.render("bent"), resampled(plate, radially(radius_by_bisection), "cubic"), 2e-4));

    for (const char* params : {R"({"k1": 1e9})", R"({"k1": -1e9, "mode": "distort"})", R"({"center_offset": 1e30})"})
        for (const Color& pixel : comp.node("wild", "lens_distort", {"plate"}, params).render("wild").pixels)
            ASSERT_TRUE(std::isfinite(pixel[0])) << params;
}

ON_EVERY_DEVICE(Distort);

TEST(FilterMenu, IsTheSameForNodesAndOperatorFiles)
{
    const auto tokens = [](const char* op) {
        std::vector<std::string> list;
        for (const Choice& choice : standard_library().get(op)->definition.find_parameter("filter")->choices)
            list.push_back(choice.token);
        return list;
    };
    EXPECT_EQ(tokens("transform").size(), 11U);
    EXPECT_EQ(tokens("transform"), tokens("stmap"));
}

} // namespace
} // namespace pragmatte::test
