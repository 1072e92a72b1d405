#include "host/core/base/files.h"
#include "host/graph/graph_file.h"
#include "tests/support/program.h"
#include "tests/ui/driver/editor_window.h"
#include "tests/ui/editor_fixture.h"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <utility>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;

/// IEC 61966-2-1, as the default view encodes.
std::array<int, 3> on_screen(const Color& linear)
{
    const auto encode = [](double value) {
        return static_cast<int>(
            std::lround(255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * std::pow(value, 1 / 2.4) - 0.055)));
    };
    return {encode(linear[0]), encode(linear[1]), encode(linear[2])};
}

/// Each plate has other values in every channel, and is half as bright in its right half.
Color plate(int number, int x)
{
    const double level = (x < 32 ? 1 : 0.5) * (number + 1) / 32;
    return {level, 2 * level, 3 * level, 4 * level};
}

class Window : public WindowTest {
protected:
    TestImage read_back(const std::string& file) const
    {
        return Comp(device()).node("result", "read", {}, R"({"file": ")" + folder / file + R"("})").render("result");
    }

    std::string write_graph(std::string_view nodes) const
    {
        Graph graph = graph_of(nodes);
        graph.project.set("frames", Value::Array{1, 11});
        return folder.write("comp.pmat", to_text(graph));
    }

    double saved_number(const std::string& node, const std::string& parameter, int frame = 1) const
    {
        Editor editor(library_with(), cpu_engine());
        editor.document.reset(load_graph(folder / "comp.pmat"));
        editor.frame = frame;
        return editor.parameters_of(node).value().number(parameter);
    }

    void add_reads(EditorWindow& window) const
    {
        const std::array<std::string, 4> files{"red.exr", "green.exr", "blue.exr", "matte.exr"};
        for (int number = 0; number < 4; ++number) {
            write_image(folder / files[number], [&](int x, int) { return plate(number, x); });
            window.hover(window.at("panel.Node Graph", 0.2 + 0.17 * number, 0.3));
            window.press("r");
            window.click("browser.entry." + files[number]);
            window.click("dialog.Open");
        }
    }
};

TEST_P(Window, FourReadsAreMergedGradedAndWrittenAndRenderTheSameHeadless)
{
    EditorWindow window(folder, GetParam());
    add_reads(window);
    window.click(window.at("panel.Node Graph", 0.45, 0.8));
    window.press("Tab");
    window.type("samplem");
    window.press("Return");
    for (int input = 0; input < 4; ++input)
        window.drag(window.at("input.sample_merge1." + std::to_string(input)),
                    window.at("node.read" + std::to_string(input + 1)));
    window.click("properties.useChannelOfR");
    window.click("properties.useChannelOfR.B");

    window.hover(window.at("node.sample_merge1"));
    window.press("g");
    window.press("1");
    const auto expected = [](int x, double gain) {
        return Color{gain * plate(0, x)[2], gain * plate(1, x)[1], gain * plate(2, x)[2], plate(3, x)[3]};
    };
    const auto expect_viewer = [&](double gain) {
        window.wait_for("viewer.settled", true);
        window.wait_for_pixel(window.at("viewer.image", 0.25), on_screen(expected(16, gain)));
        window.wait_for_pixel(window.at("viewer.image", 0.75), on_screen(expected(48, gain)));
    };
    expect_viewer(1);

    // The slider spans 0 to 4, so a quarter of its width adds about 1.
    window.drag(window.at("properties.white", 0.25), window.at("properties.white", 0.5));
    window.enter("properties.multiply", "3 / 2");
    window.hover(window.at("node.grade1"));
    window.press("ctrl+z");
    window.press("w");
    window.enter("properties.file", "out.exr");
    window.press("ctrl+s");
    window.type("comp");
    window.press("Return");
    window.wait_for("document.modified", false);

    EXPECT_THAT(load_graph(folder / "comp.pmat").nodes.at("sample_merge1").inputs,
                ElementsAre("read1", "read2", "read3", "read4"));
    const double gain = saved_number("grade1", "white");
    EXPECT_NEAR(gain, 2, 0.1);
    EXPECT_EQ(saved_number("grade1", "multiply"), 1);
    expect_viewer(gain);
    EXPECT_THAT(*window.fact("editor.device").text(),
                testing::StartsWith(GetParam() == DeviceKind::Cuda ? "cuda" : "cpu"));
    window.press("ctrl+q");
    EXPECT_EQ(window.wait_for_exit(), 0);

    ASSERT_TRUE(succeeded(
        run_pragmatte({"render", folder / "comp.pmat", "--device", GetParam() == DeviceKind::Cuda ? "cuda" : "cpu"})));
    EXPECT_TRUE(matches(
        read_back("out.exr"), [&](int x, int) { return expected(x, gain); }, 1e-3));
}

TEST_P(Window, WorkIsOfferedBackAfterAKillAndAnIdleEditorSleeps)
{
    const std::string file = write_graph(R"("card": {"op": "constant", "params": {"color": 0.5}})");
    {
        EditorWindow window(folder, GetParam(), {file});
        window.click("node.card");
        window.press("g");
        window.hover(window.at("panel.Node Graph", 0.1, 0.9));
        const auto is_autosave = [](const std::string& name) {
            return name.ends_with(".pmat") && name.find("autosave/") != std::string::npos &&
                   name.find("autosave/.") == std::string::npos;
        };
        wait_until(
            [&] {
                const auto files = folder.files();
                return std::any_of(files.begin(), files.end(), is_autosave);
            },
            [] { return "the autosave"; });
        window.wait_for("viewer.settled", true);
        window.wait_for("window.asleep", true);
        // An editor that polled or spun would never be found at rest so many times running.
        int rests = 0;
        Value frames;
        wait_until(
            [&] {
                const Value before = std::exchange(frames, window.fact("window.frames"));
                rests = window.process().is_asleep() && frames == before ? rests + 1 : 0;
                return rests == 40;
            },
            [] { return "the editor to rest"; });
        window.process().stop(SIGKILL);
    }
    EditorWindow window(folder, GetParam(), {file});
    window.click("dialog.Recover");
    window.press("ctrl+q");
    window.click("dialog.Save");
    EXPECT_EQ(window.wait_for_exit(), 0);
    EXPECT_THAT(load_graph(file).nodes.at("grade1").inputs, ElementsAre("card"));
}

TEST_P(Window, KeysAndExpressionsFromThePanelAndTheCurveEditorAreRendered)
{
    const std::string file = write_graph(R"("card": {"op": "constant", "params": {"color": 0.25}},
        "warm": {"op": "grade", "inputs": ["card"], "params": {"white": 3}},
        "out": {"op": "write", "inputs": ["warm"], "params": {"file": "out.#.exr"}})");
    EditorWindow window(folder, GetParam(), {file});
    window.click("node.warm");
    window.click("properties.mix.key");
    window.press("End");
    window.enter("properties.mix", "0");
    window.click("properties.add.label", Button::Right);
    window.click("menu.Add an expression");
    window.type("frame / 100");
    window.press("Return");

    window.click("tab.Curves");
    window.click("curves.warm.mix.1");
    window.click("curves.interpolation");
    window.click("curves.interpolation.Linear");
    window.press("F5");
    window.enter("render.frames", "3");
    window.wait_for("editor.rendering", false);
    // At frame 3 the mix is 0.8, of 3 × 0.25 + 0.03.
    EXPECT_TRUE(matches(
        read_back("out.3.exr"),
        [](int, int) {
            return Color{0.674, 0.674, 0.674, 0.25};
        },
        1e-3));

    window.drag(window.at("curves.warm.mix.11"), window.at("curves.warm.mix.11").moved(0, -30));
    window.press("ctrl+s");
    window.wait_for("document.modified", false);
    EXPECT_GT(saved_number("warm", "mix", 11), 0.1);
}

TEST_P(Window, ThePictureSkipsTheHostWhereCudaAndOpenGlShareACard)
{
    const std::string file = write_graph(R"("corner": {"op": "expression", "params":
        {"r": "x < width / 2 ? 0.5 : 0.1", "g": "y < height / 2 ? 0.2 : 0.6", "b": "frame / 20", "a": "1"}})");
    EditorWindow window(folder, GetParam(), {file});
    window.wait_for_pixel(window.at("viewer.image", 0.25, 0.25), on_screen({0.5, 0.6, 0.05}));
    window.press("End");
    window.wait_for_pixel(window.at("viewer.image", 0.75, 0.75), on_screen({0.1, 0.2, 0.55}));
    // On a virtual screen, OpenGL is on the GPU only if it is told to be.
    if (!environment("PRAGMATTE_TEST_DISPLAY")) {
        const bool shares = GetParam() == DeviceKind::Cuda && environment("__GLX_VENDOR_LIBRARY_NAME") == "nvidia";
        EXPECT_EQ(window.fact("viewer.skips_the_host"), Value(shares));
    }
}

ON_EVERY_DEVICE(Window);

} // namespace
} // namespace pragmatte::test
