// Which programs a graph needs, counted from its plans, so that no cache can hide one.
#include "host/engine/evaluate/evaluator.h"
#include "host/engine/execute/execution.h"
#include "host/engine/execute/program_list.h"
#include "host/tools/prebuilt/built_in_programs.h"
#include "tests/support/comp.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <mutex>

namespace pragmatte::test {
namespace {

std::set<Hash> keys_of(const ProgramList& list)
{
    std::mutex mutex;
    std::set<Hash> keys;
    list.compile_all([&](const Program& program) {
        const std::lock_guard lock(mutex);
        keys.insert(program.key);
    });
    return keys;
}

class Shapes : public testing::TestWithParam<DeviceKind> {
protected:
    std::set<Hash> programs(const std::string& node, const std::vector<int>& frames,
                            Partition partition = Partition::Fused) const
    {
        ProgramList list(GetParam(), partition);
        for (const int frame : frames) {
            Evaluator evaluator(comp.graph, comp.library);
            const Picture& picture = evaluator.picture(node, frame);
            const StageId output =
                evaluator.stages().add_copy(node, picture.layer("rgba"), picture.box, PixelType::Half);
            list.add(evaluator.stages(), {&output, 1});
        }
        return keys_of(list);
    }

    Comp comp{*shared_device(DeviceKind::Cpu)};
};

TEST_P(Shapes, no_combination_of_keyed_choices_needs_a_kernel_that_each_alone_does_not)
{
    // Bit n of the frame decides node n.
    const auto keyed = [](const char* parameter, int bit, double step = 1) {
        return fmt::format(R"({{"{}": {{"expr": "floor(frame / {}) % 2 * {}"}}}})", parameter, 1 << bit, step);
    };
    comp.node("bg", "checkerboard").node("shared", "noise").node("fg", "grade", {"shared"});
    comp.node("n0", "merge", {"bg", "fg"}, keyed("disable", 0)).node("between", "saturation", {"n0"}, "{}", "shared");
    comp.node("n1", "invert", {"between"}, keyed("disable", 1)).node("other", "exposure", {"n1"});
    comp.node("n2", "switch", {"n1", "other"}, keyed("which", 2)).node("ramp", "ramp");
    comp.node("n3", "dissolve", {"n2", "ramp"}, keyed("which", 3, 0.5)).node("last", "gamma", {"n3"});
    EXPECT_EQ(programs("last", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}), programs("last", {0, 15}));
}

TEST_P(Shapes, a_disable_that_is_only_linked_to_a_constant_ends_no_kernel)
{
    comp.node("bg", "checkerboard").node("middle", "invert", {"bg"}).node("last", "gamma", {"middle"});
    const std::set<Hash> plain = programs("last", {1});
    comp.node("control", "grade", {}, R"({"reverse": false})");
    comp.node("middle", "invert", {"bg"}, R"({"disable": {"expr": "control.reverse"}})");
    EXPECT_EQ(programs("last", {1}), plain);
}

TEST_P(Shapes, the_prebuilt_kernels_serve_any_wiring_and_menus)
{
    comp.node("bg", "noise")
        .node("matte", "radial")
        .node("moved", "transform", {"bg"}, R"({"scale": 2, "filter": "mitchell"})");
    comp.node("soft", "blur", {"moved"}, R"({"size": 4})")
        .node("alpha", "shuffle", {"soft", "matte"}, R"({"map": {"A": "A:A"}})");
    comp.node("warm", "grade", {"alpha"}, R"({"unpremult": true, "white_clamp": true, "channels": "rgba"})", "matte");
    comp.node("last", "merge", {"bg", "warm"}, R"({"operation": "screen", "mix": 0.5})");
    std::vector<ProgramList> lists{{GetParam(), Partition::Prebuilt}};
    list_built_in_programs(comp.library, lists);
    EXPECT_THAT(programs("last", {1}, Partition::Prebuilt), testing::IsSubsetOf(keys_of(lists[0])));
}

ON_EVERY_DEVICE(Shapes);

using PrebuiltKernels = DeviceTest;

TEST_P(PrebuiltKernels, give_the_fused_picture_with_masks_shuffles_menus_and_boxes_that_differ)
{
    Comp comp(device());
    comp.image("bg", random_image(1))
        .image("fg", random_image(2, 0, 1, {9, 5, 70, 30}))
        .image("matte", random_image(3));
    comp.node("alpha", "shuffle", {"fg", "bg"}, R"({"map": {"A": "A:R"}})");
    comp.node("warm", "grade", {"alpha"}, R"({"unpremult": true, "white_clamp": true, "multiply": 1.5, "mix": 0.75})",
              "matte");
    comp.node("small", "invert", {"fg"}, R"({"channels": "G", "invert_mask": true})", "matte");
    comp.node("both", "merge", {"warm", "small"}, R"({"operation": "screen", "bbox": "intersection"})");
    comp.node("last", "merge", {"bg", "both"}, R"({"operation": "plus", "mix": 0.5})");
    const TestImage fused = comp.render("last");

    Evaluator evaluator(comp.graph, comp.library);
    const Picture& picture = evaluator.picture("last", 1);
    const RenderTarget target{evaluator.stages().gather("last", picture.layer("rgba"), picture.box)};
    ResultCache cache(0);
    const RenderOptions options{.keep = Keep::Nothing};
    const Raster generic = Execution({device(), cache, std::size_t{1} << 30}, evaluator.stages(), {&target, 1}, options,
                                     Partition::Prebuilt)
                               .run()
                               .front();
    const Formula expected = [&](int x, int y) {
        const auto pixel = generic.at(x, y);
        return Color{pixel[0], pixel[1], pixel[2], pixel[3]};
    };
    EXPECT_TRUE(matches(fused, expected, 1e-5));
}

ON_EVERY_DEVICE(PrebuiltKernels);

} // namespace
} // namespace pragmatte::test
