#include "host/core/base/error.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/nodes/cryptomatte/manifest.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"

#include <OpenImageIO/imageio.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

TEST(CryptomatteIds, MatchThePublishedValues)
{
    EXPECT_EQ(cryptomatte_id("hello"), 0x248bfa47U);
    EXPECT_EQ(cryptomatte_id("m\xC3\xA4"
                             "dchen"),
              0x6a4e5613U);
    // From a V-Ray render's manifest, with each length of tail.
    EXPECT_EQ(cryptomatte_id("has_*_asterisk"), 0x5def0d04U);
    EXPECT_EQ(cryptomatte_id("rect_][_bot"), 0xc2f7d6c0U);
    EXPECT_EQ(cryptomatte_id("Rect_[]_right"), 0x5dd125b2U);
    // The empty name hashes to 0, whose exponent must be made normal.
    EXPECT_EQ(cryptomatte_id(""), 0x00800000U);
}

TEST(MatteList, ABackslashEscapesCommasBlanksAndWildcards)
{
    EXPECT_THAT(split_matte_list(" a b ,, c\\,d,\ne\\ "), ElementsAre("a b", "c\\,d", "e\\ "));
    const Cryptomatte objects{"objects", {}, {{"has_*_x", 1}, {"has_n_x", 2}, {"b[1]", 3}, {"b1", 4}, {"c,d", 5}}};
    EXPECT_THAT(ids_of_entry(objects, "has_*_x"), UnorderedElementsAre(1, 2));
    EXPECT_THAT(ids_of_entry(objects, "has_\\*_x"), ElementsAre(1));
    EXPECT_THAT(ids_of_entry(objects, "b\\[1\\]"), ElementsAre(3));
    EXPECT_THAT(ids_of_entry(objects, "b[0-9]"), ElementsAre(4));
    EXPECT_THAT(ids_of_entry(objects, "c\\,d"), ElementsAre(5));
    EXPECT_THAT(ids_of_entry(objects, "z*"), IsEmpty());
    EXPECT_THAT(ids_of_entry(objects, "<0.5>"), ElementsAre(0x3f000000));
    EXPECT_THAT([] { ids_of_entry({"bare"}, "z*"); }, ThrowsMessage<Error>(HasSubstr("no manifest")));
}

TEST(MatteList, AClickAddsANameOrTakesItAway)
{
    EXPECT_EQ(toggle_matte("a,b", "c"), "a, b, c");
    EXPECT_EQ(toggle_matte("a, b", "a"), "b");
    EXPECT_EQ(toggle_matte("a", ""), "a");
}

using CryptomatteNode = DeviceTest;

TEST_P(CryptomatteNode, SumsTheChosenIdsOverAllRanksWithoutMetadata)
{
    const double hello = std::bit_cast<float>(0x248bfa47U);
    const TestImage plate = random_image(1);
    Comp comp(device());
    comp.image("render", plate)
        .image("render", make_image([&](int x, int) {
                   return Color{x < 20 ? hello : 3, 0.5, 7, 0.25};
               }),
               "a.ids00")
        .image("render", make_image([&](int, int y) {
                   return Color{-9, 0.125, y < 9 ? hello : 0, 0.0625};
               }),
               "a.ids01")
        .node("matte", "cryptomatte", {"render"}, R"({"matte_list": "hello, <-9>"})");
    const auto expected = [&](int x, int y) {
        Color color = plate.at(x, y);
        color[3] = (x < 20 ? 0.5 : 0) + 0.125 + (y < 9 ? 0.0625 : 0);
        return color;
    };
    EXPECT_TRUE(matches(comp.render("matte"), expected, 0));

    Evaluator evaluator(comp.graph, comp.library);
    EXPECT_EQ(pick_matte(comp.renderer, evaluator.stages(), evaluator.picture("render", 1), "", 30, 3), "<3>");
    comp.node("matte", "cryptomatte", {"render"});
    EXPECT_EQ(comp.render("matte").at(3, 3)[3], 0);
    comp.node("matte", "cryptomatte", {"render"}, R"({"layer": "ids"})");
    EXPECT_THAT([&] { comp.render("matte"); }, ThrowsMessage<NodeError>(HasSubstr("there are: a.ids")));
}

/// The coverage of some ids, straight from the file.
TestImage coverage_in(const std::string& path, const std::set<std::uint32_t>& ids)
{
    const auto file = OIIO::ImageInput::open(path);
    const OIIO::ImageSpec spec = file->spec();
    const int first = spec.channelindex("uCryptoWildcard00.R");
    const int count = spec.nchannels - first;
    std::vector<float> values(spec.image_pixels() * count);
    file->read_image(0, 0, first, spec.nchannels, OIIO::TypeFloat, values.data());
    const auto coverage = [&](int x, int y) {
        const float* ranks = &values[((spec.height - 1 - y) * spec.width + x - spec.x) * std::size_t(count)];
        double sum = 0;
        for (int rank = 0; rank < count; rank += 2)
            sum += ids.contains(std::bit_cast<std::uint32_t>(ranks[rank])) ? ranks[rank + 1] : 0;
        return Color{sum};
    };
    return make_image(coverage, {spec.x, 0, spec.x + spec.width, spec.height}, {spec.full_width, spec.full_height});
}

TEST_P(CryptomatteNode, MatchesARealRenderByWildcardAndByClick)
{
    REQUIRE_DATA();
    const std::string path = data_path("cryptomatte/cornellBox.0001.exr");
    Comp comp(device());
    comp.node("render", "read").node("matte", "cryptomatte", {"render"}, R"({"matte_list": "has_*_asterisk, nobody"})");
    comp.graph.nodes.at("render").params.set("file", path);
    EXPECT_TRUE(matches(comp.render("matte", {.layer = "A"}), coverage_in(path, {0x5def0d04, 0x976d3582}), 1e-6));

    const TestImage one = coverage_in(path, {0x5def0d04});
    Evaluator evaluator(comp.graph, comp.library);
    const Picture& picture = evaluator.picture("matte", 1);
    ASSERT_EQ(evaluator.warnings().size(), 1);
    EXPECT_THAT(evaluator.warnings().front().message, HasSubstr("\"nobody\""));
    const int inside = static_cast<int>(std::max_element(one.pixels.begin(), one.pixels.end()) - one.pixels.begin());
    const int x = one.box.x + inside % one.box.width();
    const std::string picked = pick_matte(comp.renderer, evaluator.stages(), picture, "", x, inside / one.box.width());
    EXPECT_EQ(picked, "has_\\*_asterisk");
    EXPECT_EQ(pick_matte(comp.renderer, evaluator.stages(), picture, "", 0, 0), "");

    comp.graph.nodes.at("matte").params.set("matte_list", picked);
    EXPECT_TRUE(matches(comp.render("matte", {.layer = "A"}), one, 1e-6));
    const auto area = [](const TestImage& matte) {
        return std::accumulate(matte.pixels.begin(), matte.pixels.end(), 0.0,
                               [](double a, auto& p) { return a + p[0]; });
    };
    EXPECT_NEAR(4 * area(comp.render("matte", {.scale = 0.5, .layer = "A"})) / area(one), 1, 0.01) << "as a proxy";
}

ON_EVERY_DEVICE(CryptomatteNode);

} // namespace
} // namespace pragmatte::test
