#include "tests/color/color_support.h"

#include "host/core/base/files.h"
#include "host/engine/evaluate/evaluator.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace pragmatte::test {
namespace {

Color apply_rgb(const ocio::CPUProcessor& processor, Color color)
{
    std::array<float, 3> rgb{static_cast<float>(color[0]), static_cast<float>(color[1]), static_cast<float>(color[2])};
    processor.applyRGB(rgb.data());
    return {rgb[0], rgb[1], rgb[2], color[3]};
}

} // namespace

TestImage hard_values(double peak)
{
    std::mt19937 random(7);
    std::uniform_real_distribution<double> unit;
    return make_image([&](int x, int y) {
        Color color{};
        const double level = y % 2 == 0 ? peak * std::exp2(-16 * unit(random)) : std::min(peak, 1.0);
        for (int i = 0; i < 3; ++i)
            color[i] = static_cast<float>(level * (y % 3 == 0 ? 1.2 * unit(random) - 0.2 : unit(random)));
        if (y < 2)
            color[0] = color[1] = color[2] = x == 0 ? 0 : color[0];
        color[3] = static_cast<float>(unit(random));
        return color;
    });
}

Color through(const ocio::ConstProcessorRcPtr& processor, Color color)
{
    return apply_rgb(*processor->getOptimizedCPUProcessor(ocio::OPTIMIZATION_LOSSLESS), color);
}

testing::AssertionResult agrees(const TestImage& actual, const TestImage& input,
                                const ocio::ConstProcessorRcPtr& processor, double tolerance)
{
    const auto lossless = processor->getOptimizedCPUProcessor(ocio::OPTIMIZATION_LOSSLESS);
    for (int y = 0; y < test_format.height; ++y) {
        for (int x = 0; x < test_format.width; ++x) {
            const Color expected = apply_rgb(*lossless, input.at(x, y));
            const double largest = std::max({1.0, std::abs(expected[0]), std::abs(expected[1]), std::abs(expected[2])});
            for (int i = 0; i < 4; ++i) {
                if (!(std::abs(actual.at(x, y)[i] - expected[i]) <= tolerance * largest))
                    return testing::AssertionFailure()
                           << testing::PrintToString(input.at(x, y)) << " gave "
                           << testing::PrintToString(actual.at(x, y)) << ", not " << testing::PrintToString(expected);
            }
        }
    }
    return testing::AssertionSuccess();
}

std::string our_config()
{
    return resource_path("assets/config.ocio");
}

void ColorNode::SetUp()
{
    DeviceTest::SetUp();
    if (!IsSkipped())
        comp.emplace(device()).graph.project.set("ocio", our_config());
}

TestImage ColorNode::apply(const std::string& op, const Value::Object& params, const TestImage& input)
{
    comp->graph.nodes.clear();
    return comp->image("plate", input).node("color", op, {"plate"}, to_json(params)).render("color");
}

Color ColorNode::on_grey(const std::string& op, const Value::Object& params)
{
    return apply(op, params, make_image([](int, int) { return Color{0.5, 0.5, 0.5, 1}; })).at(0, 0);
}

void ColorNode::expect_conversion(const std::string& config, const char* from, const char* to, double peak)
{
    comp->graph.project.set("ocio", config);
    const TestImage input = hard_values(peak);
    EXPECT_TRUE(agrees(apply("colorspace", {{"from", from}, {"to", to}}, input), input,
                       ocio::Config::CreateFromFile(config.c_str())->getProcessor(from, to), 1e-4))
        << from << " to " << to;
    EXPECT_EQ(kernels(), std::vector<std::string>{"fused"});
}

void ColorNode::expect_view(const std::string& config, const char* display, const char* view, bool invert)
{
    comp->graph.project.set("ocio", config);
    const TestImage input = hard_values(invert ? 1 : 500);
    const auto processor = ocio::Config::CreateFromFile(config.c_str())
                               ->getProcessor("scene_linear", display, view,
                                              invert ? ocio::TRANSFORM_DIR_INVERSE : ocio::TRANSFORM_DIR_FORWARD);
    EXPECT_TRUE(agrees(apply("display", {{"display", display}, {"view", view}, {"invert", invert}}, input), input,
                       processor, invert ? 5e-3 : 5e-4))
        << display << ", " << view << (invert ? ", inverted" : "");
    EXPECT_EQ(kernels(), std::vector<std::string>{"fused"});
}

std::vector<std::string> ColorNode::kernels(const std::string& node)
{
    Evaluator evaluator(comp->graph, comp->library);
    const Picture& picture = evaluator.picture(node, 1);
    const RenderTarget target{evaluator.stages().add_copy(node, picture.layer("rgba"), picture.box)};
    std::vector<KernelReport> report;
    comp->renderer.clear_cache();
    comp->renderer.render(evaluator.stages(), {&target, 1}, {.report = &report});
    std::vector<std::string> kinds;
    kinds.reserve(report.size());
    for (const KernelReport& kernel : report)
        kinds.push_back(kernel.kind);
    return kinds;
}

std::vector<std::string> ColorNode::warnings()
{
    Evaluator evaluator(comp->graph, comp->library);
    evaluator.picture("color", 1);
    std::vector<std::string> messages;
    for (const NodeWarning& warning : evaluator.warnings())
        messages.push_back(warning.message);
    return messages;
}

} // namespace pragmatte::test
