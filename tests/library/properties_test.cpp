// The properties of host/tools/verify/properties.h, over the whole library: a new operator is covered unasked.
#include "cuda/devices.h"
#include "host/tools/verify/properties.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace pragmatte::test {
namespace {

/// They only pass a picture on, or need files or arrays.
const std::set<std::string> without_pixels{"append", "backdrop", "dot",      "frame_hold",  "frame_range",
                                           "group",  "input",    "metadata", "note",        "placeholder",
                                           "read",   "remove",   "switch",   "time_offset", "write"};

/// For nodes whose work is in more than numbers, or whose numbers choose between graphs.
const std::map<std::string, std::string_view> held_parameters{
    {"add_channels", R"({"channels": "mask.A"})"},
    {"bounding_box", R"({"grow": [{"expr": "-20 - frame"}, -10]})"},
    {"card", R"({"rotate": [10, 30, 5], "translate": [0.1, 0, -0.2], "camera_translate": [0, 0, 2], "motionblur": 0,
                 "camera_rotate": 0, "window_translate": 0})"},
    {"color_model", R"({"to": "srgb"})"},
    {"colorspace", R"({"to": "color_picking"})"},
    {"contact_sheet", R"({"format": [192, 128], "rows": 0, "columns": 0, "first": 1, "last": 4})"},
    {"corner_pin", R"({"to2": [170, 20], "to3": [150, 110], "to4": [30, 120], "motionblur": 0,
                       "from1": 0, "from2": -1, "from3": -1, "from4": -1,
                       "nudge1": [3, 2], "nudge2": 0, "nudge3": 0, "nudge4": 0})"},
    {"cryptomatte", R"({"matte_list": "disc", "preview": true})"},
    {"denoise", R"({"frames": 0})"},
    {"depth_slice", R"({"center": -50, "thickness": 1, "softness": 200})"},
    {"dissolve", R"({"which": 0.3})"},
    {"expression", R"x({"r": "sin(x / 9) * g", "a": "a * y / height + frame / 100"})x"},
    {"flow_warp", R"({"reference_frame": 2, "relight": 0.5})"},
    {"grid_warp", R"({"grid": {"columns": 3, "rows": 2, "to": {"keys": [
                      [0, [[9, 5], [90, 20], [180, 0], [0, 100], [110, 120], [170, 110]]],
                      [9, [[0, 9], [70, 10], [170, 9], [9, 110], [100, 100], [180, 120]]]]}}})"},
    {"mirror", R"({"flop": true})"},
    {"paint", R"({"strokes": [{"points": "30,20 140,100"}, {"tool": "smear", "points": "20,90 150,30"},
                              {"tool": "clone", "offset": [20.5, 9], "points": "90,10 90,110"}]})"},
    {"morph", R"({"curves": [{"from": [[40, 40], [90, 70], [140, 50]], "to": [[50, 30], [90, 90], [130, 50]]}]})"},
    {"planar_tracker", R"({"mode": 2, "track1": {"keys": [[0, [50, 50]], [9, [60, 42]]]}, "track2": [150, 40],
                           "track3": [140, 110], "track4": [30, 100], "reference_frame": 0, "motionblur": 0})"},
    {"reformat", R"({"format": [150, 110], "scale": 0, "pixel_aspect": 0})"},
    {"retime", R"({"speed": 0.5, "pivot": 0.25, "input_frame": 2.5, "shutter": 0})"},
    {"roto", R"({"shapes": [{"ellipse": [30, 20, 140, 100], "feather": 6}], "motionblur": 0})"},
    {"shuffle", R"({"map": {"R": "A:depth.Z", "G": "A:B", "A": 0.5}})"},
    {"spline_warp", R"({"curves": [{"from": [[40, 40], [90, 70]], "to": [[50, 30], [90, 90]]}]})"},
    {"text", R"({"message": "Frame {frame}", "size": 30, "margin": 4})"},
    {"tracker", R"({"mode": 1, "track1": {"keys": [[0, [50, 50]], [9, [70, 62]]]}, "track2": [150, 40],
                    "track3": [140, 110], "track4": [30, 100], "reference_frame": 0, "motionblur": 0})"},
    {"transform", R"({"motionblur": 0})"},
};

Trial trial_of(const std::string& name)
{
    Trial trial{standard_library().get(name)};
    if (const auto held = held_parameters.find(name); held != held_parameters.end())
        trial.params = parse_json(held->second, name);
    if (name == "look") {
        trial.project.set("ocio", "ocio://cg-config-latest");
        trial.params.set("look", "ACES 1.3 Reference Gamut Compression");
        trial.params.set("to", "color_picking");
    }
    if (name == "lut") {
        static const ScratchFolder folder;
        trial.params.set("file", folder.write("swap.cube", "LUT_3D_SIZE 2\n0 0 0\n0 1 0\n0 0 1\n0 1 1\n"
                                                           "1 0 0\n1 1 0\n1 0 1\n1 1 1\n"));
    }
    return trial;
}

std::vector<std::string> pixel_operators()
{
    std::vector<std::string> names;
    for (const auto& [name, op] : standard_library().operators()) {
        if (!without_pixels.contains(name))
            names.push_back(name);
    }
    return names;
}

std::vector<std::string> failures_of(const Verdict& verdict)
{
    std::vector<std::string> failures;
    for (const Finding& finding : verdict.findings) {
        if (finding.outcome == Outcome::Fails)
            failures.push_back(finding.property + ": " + finding.detail);
    }
    return failures;
}

class EveryOperator : public testing::TestWithParam<std::string> {};

TEST_P(EveryOperator, HasThePropertiesOnTheCpu)
{
    const Verdict verdict = check_properties(trial_of(GetParam()), standard_library(), *shared_device(DeviceKind::Cpu),
                                             nullptr, Menus::EveryPrebuilt);
    EXPECT_THAT(failures_of(verdict), testing::IsEmpty());

    const auto shown = [&](std::string_view caption) {
        const auto is_it = [&](const Specimen& specimen) { return specimen.caption.starts_with(caption); };
        const auto found = std::find_if(verdict.specimens.begin(), verdict.specimens.end(), is_it);
        return found == verdict.specimens.end() ? HostImage{} : found->picture;
    };
    const HostImage result = shown("other numbers");
    EXPECT_TRUE(difference(result, HostImage{}, result.box, {1e-3})) << "a black result proves nothing";
    // One changes only pixels that are not finite, and the others only add layers.
    if (GetParam() != "fix_bad_pixels" && GetParam() != "optical_flow" && GetParam() != "add_channels") {
        EXPECT_TRUE(difference(result, shown("input"), result.format.box(), {1e-3})) << "nor does an unchanged one";
    }
}

TEST_P(EveryOperator, HasThePropertiesOnCudaAndAgreesWithTheCpu)
{
    Device* gpu = shared_device(DeviceKind::Cuda);
    if (!gpu)
        GTEST_SKIP() << "no CUDA device";
    const Verdict verdict = check_properties(trial_of(GetParam()), standard_library(), *gpu,
                                             shared_device(DeviceKind::Cpu), Menus::EveryPrebuilt);
    EXPECT_THAT(failures_of(verdict), testing::IsEmpty());
}

TEST_P(EveryOperator, CompilesWithNvrtcEvenWithoutAGpu)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    static std::set<Hash> compiled;
    int programs = 0;
    compile_programs(trial_of(GetParam()), standard_library(), DeviceKind::Cuda, [&](const Program& program) {
        ++programs;
        if (!compiled.contains(program.key)) {
            EXPECT_THAT(compile_for_cuda(program), testing::StartsWith("\177ELF"));
        }
        compiled.insert(program.key);
    });
    EXPECT_GT(programs, 0);
}

INSTANTIATE_TEST_SUITE_P(, EveryOperator, testing::ValuesIn(pixel_operators()),
                         [](const auto& name) { return name.param; });

TEST(BuiltIns, AllParseWithoutWarningsAndHaveHelpAndACategory)
{
    EXPECT_TRUE(standard_library().broken().empty()) << standard_library().broken().front().error;
    for (const auto& [name, op] : standard_library().operators()) {
        EXPECT_TRUE(op->definition.warnings.empty()) << to_string(op->definition.warnings.front());
        EXPECT_NE(op->definition.help, "") << name;
        EXPECT_NE(op->category, "") << name;
    }
}

std::vector<std::string> failures_of(const std::string& source, Menus menus = Menus::Defaults)
{
    return failures_of(check_properties({generated_operator("faulty", source)}, standard_library(),
                                        *shared_device(DeviceKind::Cpu), nullptr, menus));
}

TEST(Properties, CatchBoundsThatAreTooTightOnlyForOtherNumbersOrAMenu)
{
    const auto loses = testing::ElementsAre(testing::StartsWith("declared bounds lose nothing"));
    EXPECT_THAT(failures_of("#pragma bounds source\n"
                            "__device__ float4 faulty(float4 source, float lift = 0) { return source + lift; }"),
                loses);
    const std::string toggled = "#pragma bounds source\n"
                                "__device__ float4 faulty(float4 source, bool on = false) { return source + on; }";
    EXPECT_THAT(failures_of(toggled), testing::IsEmpty());
    EXPECT_THAT(failures_of(toggled, Menus::Every), loses);
    EXPECT_THAT(failures_of(toggled, Menus::EveryPrebuilt), loses);
}

TEST(Properties, CatchNanInAMenusLastEntryAndAtTheEndOfARange)
{
    EXPECT_THAT(
        failures_of("#pragma choice mode a A b B c C\n"
                    "__device__ float4 faulty(float4 c, int mode = 0) { return sqrt(mode == 2 ? c - 9 : abs(c)); }",
                    Menus::EveryPrebuilt),
        testing::ElementsAre(testing::StartsWith("no NaN from finite input: with mode = C")));
    EXPECT_THAT(failures_of("#pragma range size 0 8\n"
                            "__device__ float4 faulty(float4 c, float size = 4) { return c * size / size; }"),
                testing::ElementsAre(testing::StartsWith("the ends of ranges work: with size = 0")));
}

TEST(Properties, AllowAnotherKernelWhereAConditionReadsADerivedValue)
{
    EXPECT_THAT(failures_of("#pragma derive is_off = gain == 0\n#pragma range gain 0 4\n"
                            "#pragma stage result = halved(source) when is_off\n"
                            "#pragma stage result = times(source, gain)\n"
                            "float4 halved(float4 c) { return c / 2; }\n"
                            "float4 times(float4 c, float by) { return c * by; }\n"
                            "float4 faulty(float4 source, float4 result, float gain = 0) { return result; }"),
                testing::IsEmpty());
}

TEST(Properties, AllowAnotherKernelWhereAConditionReadsTheFrame)
{
    EXPECT_THAT(failures_of("#pragma stage result = halved(source) when frame < 4\n"
                            "#pragma stage result = doubled(source)\n"
                            "float4 halved(float4 c) { return c / 2; }\n"
                            "float4 doubled(float4 c) { return c * 2; }\n"
                            "float4 faulty(float4 source, float4 result) { return result; }"),
                testing::IsEmpty());
}

TEST(Properties, AllowAnotherKernelWhereAConditionReadsAComponentOrASize)
{
    EXPECT_THAT(failures_of("#pragma stage result = halved(source) when size.x * source.width < 1\n"
                            "#pragma stage result = doubled(source)\n#pragma range size 0 4\n"
                            "float4 halved(float4 c) { return c / 2; }\n"
                            "float4 doubled(float4 c) { return c * 2; }\n"
                            "float4 faulty(float4 source, float4 result, float2 size = 0) { return result; }"),
                testing::IsEmpty());
}

TEST(Properties, CatchANumberThatCompilesOnlyUnderAMenusEntry)
{
    const std::string source = "#pragma stage pick[0] = halved(source)\n#pragma stage pick[i] = doubled(source)\n"
                               "#pragma stage result = pick[on && gain > 0]\n#pragma range gain 0 4\n"
                               "float4 halved(float4 c) { return c / 2; }\n"
                               "float4 doubled(float4 c) { return c * 2; }\n"
                               "float4 faulty(float4 source, float4 result, bool on = false, float gain = 0)"
                               "{ return result; }";
    EXPECT_THAT(failures_of(source), testing::IsEmpty());
    EXPECT_THAT(failures_of(source, Menus::Every), testing::ElementsAre(testing::StartsWith("no compile")));
}

TEST(Properties, CatchAReachThatForgetsAParameter)
{
    EXPECT_THAT(failures_of("#pragma reach source 1\n#pragma hint up pixels\n"
                            "__device__ float4 faulty(Image source, Pixel p, float up = 0)"
                            "{ return source.sample(p.center + float2(0, up)); }"),
                testing::ElementsAre(testing::StartsWith("a region = that part of the whole")));
}

TEST(Snapshots, DifferByAnyPixelBeyondTheToleranceButNotByEqualNans)
{
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const HostImage a{{2, 1}, {0, 0, 2, 1}, {{nan, 100, 0, 0}, {0, 0, 0, 1}}};
    const HostImage b{{2, 1}, {0, 0, 1, 1}, {{nan, 100.5, 0, 0}}};
    EXPECT_EQ(difference(a, b, b.box, {0.01}), std::nullopt);
    EXPECT_NE(difference(a, b, b.box, {0.001}), std::nullopt);
    EXPECT_EQ(difference(a, b, a.box, {0.01}), "1 of 2 pixels differ; (1, 0) is 0 0 0 1, not 0 0 0 0");
    EXPECT_EQ(difference(a, b, a.box, {0.01, 0.5}), std::nullopt);
}

} // namespace
} // namespace pragmatte::test
