#include "host/nodes/roto/edit.h"

#include <gtest/gtest.h>

#include <cmath>

namespace pragmatte::test {
namespace {

Shape square()
{
    return {"square", {{0, rectangle_outline({0, 0}, {10, 10})}}};
}

TEST(ShapeEdit, AShapeWithoutKeysChangesOnAllFrames)
{
    Shape shape = square();
    set_outline(shape, 7, rectangle_outline({1, 1}, {2, 2}));
    EXPECT_FALSE(shape.keyed);
    EXPECT_EQ(outline_at(shape.keys, -50), rectangle_outline({1, 1}, {2, 2}));
}

TEST(ShapeEdit, AKeyedShapeGetsAKeyWhereItIsChanged)
{
    Shape shape = square();
    add_key(shape, 5);
    set_outline(shape, 1, rectangle_outline({8, 0}, {18, 10}));
    EXPECT_TRUE(has_key(shape, 1));
    EXPECT_EQ(outline_at(shape.keys, 2), rectangle_outline({6, 0}, {16, 10}));
    remove_key(shape, 5);
    remove_key(shape, 1);
    EXPECT_FALSE(shape.keyed);
    EXPECT_EQ(outline_at(shape.keys, 5), rectangle_outline({8, 0}, {18, 10}));
}

TEST(ShapeEdit, AnInsertedPointChangesTheCurveOfNoKey)
{
    const std::vector<OutlineKey> keys{{1, ellipse_outline({0, 0}, {40, 20})}, {9, ellipse_outline({5, 5}, {9, 90})}};
    Shape shape{"ball", keys, true};
    insert_point(shape, 3, 0.25);
    for (std::size_t key = 0; key < keys.size(); ++key) {
        const Span whole = span_after(keys[key].outline, 3);
        ASSERT_EQ(shape.keys[key].outline.size(), 5U);
        EXPECT_LT(length(span_after(shape.keys[key].outline, 3).at(0.4) - whole.at(0.1)), 1e-12);
        EXPECT_LT(length(span_after(shape.keys[key].outline, 4).at(0.4) - whole.at(0.55)), 1e-12);
    }
    remove_points(shape, {0, 4});
    EXPECT_EQ(shape.keys.back().outline.size(), 3U);
    EXPECT_EQ(shape.keys.back().outline.front().position, (Point{9, 47.5}));
}

TEST(ShapeEdit, FindsTheNearestPlaceAndTheInside)
{
    const Outline circle = ellipse_outline({-100, -100}, {100, 100});
    const OutlinePlace place = *nearest_place(circle, {-66, 88});
    EXPECT_EQ(place.index, 2U);
    EXPECT_LT(length(place.position - Point{-60, 80}), 0.05);
    EXPECT_TRUE(encloses(circle, {-59, 79}));
    EXPECT_FALSE(encloses(circle, {-61, 81}));
    EXPECT_FALSE(nearest_place({}, {}));
}

TEST(ShapeEdit, NormalsPointOutWhicheverWayTheOutlineRuns)
{
    const Outline forwards = square().keys.front().outline;
    const Point diagonal{-std::sqrt(0.5), -std::sqrt(0.5)};
    EXPECT_LT(length(outward_normal(forwards, 0) - diagonal), 1e-9);
    EXPECT_LT(length(outward_normal({forwards.rbegin(), forwards.rend()}, 3) - diagonal), 1e-9);
}

TEST(ShapeEdit, TheOppositeTangentTurnsOnlyWhileThePointIsSmooth)
{
    OutlinePoint point{.in = {-2, 0}, .out = {5, 0}};
    set_tangent(point, Tangent::Out, {0, 7}, TangentLink::Smooth);
    EXPECT_EQ(point.in, (Point{0, -2}));
    set_tangent(point, Tangent::Out, {3, 0}, TangentLink::Broken);
    set_tangent(point, Tangent::Out, {3, 1}, TangentLink::Smooth);
    EXPECT_EQ(point.in, (Point{0, -2}));
}

TEST(ShapeEdit, SmoothingFollowsTheNeighboursAndACuspUndoesIt)
{
    const Outline corner{{{-3, 0}}, {{0, 4}}, {{3, 0}}};
    const Outline round = smoothed(corner, {1});
    EXPECT_LT(length(round[1].out - Point{5.0 / 3, 0}), 1e-12);
    EXPECT_EQ(cusped(round, {1}), corner);
}

} // namespace
} // namespace pragmatte::test
