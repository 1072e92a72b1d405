// Reading and writing files through graphs, in a scratch folder.
#pragma once

#include "host/batch/batch.h"
#include "host/core/base/error.h"
#include "host/engine/evaluate/evaluator.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

namespace pragmatte::test {

class FileTest : public DeviceTest {
protected:
    /// A graph in the folder with one Read, `in`.
    Comp& reading(const std::string& file, std::string_view params = "{}")
    {
        comp().node("in", "read", {}, params).graph.nodes["in"].params.set("file", file);
        return comp();
    }

    TestImage read(const std::string& file, std::string_view params = "{}", const RenderRequest& request = {})
    {
        return reading(file, params).render("in", request);
    }

    std::vector<std::string> channels_of(const std::string& file)
    {
        Evaluator evaluator(reading(file).graph, comp().library);
        return evaluator.picture("in", 1).channel_names();
    }

    /// Renders the node `in` to a file of the folder, and returns its path. Throws the first failure.
    std::string write(const std::string& name, std::string_view params = "{}", const std::vector<int>& frames = {1})
    {
        comp().node("out", "write", {"in"}, params).graph.nodes["out"].params.set("file", name);
        BatchOptions options{frames};
        options.report = [&](const FrameReport& report) {
            warnings.insert(warnings.end(), report.warnings.begin(), report.warnings.end());
            if (!report.errors.empty())
                throw Error(report.errors.front());
        };
        render_batch(comp().graph, comp().library, comp().renderer, options);
        return folder / name;
    }

    std::string write(const TestImage& image, const std::string& name, std::string_view params = "{}")
    {
        comp().graph.nodes.erase("in");
        comp().image("in", image);
        return write(name, params);
    }

    Comp& comp()
    {
        if (!comp_) {
            comp_ = std::make_unique<Comp>(device());
            comp_->graph.file = folder / "comp.pmat";
        }
        return *comp_;
    }

    ScratchFolder folder;
    std::vector<std::string> warnings;

private:
    std::unique_ptr<Comp> comp_;
};

inline auto fails_with(const std::string& cause)
{
    return testing::ThrowsMessage<Error>(testing::HasSubstr(cause));
}

inline auto is_color(const Color& expected, double tolerance)
{
    return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

constexpr std::string_view raw = R"({"colorspace": "raw"})";

} // namespace pragmatte::test
