#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/engine/evaluate/evaluator.h"
#include "host/nodes/color/color.h"
#include "host/nodes/color/color_program.h"
#include "host/nodes/color/config.h"
#include "tests/color/color_support.h"

#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <sstream>

namespace pragmatte::test {
namespace {

TEST(ColorConfig, OursIsValidAndItsDefaultViewIsPlainSrgb)
{
    ocio::Config::CreateFromFile(our_config().c_str())->validate();
    const auto program = color_program({.ocio = our_config()}, DisplayView{"scene_linear"});
    std::array<float, 4> grey{0.18F, 0.18F, 0.18F, 1};
    program->process(grey);
    EXPECT_NEAR(grey[0], 1.055 * std::pow(0.18, 1 / 2.4) - 0.055, 1e-5);
}

TEST(ColorConfig, OurPrimariesAreThoseOfTheAcesConfig)
{
    REQUIRE_DATA();
    const auto ours = ocio::Config::CreateFromFile(our_config().c_str());
    const auto aces = ocio::Config::CreateFromFile(data_path("luts/config.ocio").c_str());
    for (const char* space : {"lin_p3d65", "lin_rec2020", "ACEScg", "ACES2065-1", "ACEScct", "srgb_tx"}) {
        const Color color{0.7, 0.2, 0.05, 1};
        EXPECT_THAT(
            through(ours->getProcessor("lin_rec709", space), color),
            testing::Pointwise(testing::DoubleNear(1e-5), through(aces->getProcessor("lin_rec709", space), color)))
            << space;
    }
}

TEST(ColorConfig, AutoFindsItsSpacesInOurConfigAndInAces)
{
    Project project{.ocio = our_config()};
    EXPECT_EQ(auto_colorspace(project, FileEncoding::Bits8), "sRGB");
    EXPECT_EQ(auto_colorspace(project, FileEncoding::Log), "Cineon");
    project.colorspace_16bit = "Rec.709";
    EXPECT_EQ(auto_colorspace(project, FileEncoding::Bits16), "Rec.709");

    REQUIRE_DATA();
    project.ocio = data_path("luts/config.ocio");
    const auto aces = ocio::Config::CreateFromFile(project.ocio.c_str());
    EXPECT_STREQ(aces->getCanonicalName(auto_colorspace(project, FileEncoding::Bits8).c_str()), "sRGB - Texture");
    EXPECT_STREQ(aces->getCanonicalName(auto_colorspace(project, FileEncoding::Log).c_str()), "ACEScct");
}

TEST(ColorConfig, FloatFilesNeedNoConfig)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.image("plate", random_image(6)).graph.project.set("ocio", "/no/such/config.ocio");
    Evaluator evaluator(comp.graph, comp.library);
    const Picture& plate = evaluator.picture("plate", 1);
    evaluator.with_context("plate", 1, [&](const NodeContext& context) {
        const std::string space = auto_colorspace(context.project, FileEncoding::Float);
        EXPECT_EQ(convert_colorspace(context, plate, space, working_space).channels, plate.channels);
        EXPECT_THROW(convert_colorspace(context, plate, "sRGB", working_space), Error);
    });
}

TEST(ColorConfig, DecodingAFileKeepsItsBox)
{
    Comp comp(*shared_device(DeviceKind::Cpu));
    comp.image("plate", random_image(6, 0, 1, {8, 8, 20, 20})).graph.project.set("ocio", our_config());
    Evaluator evaluator(comp.graph, comp.library);
    const Picture& plate = evaluator.picture("plate", 1);
    evaluator.with_context("plate", 1, [&](const NodeContext& context) {
        EXPECT_EQ(convert_colorspace(context, plate, "Cineon", working_space).box, plate.box);
        EXPECT_EQ(convert_colorspace(context, plate, working_space, "Cineon").box, test_format.box());
    });
}

TEST(ColorConfig, TheProjectComesBeforeTheEnvironmentAndThatBeforeOurs)
{
    const std::optional<std::string> before = environment("OCIO");
    setenv("OCIO", "/studio/config.ocio", 1);
    EXPECT_EQ(color_config_file({.ocio = "show.ocio", .folder = "/show"}), "/show/show.ocio");
    EXPECT_EQ(color_config_file({}), "/studio/config.ocio");
    unsetenv("OCIO");
    EXPECT_EQ(color_config_file({}), our_config());
    if (before)
        setenv("OCIO", before->c_str(), 1);
}

TEST(ColorConfig, ABuiltInNameIsNoPath)
{
    EXPECT_EQ(color_config_file({.ocio = "ocio://default", .folder = "/show"}), "ocio://default");
    EXPECT_EQ(color_config_file({.ocio = "${CONFIG}", .vars = {{"CONFIG", "ocio://default"}}, .folder = "/show"}),
              "ocio://default");
}

TEST(ColorConfig, EveryBuiltInOneLoadsByNameAsAFileAndAsAnArchive)
{
    const ScratchFolder folder;
    const ocio::BuiltinConfigRegistry& registry = ocio::BuiltinConfigRegistry::Get();
    ASSERT_EQ(registry.getNumBuiltinConfigs(), 10U);
    for (std::size_t i = 0; i < registry.getNumBuiltinConfigs(); ++i) {
        const std::string name = registry.getBuiltinConfigName(i);
        const std::string file = folder.write(name + ".ocio", registry.getBuiltinConfig(i));
        const auto reference = ocio::Config::CreateFromFile(file.c_str());
        std::ostringstream archive;
        reference->archive(archive);
        for (const std::string& form : {"ocio://" + name, file, folder.write(name + ".ocioz", archive.str())}) {
            const Project project{.ocio = form};
            EXPECT_EQ(color_config(project)->working_space, "ACEScg") << form;
            const std::string srgb = auto_colorspace(project, FileEncoding::Bits8);
            EXPECT_NEAR(through(reference->getProcessor(srgb.c_str(), "ACEScg"), {0.5, 0.5, 0.5, 1})[1], 0.21404, 1e-4)
                << form;
            EXPECT_STREQ(reference->getCanonicalName(auto_colorspace(project, FileEncoding::Log).c_str()),
                         name.starts_with("studio") ? "ADX10" : "ACEScct");
        }
        EXPECT_THAT(builtin_color_configs(), testing::Contains("ocio://" + name));
    }
}

} // namespace
} // namespace pragmatte::test
