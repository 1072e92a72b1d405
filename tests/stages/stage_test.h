// What the tests of repeated, scaled and temporal stages share.
#pragma once

#include "host/graph/operator.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/markdown.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte::test {

/// The examples of docs/stages.md, as they stand there.
inline std::vector<OperatorHandle> manual_operators()
{
    std::vector<OperatorHandle> operators;
    for (const CodeBlock& block : code_blocks(source_path("docs/stages.md")))
        operators.push_back(generated_operator(block.file.substr(0, block.file.find('.')), block.text));
    return operators;
}

/// A graph that knows the manual's operators.
class StageTest : public DeviceTest {
protected:
    void SetUp() override
    {
        DeviceTest::SetUp();
        if (IsSkipped())
            return;
        comp_.emplace(device());
        for (const OperatorHandle& op : manual_operators()) {
            EXPECT_THAT(op->definition.warnings, testing::IsEmpty()) << op->definition.name;
            comp().library.add(op);
        }
    }

    Comp& comp() { return comp_.value(); }

    /// Gives the node "plate" this image in place of any earlier one.
    Comp& set_plate(const TestImage& image)
    {
        comp().graph.nodes.erase("plate");
        return comp().image("plate", image);
    }

    /// Adds a node that shows those images from frame 1 on, and holds the first and the last.
    void clip(const std::string& name, const std::vector<TestImage>& frames)
    {
        std::vector<std::string> inputs;
        for (const TestImage& frame : frames)
            comp().image(inputs.emplace_back(fmt::format("{}_{}", name, inputs.size())), frame);
        comp().node(name, "switch", inputs, R"x({"which": {"expr": "floor(frame + 0.5) - 1"}})x");
    }

    /// Parts of the picture, each computed alone, are that part of the whole.
    void expect_regions_match(const std::string& node, RenderRequest request = {})
    {
        const TestImage whole = comp().render(node, request);
        for (const Box& region : {Box{0, 0, 3, 2}, Box{13, 7, 22, 10}, Box{-5, whole.box.t - 3, 200, 200}}) {
            comp().renderer.clear_cache();
            request.region = region;
            const auto expected = [&](int x, int y) { return region.contains(x, y) ? whole.at(x, y) : Color{}; };
            EXPECT_TRUE(matches(comp().render(node, request), expected, 1e-6)) << to_string(region);
        }
    }

    std::string render_error(const std::string& node)
    {
        try {
            comp().render(node);
        } catch (const std::exception& error) {
            return error.what();
        }
        return "no error";
    }

private:
    std::optional<Comp> comp_;
};

/// Applies a function of numbers to each component of some colours.
template <class Function, class... Colors>
Color each(const Function& function, const Colors&... colors)
{
    Color result{};
    for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = function(colors[i]...);
    return result;
}

} // namespace pragmatte::test
