// Comparing colour nodes with OpenColorIO's own lossless processor on the CPU.
#pragma once

#include "tests/support/comp.h"
#include "tests/support/files.h"

#include <OpenColorIO/OpenColorIO.h>

#include <optional>
#include <string>
#include <vector>

namespace pragmatte::test {

namespace ocio = OCIO_NAMESPACE;

/// Black, greys, and colours from deep shadows to `peak`, some with a negative channel.
TestImage hard_values(double peak);

Color through(const ocio::ConstProcessorRcPtr& processor, Color color);

/// The tolerance is for the error divided by the larger of 1 and the pixel's largest channel.
testing::AssertionResult agrees(const TestImage& actual, const TestImage& input,
                                const ocio::ConstProcessorRcPtr& processor, double tolerance);

std::string our_config();

/// A graph with one colour node, `color`, under our own config.
class ColorNode : public DeviceTest {
protected:
    void SetUp() override;

    TestImage apply(const std::string& op, const Value::Object& params, const TestImage& input);
    /// What the node makes of a grey of 0.5.
    Color on_grey(const std::string& op, const Value::Object& params);

    /// Each expects one fused kernel, and the tolerance of docs/color.md.
    void expect_conversion(const std::string& config, const char* from, const char* to, double peak);
    void expect_view(const std::string& config, const char* display, const char* view, bool invert);

    /// The kinds of the kernels that compute a node.
    std::vector<std::string> kernels(const std::string& node = "color");
    std::vector<std::string> warnings();

    std::optional<Comp> comp;
    ScratchFolder folder;
};

} // namespace pragmatte::test
