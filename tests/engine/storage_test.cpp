#include "host/engine/evaluate/evaluator.h"
#include "tests/engine/operators.h"

#include <Imath/half.h>

#include <algorithm>
#include <cmath>

namespace pragmatte::test {
namespace {

using Storing = DeviceTest;

double stored_as(PixelType type, double value)
{
    if (type == PixelType::Float || type == PixelType::Half)
        return type == PixelType::Float ? value : double(Imath::half(float(value)));
    const double top = type == PixelType::Uint8 ? 255 : 65535;
    return std::isnan(value) ? 0 : std::round(std::clamp(value, 0.0, 1.0) * top) / top;
}

TEST_P(Storing, every_pixel_type_rounds_to_its_nearest_value_and_reads_back)
{
    // 37 wide, so that some pixels go through whole vectors and some do not.
    const Box box{-3, 0, 34, 2};
    TestImage plate = make_image(
        [](int x, int y) {
            return Color{x / 32.0 + 1 / 128.0, y - x / 64.0, 1e-6F, 7e4};
        },
        box);
    plate.pixels.front() = plate.pixels.back() = {NAN, INFINITY, -INFINITY, 0};
    Comp comp(device());
    Evaluator evaluator(comp.image("plate", plate).graph, comp.library);
    const Pack rgba = evaluator.picture("plate", 1).layer("rgba");
    StageGraph& stages = evaluator.stages();

    for (const PixelType type : {PixelType::Float, PixelType::Half, PixelType::Uint8, PixelType::Uint16}) {
        const StageId four = stages.add_copy("four", rgba, box, type);
        const StageId one = stages.add_copy("one", {Channel{four, 1}}, box, type, 1);
        const RenderTarget target{stages.add_copy("back", {{{four, 0}, {one, 0}, {four, 2}, {four, 3}}}, box)};
        const Raster back = comp.renderer.render(stages, {&target, 1}).front();
        const auto read = [&](int x, int y) { return each([&](int c) { return back.at(x, y)[c]; }); };
        const auto expected = [&](int x, int y) {
            return each([&](int c) { return stored_as(type, plate.at(x, y)[c]); });
        };
        EXPECT_TRUE(matches(make_image(read, box), expected, 2e-7)) << to_string(type);
    }
}

TEST_P(Storing, a_buffer_copies_only_when_the_side_asked_for_is_stale)
{
    std::array<float, 4> mine{1, 2, 3, 4};
    Buffer buffer(device().queue(), std::as_writable_bytes(std::span(mine)));
    const DeviceCounters before = device().counters();
    buffer.on_device(Access::Read);
    device().queue().fill_with_zeros(buffer.on_device(Access::Modify), 8);
    buffer.on_host(Access::Read);
    buffer.on_host(Access::Read);
    buffer.on_device(Access::Read);
    buffer.on_host(Access::Modify);
    buffer.discard();
    buffer.on_device(Access::Read);

    EXPECT_EQ(mine, (std::array<float, 4>{0, 0, 3, 4}));
    const std::int64_t one_copy = GetParam() == DeviceKind::Cuda ? sizeof mine : 0;
    EXPECT_EQ(device().counters().bytes_uploaded - before.bytes_uploaded, one_copy);
    EXPECT_EQ(device().counters().bytes_downloaded - before.bytes_downloaded, one_copy);
}

TEST_P(Storing, an_image_larger_than_memory_is_a_device_error_that_names_its_node)
{
    StageGraph stages;
    const RenderTarget target{stages.add_copy("huge", {}, Box::everything())};
    Renderer renderer(device());
    const std::string failure = failure_of([&] { renderer.render(stages, {&target, 1}); });
    EXPECT_TRUE(failure.starts_with("node \"huge\": an image of 33554432 × 33554432 pixels does not fit")) << failure;
}

ON_EVERY_DEVICE(Storing);

} // namespace
} // namespace pragmatte::test
