#include "tests/ops/point_formula.h"

#include <OpenColorIO/OpenColorIO.h>
#include <fmt/core.h>

#include <array>

namespace pragmatte::test {
namespace {

namespace ocio = OCIO_NAMESPACE;

using Cdl = PointTest;

ColorFormula open_color_io_cdl(bool clamps, bool reverse)
{
    const auto transform = ocio::CDLTransform::Create();
    transform->setSOP(std::array{1.2, 0.9, 1.05, 0.02, -0.05, 0.0, 1.3, 0.8, 1.0}.data());
    transform->setSat(1.25);
    transform->setStyle(clamps ? ocio::CDL_ASC : ocio::CDL_NO_CLAMP);
    transform->setDirection(reverse ? ocio::TRANSFORM_DIR_INVERSE : ocio::TRANSFORM_DIR_FORWARD);
    const auto processor =
        ocio::Config::CreateRaw()->getProcessor(transform)->getOptimizedCPUProcessor(ocio::OPTIMIZATION_NONE);
    return [processor](Color c) {
        std::array rgb{static_cast<float>(c[0]), static_cast<float>(c[1]), static_cast<float>(c[2])};
        processor->applyRGB(rgb.data());
        return Color{rgb[0], rgb[1], rgb[2], c[3]};
    };
}

TEST_P(Cdl, AgreesWithOpenColorIoInBothStylesAndDirections)
{
    for (const bool clamps : {false, true})
        for (const bool reverse : {false, true}) {
            const std::string params = fmt::format(R"({{"slope": [1.2, 0.9, 1.05], "offset": [0.02, -0.05, 0],
                "power": [1.3, 0.8, 1], "saturation": 1.25, "style": "{}", "reverse": {}}})",
                                                   clamps ? "asc" : "no_clamp", reverse);
            EXPECT_TRUE(follows("cdl", params, open_color_io_cdl(clamps, reverse), low_tolerance));
            EXPECT_TRUE(follows("cdl", params, open_color_io_cdl(clamps, reverse), 1e-4, random_image(2, -2, 12)));
        }
}

ON_EVERY_DEVICE(Cdl);

} // namespace
} // namespace pragmatte::test
