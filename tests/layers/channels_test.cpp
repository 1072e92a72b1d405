#include "host/core/base/error.h"
#include "host/engine/evaluate/evaluator.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/scoped_variable.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const TestImage back = random_image(1, -2, 2, {0, 0, 40, 48});
const TestImage front = random_image(2, -2, 2, {10, 5, 70, 30});
const TestImage diffuse = random_image(3, -2, 2, front.box);

using Channels = DeviceTest;

void add_plates(Comp& comp)
{
    comp.image("b", back).image("a", front).image("a", diffuse, "diffuse");
}

std::vector<std::string> channels_of(const Comp& comp, const std::string& node)
{
    return Evaluator(comp.graph, comp.library).picture(node, 1).channel_names();
}

TEST_P(Channels, ShuffleTakesChannelsAndConstantsFromBothInputsAndPassesTheRest)
{
    Comp comp(device());
    add_plates(comp);
    comp.node("s", "shuffle", {"b", "a"}, R"({"map": {"R": "A:diffuse.R", "blue": "red", "mask.A": "B:G", "A": 1}})");
    const auto expected = [](int x, int y) {
        return Color{diffuse.at(x, y)[0], back.at(x, y)[1], back.at(x, y)[0], 1};
    };
    EXPECT_TRUE(matches(comp.render("s"), expected, 0));
    EXPECT_TRUE(matches(
        comp.render("s", {.layer = "mask.A"}), [](int x, int y) { return Color{back.at(x, y)[1]}; }, 0));
    EXPECT_THAT(channels_of(comp, "s"), ElementsAre("A", "B", "G", "R", "mask.A"));
}

TEST_P(Channels, ShuffleMovesWholeLayersAndOneChannelWinsOverItsLayer)
{
    Comp comp(device());
    add_plates(comp);
    comp.node("s", "shuffle", {"b", "a"}, R"({"map": {"G": "A:A", "rgb": "A:diffuse", "plate": "rgb"}})");
    const auto expected = [](int x, int y) {
        return Color{diffuse.at(x, y)[0], front.at(x, y)[3], diffuse.at(x, y)[2], back.at(x, y)[3]};
    };
    EXPECT_TRUE(matches(comp.render("s"), expected, 0));
    EXPECT_THAT(channels_of(comp, "s"), ElementsAre("A", "B", "G", "R", "plate.B", "plate.G", "plate.R"));
}

TEST_P(Channels, CopyTakesAlphaByDefaultAndObeysMaskAndMix)
{
    Comp comp(device());
    add_plates(comp);
    const TestImage matte = random_image(4);
    comp.image("matte", matte).node("c", "copy", {"b", "a"}, R"({"mix": 0.5})", "matte");
    const auto expected = [&](int x, int y) {
        Color color = back.at(x, y);
        color[3] += (front.at(x, y)[3] - color[3]) * 0.5 * matte.at(x, y)[3];
        return color;
    };
    EXPECT_TRUE(matches(comp.render("c"), expected, 1e-6));
}

TEST_P(Channels, CopyBringsALayerOverUnderItsOwnNameOrAnother)
{
    Comp comp(device());
    add_plates(comp);
    comp.node("same", "copy", {"b", "a"}, R"({"from": "diffuse"})")
        .node("other", "copy", {"b", "a"}, R"({"from": "diffuse", "to": "albedo"})");
    EXPECT_TRUE(matches(comp.render("same", {.layer = "diffuse"}), diffuse, 0));
    EXPECT_TRUE(matches(comp.render("other", {.layer = "albedo"}), diffuse, 0));
}

ON_EVERY_DEVICE(Channels);

TEST(Remove, DropsOrKeepsWhatItNames)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    add_plates(comp);
    comp.node("dropped", "remove", {"a"}, R"({"channels": "diffuse, alpha"})")
        .node("kept", "remove", {"a"}, R"({"operation": "keep", "channels": ["R", "diffuse.G"]})");
    EXPECT_THAT(channels_of(comp, "dropped"), ElementsAre("B", "G", "R"));
    EXPECT_THAT(channels_of(comp, "kept"), ElementsAre("R", "diffuse.G"));
}

TEST(Shuffle, AMissingLayerIsAnErrorThatListsThoseThereAre)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    add_plates(comp);
    const auto mapping = [&](const std::string& map) {
        return [&comp, map] { channels_of(comp.node("s", "shuffle", {"b", "a"}, R"({"map": )" + map + "}"), "s"); };
    };
    EXPECT_THAT(mapping(R"({"R": "A:difuse.R"})"), ThrowsMessage<NodeError>(HasSubstr("layers are: rgba, diffuse")));
    EXPECT_THAT(mapping(R"({"R": "A:diffuse"})"), ThrowsMessage<NodeError>(HasSubstr("is a layer")));
    EXPECT_THAT(mapping(R"({"R": []})"), ThrowsMessage<NodeError>(HasSubstr("\"R\" in the map")));
}

using Layers = DeviceTest;

TEST_P(Layers, RenderingRgbaFromAFileOfFiftyChannelsLoadsNoOther)
{
    REQUIRE_DATA();
    // The GPU's decoder would add kernels and scratch memory of its own, and upload compressed bytes.
    const ScopedVariable on_the_host("PRAGMATTE_EXR", "cpu");
    Comp comp(device());
    comp.node("render", "read").node("graded", "multiply", {"render"}, R"({"value": 2, "channels": "all"})");
    comp.graph.nodes.at("render").params.set("file", data_path("cryptomatte/cornellBox.0001.exr"));
    Evaluator evaluator(comp.graph, comp.library);
    const Picture& picture = evaluator.picture("graded", 1);
    ASSERT_EQ(picture.channels.size(), 50);

    const RenderTarget rgba{evaluator.stages().gather("graded", picture.layer("rgba"), picture.box)};
    const DeviceCounters before = device().counters();
    comp.renderer.render(evaluator.stages(), {&rgba, 1});
    const DeviceCounters after = device().counters();

    constexpr std::int64_t half_rgba = 626 * 540 * 4 * 2;
    EXPECT_EQ(comp.renderer.peak_bytes(evaluator.stages(), {&rgba, 1}), half_rgba + 2 * half_rgba);
    EXPECT_EQ(after.kernels_launched - before.kernels_launched, 1);
    EXPECT_EQ(after.bytes_uploaded - before.bytes_uploaded, GetParam() == DeviceKind::Cuda ? half_rgba : 0);
}

ON_EVERY_DEVICE(Layers);

} // namespace
} // namespace pragmatte::test
