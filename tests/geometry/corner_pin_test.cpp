#include "host/engine/evaluate/evaluator.h"
#include "host/nodes/geometry/footprint.h"
#include "tests/geometry/reference.h"
#include "tests/support/comp.h"

#include <gmock/gmock.h>

#include <cmath>

namespace pragmatte::test {
namespace {

using CornerPin = DeviceTest;

TEST_P(CornerPin, LeftAloneItChangesNothing)
{
    const TestImage plate = random_image(1);
    EXPECT_TRUE(
        matches(Comp(device()).image("plate", plate).node("pin", "corner_pin", {"plate"}).render("pin"), plate, 0));
}

// The corners are those of (x, y) / (1 + y / 48), whose horizon in the result is at y = 48.
constexpr std::string_view receding = R"({"to3": [32, 24], "to4": [0, 24]})";

TEST_P(CornerPin, WidensTheFilterWithDistance)
{
    const TestImage plate = random_image(1);
    const Lookup lookup = [](double x, double y) {
        return y < 36 ? Position{x / (1 - y / 48), y / (1 - y / 48)} : Position{std::nan(""), 0};
    };
    Comp comp(device());
    comp.image("plate", plate).node("pin", "corner_pin", {"plate"}, receding);
    EXPECT_TRUE(matches(comp.render("pin"), resampled(plate, lookup, "cubic"), 2e-4));
}

TEST_P(CornerPin, NothingShowsBehindTheHorizon)
{
    Comp comp(device());
    comp.image("plate", make_image([](int, int) {
                   return Color{1, 1, 1, 1};
               }))
        .node("pin", "corner_pin", {"plate"}, R"({"to3": [16, 12], "to4": [0, 12], "black_outside": false})");
    EXPECT_TRUE(matches(
        comp.render("pin"),
        [](int, int y) {
            return y < 16 ? Color{1, 1, 1, 1} : Color{};
        },
        1e-5));
}

TEST_P(CornerPin, ASourceThatCrossesTheHorizonHasABoundedBox)
{
    Comp comp(device());
    comp.image("plate", random_image(1))
        .node("pin", "corner_pin", {"plate"}, R"({"from3": [16, 12], "from4": [0, 12]})");
    const Box box = Evaluator(comp.graph, comp.library).picture("pin", 1).box;
    EXPECT_TRUE(box.contains(test_format.box()));
    EXPECT_LE(box.area(), 2200 * 2200);
}

TEST_P(CornerPin, ADegenerateQuadIsAnEmptyPictureAndAWarning)
{
    for (const char* params : {R"({"to2": 0, "to3": 0, "to4": 0})", R"({"to3": [32, 24]})", R"({"from2": [0, 20]})",
                               R"({"to1": [64, 0], "to2": [0, 0]})", R"({"to3": 1e300})"}) {
        Comp comp(device());
        comp.image("plate", random_image(1)).node("pin", "corner_pin", {"plate"}, params);
        Evaluator evaluator(comp.graph, comp.library);
        EXPECT_TRUE(evaluator.picture("pin", 1).box.empty()) << params;
        ASSERT_EQ(evaluator.warnings().size(), 1U) << params;
        EXPECT_THAT(evaluator.warnings().front().message, testing::HasSubstr("degenerate"));
    }
}

TEST_P(CornerPin, UnsetCornersAreTheFormatsAtAnyProxyScale)
{
    Comp comp(device());
    comp.node("card", "constant", {}, R"({"color": 1})").node("pin", "corner_pin", {"card"});
    EXPECT_EQ(comp.render("pin", {.scale = 0.25}).box, (Box{0, 0, 16, 12}));
}

ON_EVERY_DEVICE(CornerPin);

TEST(Matrix, TakesEachCornerOfAQuadToItsPartner)
{
    const Quad from{{{3, 2}, {90, -4}, {70, 55}, {-8, 40}}};
    const Quad to{{{10, 10}, {30, 12}, {45, 60}, {0, 33}}};
    for (int i = 0; i < 4; ++i)
        EXPECT_LT(length(Matrix::between(from, to)(from[i]) - to[i]), 1e-10);
}

TEST(Footprint, AMoveReadsOnlyWhatItShowsAndTheFiltersReach)
{
    const Matrix move = Matrix::translation({100.5, 0});
    EXPECT_EQ(source_region({move, *move.inverse(), 2}, {100, 10, 110, 20}), (Box{-4, 7, 13, 23}));
    const Matrix whole = Matrix::translation({100, 0});
    EXPECT_EQ(source_region({whole, *whole.inverse(), 0}, {100, 10, 110, 20}), (Box{0, 10, 10, 20}));
}

} // namespace
} // namespace pragmatte::test
