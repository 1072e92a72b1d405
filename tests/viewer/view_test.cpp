#include "host/core/base/error.h"
#include "host/viewer/probe.h"
#include "host/viewer/route.h"
#include "host/viewer/scopes.h"
#include "host/viewer/zoom.h"
#include "tests/viewer/viewer_support.h"

#include <gmock/gmock.h>

#include <optional>

namespace pragmatte::test {
namespace {

class Viewing : public DeviceTest {
protected:
    void SetUp() override
    {
        DeviceTest::SetUp();
        if (IsSkipped())
            return;
        comp.emplace(device()).image("plate", plate).image("other", other).node("warm", "multiply", {"plate"});
        use_our_config(comp->graph);
    }

    Bitmap show(const ViewRequest& request)
    {
        report.clear();
        const View view = render_view(comp->graph, comp->library, comp->renderer, request,
                                      {.whole_sources = true, .report = &report});
        description = view.description;
        return Bitmap::copy_of(view.pixels, description.region);
    }

    Bitmap show_image(const TestImage& image, double zoom = 1)
    {
        comp->graph.nodes.erase("image");
        comp->image("image", image);
        return show(view_of("image", zoom));
    }

    /// Whether the last view ran a kernel of that node.
    bool computed(const std::string& node) const
    {
        return std::any_of(report.begin(), report.end(), [&](const KernelReport& kernel) {
            return kernel.seconds > 0 && std::count(kernel.nodes.begin(), kernel.nodes.end(), node) > 0;
        });
    }

    const TestImage plate = random_image(1, -0.1, 1.2);
    const TestImage other = random_image(2);
    std::optional<Comp> comp;
    ViewDescription description;
    std::vector<KernelReport> report;
};

TEST_P(Viewing, AtOneToOneEachPixelIsShownInSrgb)
{
    const Bitmap shown = show(view_of("plate"));
    EXPECT_EQ(shown.box, test_format.box());
    EXPECT_TRUE(shows(shown, [&](int x, int y) { return encoded(plate.at(x, y)); }));
}

TEST_P(Viewing, ExposureComesBeforeTheDisplayTransformAndGammaAfter)
{
    ViewRequest request = view_of("other");
    request.look.exposure = -2;
    request.look.gamma = 2;
    EXPECT_TRUE(shows(show(request), [&](int x, int y) {
        Color color = other.at(x, y);
        for (double& value : color)
            value = std::sqrt(srgb(value / 4));
        return color;
    }));
}

TEST_P(Viewing, AChannelIsGreyAndAlphaSkipsTheDisplayTransform)
{
    const auto grey = [](double value) { return Color{value, value, value, 1}; };
    ViewRequest request = view_of("plate");
    request.look.channel = ViewChannel::Green;
    EXPECT_TRUE(shows(show(request), [&](int x, int y) { return grey(srgb(plate.at(x, y)[1])); }));
    request.look.channel = ViewChannel::Alpha;
    EXPECT_TRUE(shows(show(request), [&](int x, int y) { return grey(plate.at(x, y)[3]); }));
    request.look.channel = ViewChannel::Luminance;
    EXPECT_TRUE(shows(show(request), [&](int x, int y) {
        const Color c = plate.at(x, y);
        return grey(srgb(0.2125 * c[0] + 0.7154 * c[1] + 0.0721 * c[2]));
    }));
}

TEST_P(Viewing, ALayerOrViewThatIsMissingFallsBack)
{
    comp->image("plate", other, "diffuse");
    ViewRequest request = view_of("plate");
    request.look.layer = "diffuse";
    EXPECT_TRUE(shows(show(request), [&](int x, int y) { return encoded(other.at(x, y)); }));
    EXPECT_THAT(description.layers, testing::ElementsAre("rgba", "diffuse"));
    request.look = {.layer = "specular", .display = "Cinema", .view = "Film"};
    EXPECT_TRUE(shows(show(request), [&](int x, int y) { return encoded(plate.at(x, y)); }));
    EXPECT_EQ(description.layer + description.display + description.view, "rgbasRGBStandard");
}

TEST_P(Viewing, EnlargedPixelsAreSharpAndShrunkOnesAreAveraged)
{
    EXPECT_TRUE(shows(show(view_of("plate", 3)), [&](int x, int y) { return encoded(plate.at(x / 3, y / 3)); }));
    EXPECT_TRUE(shows(show(view_of("plate", 0.25)), [&](int x, int y) {
        Color mean{};
        for (int tap = 0; tap < 16; ++tap) {
            for (int i = 0; i < 3; ++i)
                mean[i] += plate.at(4 * x + tap % 4, 4 * y + tap / 4)[i] / 16;
        }
        return encoded(mean);
    }));
}

TEST_P(Viewing, WidePixelsAreShownWide)
{
    const TestImage squeezed = random_image(3, 0, 1, {0, 0, 32, 48}, {32, 48, 2});
    const Bitmap shown = show_image(squeezed);
    EXPECT_EQ(shown.box, test_format.box());
    EXPECT_TRUE(shows(shown, [&](int x, int y) { return encoded(squeezed.at(x / 2, y)); }));
}

TEST_P(Viewing, PixelsOutsideTheFormatShowAndAnEmptyPictureIsBlack)
{
    const TestImage overscan = random_image(4, 0, 1, {-10, 5, 30, 60});
    comp->image("overscan", overscan).node("nothing", "dot");
    ViewRequest request{.node = "overscan",
                        .viewport = {.width = 100, .height = 100, .fit = false, .center = {32, 24}}};
    const Bitmap shown = show(request);
    EXPECT_EQ(shown.box, (Box{-10, 0, 64, 60}));
    EXPECT_TRUE(shows(shown, [&](int x, int y) { return encoded(overscan.at(x, y)); }));

    request.viewport.center = {1e12, 0};
    EXPECT_TRUE(show(request).box.empty());
    EXPECT_TRUE(shows(show(view_of("nothing")), [](int, int) { return Color{}; }));
}

TEST_P(Viewing, OneBadPixelIsMarkedEvenWhenZoomedOut)
{
    const TestImage spoilt = make_image([](int x, int y) {
        return Color{x == 5 && y == 6 ? NAN : 0, 0, x == 43 && y == 21 ? -INFINITY : 0, 1};
    });
    EXPECT_TRUE(shows(show_image(spoilt, 0.125), [](int x, int y) {
        return x == 0 && y == 0 ? Color{1, 0, 1} : x == 5 && y == 2 ? Color{0, 1, 1} : Color{};
    }));
    ViewRequest request = view_of("image");
    request.look.mark_bad_pixels = false;
    EXPECT_TRUE(shows(show(request), [](int, int) { return Color{}; }));
}

TEST_P(Viewing, TheWipeAndTheDifferenceCompareTwoNodes)
{
    ViewRequest request = view_of("plate");
    request.comparison = {"other", CompareMode::Wipe, {20, 10}, 90};
    EXPECT_TRUE(shows(show(request), [&](int x, int y) { return encoded((y < 10 ? plate : other).at(x, y)); }));
    request.comparison.mode = CompareMode::Difference;
    EXPECT_TRUE(shows(show(request), [&](int x, int y) {
        Color difference{};
        for (int i = 0; i < 3; ++i)
            difference[i] = std::abs(plate.at(x, y)[i] - other.at(x, y)[i]);
        return encoded(difference);
    }));
}

TEST_P(Viewing, ChangingTheViewRecomputesNothingUpstreamAndCompilesNothing)
{
    ViewRequest request = view_of("warm");
    show(request);
    ASSERT_TRUE(computed("warm"));
    const auto programs = programs_asked_for();
    const std::function<void()> changes[] = {
        [&] { request.look.exposure = 1.5; },
        [&] { request.look.gamma = 0.7; },
        [&] { request.look.channel = ViewChannel::Alpha; },
        [&] {
            request.viewport = zoomed_to(request.viewport, test_format, 5.3, {3, 4});
        },
        [&] {
            request.viewport = panned(request.viewport, test_format, {-70, -41});
        },
        [&] {
            request.viewport = zoomed_to(request.viewport, test_format, 0.1, {30, 20});
        }};
    for (const auto& change : changes) {
        change();
        show(request);
        EXPECT_TRUE(computed(viewer_node));
        EXPECT_FALSE(computed("warm"));
    }
    EXPECT_EQ(programs_asked_for(), programs);
}

TEST_P(Viewing, OnlyWhatIsInSightIsComputed)
{
    ViewRequest request{.node = "warm", .viewport = {.width = 16, .height = 16, .fit = false, .center = {8, 8}}};
    EXPECT_EQ(show(request).box, (Box{0, 0, 16, 16}));
    request.viewport.center = {40, 30};
    show(request);
    EXPECT_TRUE(computed("warm"));
}

TEST_P(Viewing, ADraftIsComputedAtTheCoarsestScaleThatCoversTheScreen)
{
    ViewRequest request = view_of("plate", 0.25);
    request.quality = Quality::Draft;
    EXPECT_TRUE(shows(show(request), [&](int x, int y) { return encoded(plate.at(4 * x, 4 * y)); }));
    EXPECT_EQ(description.scale, 0.25);
    EXPECT_EQ(description.format, test_format);
    request.viewport = view_of("plate", 0.375).viewport;
    show(request);
    EXPECT_EQ(description.scale, 0.5);
    request.proxy = 0.125;
    show(request);
    EXPECT_EQ(description.scale, 0.125);
}

TEST_P(Viewing, ADraftsScaleFollowsThePictureAndNotTheProject)
{
    ViewRequest request = view_of("plate", 0.25);
    request.quality = Quality::Draft;
    for (const int width : {16, 32, 640}) {
        comp->graph.project.set("format", Value::Array{width, width * 3 / 4});
        EXPECT_TRUE(shows(show(request), [&](int x, int y) { return encoded(plate.at(4 * x, 4 * y)); })) << width;
        EXPECT_EQ(description.scale, 0.25) << width;
    }
}

TEST_P(Viewing, ADraftThatFailsNamesTheNode)
{
    comp->graph.nodes.at("warm").inputs = {"warm"};
    ViewRequest request = view_of("warm", 0.25);
    request.quality = Quality::Draft;
    EXPECT_THAT([&] { show(request); }, testing::ThrowsMessage<NodeError>(testing::HasSubstr("warm")));
}

TEST_P(Viewing, ABakedAcesViewIsCloseToTheExactOne)
{
    ViewRequest request = view_of("other");
    request.look.view = "ACES";
    request.look.exposure = 1;
    const Bitmap exact = show(request);
    request.quality = Quality::Preview;
    EXPECT_TRUE(shows(
        show(request),
        [&](int x, int y) {
            const std::uint8_t* pixel = exact.at(x, y);
            return Color{pixel[0] / 255.0, pixel[1] / 255.0, pixel[2] / 255.0};
        },
        4));
}

TEST_P(Viewing, TheProbeReadsExactValuesWithoutCompilingOrDownloadingThePicture)
{
    show(view_of("warm"));
    const DeviceCounters before = device().counters();
    const auto programs = programs_asked_for();
    const auto values = probe(comp->graph, comp->library, comp->renderer, {.node = "warm", .area = {7, 9, 8, 10}});
    EXPECT_EQ((Color{values[0], values[1], values[2], values[3]}), plate.at(7, 9));
    EXPECT_EQ(programs_asked_for(), programs);
    EXPECT_LE(device().counters().bytes_downloaded - before.bytes_downloaded, 16);

    const auto mean = probe(comp->graph, comp->library, comp->renderer, {.node = "warm", .area = {62, 9, 66, 10}});
    EXPECT_NEAR(mean[1], (plate.at(62, 9)[1] + plate.at(63, 9)[1]) / 4, 1e-6);
}

TEST_P(Viewing, TheScopesCountWhatTheDisplayGetsOverTheWholeFormat)
{
    // The left quarter is a red beyond white, and the rest a grey of code 118.
    comp->image("bars", make_image([](int x, int) { return x < 16 ? Color{4, 0, 0, 1} : Color{0.18, 0.18, 0.18, 1}; }));
    const ViewRequest zoomed_in{.node = "bars",
                                .viewport = {.width = 8, .height = 8, .fit = false, .center = {40, 20}}};
    ViewStages view(comp->graph, comp->library, zoomed_in, device().kind());
    const auto targets = add_scopes(view);
    const Scopes scopes = read_scopes(comp->renderer.render(view.evaluator().stages(), targets));

    constexpr float quarter = scope_columns * scope_rows / 4.0F;
    EXPECT_EQ(scopes.histogram[255][0], quarter);
    EXPECT_EQ(scopes.histogram[0][1], quarter);
    EXPECT_EQ(scopes.histogram[118][2], 3 * quarter);

    const auto lit = [](const Bitmap& bitmap, int x, int y, int channel) { return bitmap.at(x, y)[channel] > 160; };
    EXPECT_TRUE(lit(scopes.waveform, 100, 255, 0));
    EXPECT_FALSE(lit(scopes.waveform, 100, 255, 1));
    EXPECT_FALSE(lit(scopes.waveform, 100, 118, 1));
    EXPECT_TRUE(lit(scopes.waveform, 200, 118, 1));
    // Rec.709 red has Cb -0.1146 and Cr 0.5.
    EXPECT_TRUE(lit(scopes.vectorscope, 105, 230, 0));
    EXPECT_TRUE(lit(scopes.vectorscope, 128, 128, 2));
    EXPECT_FALSE(lit(scopes.vectorscope, 151, 26, 0));
}

ON_EVERY_DEVICE(Viewing);

TEST(Route, APointFollowsTheMatrixNodesOnItsWayToTheViewedNode)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.image("plate", random_image(1))
        .node("own", "transform", {"plate"}, R"({"rotate": 30})")
        .node("moved", "transform", {"own"}, R"({"translate": [5, 1]})")
        .node("off", "transform", {"moved"}, R"({"scale": 9, "disable": true})")
        .node("over", "merge", {"plate", "off"})
        .node("doubled", "reformat", {"over"}, R"({"format": [128, 96]})")
        .node("aside", "dot", {"plate"});
    Evaluator evaluator(comp.graph, comp.library);
    const Point point = matrix_along(evaluator, route_between(comp.graph, "own", "doubled"), 1)({10, 20});
    EXPECT_NEAR(point.x, 30, 1e-9);
    EXPECT_NEAR(point.y, 42, 1e-9);
    EXPECT_THAT(route_between(comp.graph, "aside", "doubled"), testing::IsEmpty());
}

TEST(Viewport, ZoomingKeepsThePointUnderThePointerStill)
{
    const Format format{2048, 858, 2};
    const Viewport fitted{.width = 900, .height = 500};
    const Point point = frame_picture(fitted, format).to_picture({700, 300});
    const Point after = frame_picture(zoomed_to(fitted, format, 1, {700, 300}), format).to_viewport(point);
    // The window starts on a whole pixel, before and after.
    EXPECT_NEAR(after.x, 700, 3);
    EXPECT_NEAR(after.y, 300, 3);
}

TEST(Viewport, FourKFitsFullHdAtHalfScale)
{
    const Framing framing = frame_picture({}, {3840, 2160});
    EXPECT_EQ(framing.window, (Box{0, 0, 1920, 1080}));
    EXPECT_EQ(covering_scale(framing), 0.5);
}

} // namespace
} // namespace pragmatte::test
