#include "host/core/base/memory_file.h"
#include "tests/batch/program_test.h"

#include <fmt/core.h>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <future>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::MatchesRegex;

const std::string counter = R"("in": {"op": "constant", "params": {"color": [{"expr": "frame"}, 0, 0, 1]}},)";
const std::string to_sequence = R"("out": {"op": "write", "inputs": ["in"], "params": {"file": "out/a.####.exr"}})";

class Render : public ProgramTest {
protected:
    double red(const std::string& name) const { return load_image(folder / name).image.at(0, 0)[0]; }

    std::vector<std::string> command(const std::vector<std::string>& arguments) const
    {
        std::vector<std::string> words{program_path("pragmatte"), "render", folder / "comp.pmat", "--device",
                                       device_name()};
        words.insert(words.end(), arguments.begin(), arguments.end());
        return words;
    }

    /// Sends the signal as soon as a frame is reported, and returns the exit status.
    int interrupt(const std::vector<std::string>& arguments, int signal) const
    {
        int ends[2];
        EXPECT_EQ(pipe2(ends, O_CLOEXEC), 0);
        std::vector<std::string> words = command(arguments);
        words.insert(words.begin(), {"env", "--default-signal"});
        const MemoryFile unused;
        const int child = start_process(words, {unused.descriptor(), ends[1], unused.descriptor()});
        close(ends[1]);
        char first = 0;
        EXPECT_EQ(read(ends[0], &first, 1), 1);
        kill(child, signal);
        const int status = wait_for_process(child);
        close(ends[0]);
        return status;
    }

    /// The most memory that the process held, in MB.
    long resident_peak(const std::vector<std::string>& arguments) const
    {
        std::vector<std::string> words = command(arguments);
        words.insert(words.begin(), {"time", "-f", "%M"});
        const ProcessResult result = run_process(words);
        EXPECT_TRUE(succeeded(result));
        return std::stol(result.errors) / 1024;
    }
};

TEST_P(Render, PrintsTheLinesThatFarmManagersParse)
{
    save_graph(counter + to_sequence);
    const ProcessResult result = render({"-x", "-F", "-2--1", "-F", "1-5x4", "--stats", "stats.json"});
    ASSERT_TRUE(succeeded(result));
    const auto lines = [](const std::string& file, const std::string& progress) {
        return "Writing [^\n]*out/a." + file + ".exr took [0-9]+\\.[0-9]{2} seconds\nFrame " + progress + " of 4\\)\n";
    };
    EXPECT_THAT(result.output, MatchesRegex(lines("-002", "-2 \\(1") + lines("-001", "-1 \\(2") +
                                            lines("0001", "1 \\(3") + lines("0005", "5 \\(4")));
    EXPECT_EQ(red("out/a.-002.exr"), -2);
    EXPECT_EQ(red("out/a.0005.exr"), 5);
    EXPECT_EQ(stat("frames"), 4);
    EXPECT_GT(stat("peak_bytes"), 0);
    EXPECT_GT(stat("seconds"), 0);
    EXPECT_THAT(read_file(folder / "stats.json"), HasSubstr("\"device\": \"" + device_name()));
}

TEST_P(Render, BadUsageIsStatusTwo)
{
    save_graph(counter + to_sequence);
    EXPECT_TRUE(failed(render({"-F", "5-1"}), 2, "5-1"));
    EXPECT_TRUE(failed(run({"op", "run", "invert"}), 2, "--output"));
    EXPECT_TRUE(failed(render({"-X", "uot"}), 1, "did you mean \"out\""));
}

TEST_P(Render, ABadFrameGivesOneMessageAndNoFileAndStopsUnlessAskedToGoOn)
{
    save_graph(R"("in": {"op": "read", "params": {"file": "in.#.exr"}},)" + to_sequence);
    const std::string whole = read_file(save_image(folder / "in.1.exr", random_image(1)));
    folder.write("in.2.exr", whole.substr(0, whole.size() / 2));
    folder.write("in.4.exr", whole);

    const ProcessResult stopped = render({"-F", "1-4"});
    EXPECT_TRUE(failed(stopped, 1, "in.2.exr\": the file is truncated"));
    EXPECT_EQ(std::count(stopped.errors.begin(), stopped.errors.end(), '\n'), 1) << stopped.errors;
    EXPECT_THAT(folder.files(), ElementsAre("comp.pmat", "in.1.exr", "in.2.exr", "in.4.exr", "out/a.0001.exr"));

    EXPECT_TRUE(failed(render({"-F", "1-4", "--cont"}), 1, "in.3.exr"));
    EXPECT_THAT(folder.files(),
                ElementsAre("comp.pmat", "in.1.exr", "in.2.exr", "in.4.exr", "out/a.0001.exr", "out/a.0004.exr"));
}

TEST_P(Render, AnUnwritableOutputIsAnErrorThatNamesIt)
{
    save_graph(counter + to_sequence);
    folder.write("out", "a file, where the folder should be");
    EXPECT_TRUE(failed(render(), 1, "out/a.0001.exr"));
}

TEST_P(Render, AFullDiskLeavesNoFileAndKeepsTheOldOne)
{
    REQUIRE_PROGRAM("ffmpeg");
    save_image(folder / "in.exr", random_image(1, 0, 1, {0, 0, 512, 512}, {512, 512}));
    std::string nodes = R"("in": {"op": "read", "params": {"file": "in.exr"}})";
    const std::vector<std::string> names{"a.exr", "b.exr", "c.png", "d.jpg", "e.tif",
                                         "f.dpx", "g.tga", "h.hdr", "i.mov", "j.mp4"};
    for (const std::string& name : names)
        nodes +=
            ", \"" + name.substr(0, 1) + R"(": {"op": "write", "inputs": ["in"], "params": {"file": ")" + name + "\"}}";
    save_graph(nodes);
    const std::vector<std::string> arguments{"--set", "b.compression=piz", "--cont"};
    ASSERT_TRUE(succeeded(render(arguments)));
    for (const std::string& name : names)
        folder.write(name, "old");
    const std::vector<std::string> before = folder.files();

    // A limit on the size of files makes writing fail part of the way, as a full disk does.
    std::vector<std::string> limited = command(arguments);
    limited.insert(limited.begin(), {"prlimit", "--fsize=40000"});
    const ProcessResult result = run_process(limited);
    for (const std::string& name : names) {
        EXPECT_TRUE(failed(result, 1, "cannot write \"" + folder / name));
        EXPECT_TRUE(read_file(folder / name) == "old") << name;
    }
    EXPECT_EQ(folder.files(), before);
}

TEST_P(Render, AMovieFailsOnFfmpegsOwnErrorsAndNotOnThoseThatAnEncoderSurvives)
{
    REQUIRE_PROGRAM("ffmpeg");
    save_graph(counter + R"("out": {"op": "write", "inputs": ["in"], "params": {"file": "a.mov"}})");
    const auto render_with = [&](const std::string& last_words) {
        const std::string script =
            fmt::format("#!/bin/sh\nprintf '{}' >&2\nexec {} \"$@\"\n", last_words, *find_program("ffmpeg"));
        std::filesystem::permissions(folder.write("bin/ffmpeg", script), std::filesystem::perms::owner_all);
        return run({"render", "comp.pmat"}, {fmt::format("PATH={}:{}", folder / "bin", *environment("PATH"))});
    };
    const std::string chatter = "set_mempolicy: Operation not permitted\nx265 [error]: Failed to genrate CPU mask\n";
    EXPECT_TRUE(failed(render_with(chatter + "[mov @ 0x55] [error] No index\n"), 1, "a.mov\": No index"));
    EXPECT_FALSE(file_exists(folder / "a.mov"));
    EXPECT_TRUE(succeeded(render_with(chatter)));
    EXPECT_TRUE(file_has_content(folder / "a.mov"));
}

TEST(Compiling, AFullDiskIsWorthARetryAndIsNotHeldAgainstTheOperator)
{
    const ScratchFolder folder;
    folder.write("comp.pmat", R"({"pragmatte": 1, "nodes": {)" + counter + to_sequence + "}}");
    folder.write("full", "");
    const std::string compiler = folder.write("c++", R"(#!/bin/sh
        [ -e full ] || exec g++ "$@"
        cat >/dev/null
        echo "ld: final link failed: No space left on device" >&2
        exit 1)");
    std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
    const Surroundings surroundings{folder.path(),
                                    {"PRAGMATTE_CXX=" + compiler, "PRAGMATTE_CACHE=" + folder / "cache"}};

    EXPECT_TRUE(failed(run_pragmatte({"render", "comp.pmat", "--device", "cpu"}, surroundings), 3, "No space left"));
    std::filesystem::remove(folder / "full");
    EXPECT_TRUE(succeeded(run_pragmatte({"render", "comp.pmat", "--device", "cpu"}, surroundings)));
}

TEST(Compiling, ASignalThatComesTwiceAndEndsTheCompilerIsOneInterruption)
{
    const ScratchFolder folder;
    folder.write("comp.pmat", R"({"pragmatte": 1, "nodes": {)" + counter + to_sequence + "}}");
    // `timeout` signals the process, and then its whole group.
    const std::string compiler = folder.write("c++", R"(#!/bin/sh
        [ "$1" != --version ] || exec g++ "$@"
        kill $PPID; sleep 0.2; kill $PPID; sleep 0.2; kill $$)");
    std::filesystem::permissions(compiler, std::filesystem::perms::owner_all);
    const Surroundings surroundings{folder.path(),
                                    {"PRAGMATTE_CXX=" + compiler, "PRAGMATTE_CACHE=" + folder / "cache"}};
    EXPECT_TRUE(failed(run_pragmatte({"render", "comp.pmat", "--device", "cpu"}, surroundings), 130, "interrupted"));
}

TEST_P(Render, AfterAnInterruptOrAKillEveryFrameIsWholeAndSkipExistingFinishes)
{
    save_graph(counter + to_sequence);
    // More lines than a pipe holds, so the render cannot end before the signal comes.
    const std::vector<std::string> arguments{"-F", "1-2000", "--skip-existing"};
    for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
        std::filesystem::remove_all(folder / "out");
        EXPECT_EQ(interrupt(arguments, signal), signal == SIGKILL ? 137 : 130);
        for (const std::string& name : folder.files())
            if (name.starts_with("out/a."))
                EXPECT_EQ(red(name), std::stoi(name.substr(6)));
            else
                EXPECT_TRUE(name == "comp.pmat" || signal == SIGKILL) << name;
    }
    const auto written = std::filesystem::last_write_time(folder / "out/a.0001.exr");
    ASSERT_TRUE(succeeded(render({"-F", "1-2000", "--skip-existing", "--stats", "stats.json"})));
    EXPECT_EQ(std::filesystem::last_write_time(folder / "out/a.0001.exr"), written);
    EXPECT_EQ(stat("frames") + stat("frames_skipped"), 2000);
    EXPECT_EQ(red("out/a.2000.exr"), 2000);
}

TEST_P(Render, MemoryIsFlatOverTwoThousandFrames)
{
    REQUIRE_PROGRAM("time");
    save_graph(counter + to_sequence);
    const auto peak = [&](const std::string& frames) {
        return resident_peak({"-F", frames, "--set", "project.format=96,96", "-m", "2"});
    };
    peak("1");
    const long few = peak("1-100");
    EXPECT_LE(peak("1-2000"), few + 8);
}

TEST_P(Render, ASixteenKImageRendersWithinTwoGigabytes)
{
    REQUIRE_PROGRAM("time");
    // As floats it takes 2.3 GB, read, and as much again written.
    save_graph(R"("in": {"op": "constant", "params": {"color": 0.25, "format": [16384, 9216]}},
                  "first": {"op": "write", "inputs": ["in"], "params": {"file": "a.exr", "datatype": "float"}},
                  "back": {"op": "read", "params": {"file": "a.exr"}},
                  "inverted": {"op": "invert", "inputs": ["back"]},
                  "second": {"op": "write", "inputs": ["inverted"], "params": {"file": "b.exr", "order": 2}})");
    const long resident = resident_peak({"--memory", "2G", "--stats", folder / "stats.json"});
    EXPECT_LE(stat("peak_bytes"), 0x1p31);
    // A GPU's driver has memory of its own.
    EXPECT_TRUE(resident <= 2048 || GetParam() != DeviceKind::Cpu) << resident;

    Comp comp(device());
    comp.node("b", "read").graph.nodes["b"].params.set("file", folder / "b.exr");
    for (const int y : {0, 4607, 9215})
        EXPECT_EQ(comp.render("b", {.region = {16383, y, 16384, y + 1}}).at(16383, y)[0], 0.75);
}

TEST_P(Render, TooLittleMemoryIsStatusThree)
{
    save_graph(counter + to_sequence);
    EXPECT_TRUE(
        failed(render({"--set", "project.format=60000,100", "--memory", "2M"}), 3, "the memory budget is 2 MB"));
}

TEST_P(Render, PathsAreTextInAnyLocale)
{
    const std::string odd = "é 合成 'a' \"b\" 100%s $HOME #x";
    std::filesystem::create_directory(folder / odd);
    save_image(folder / odd + "/" + "é %.0007.exr", flat_image({0.5, 0, 0, 1}));
    const std::string output = odd + "/${x} 成.";
    for (const std::string extension : {"exr", "png"}) {
        ASSERT_TRUE(
            succeeded(run({"op", "run", "dot", odd + "/é %.%04d.exr", "-o", fmt::format("{}##.{}", output, extension)},
                          {"LC_ALL=C"})));
        EXPECT_NEAR(red(fmt::format("{}07.{}", output, extension)), extension == "exr" ? 0.5 : 188 / 255.0, 1e-6);
    }
}

TEST_P(Render, ManyProcessesShareOneKernelCache)
{
    save_graph(counter + to_sequence);
    const std::vector<std::string> cache{"PRAGMATTE_CACHE=" + folder / "cache"};
    std::vector<std::future<ProcessResult>> runs;
    for (const char* frame : {"1", "2", "3"})
        runs.push_back(std::async(std::launch::async, [&, frame] {
            return run({"render", "comp.pmat", "-F", frame}, cache);
        }));
    for (auto& each : runs)
        EXPECT_TRUE(succeeded(each.get()));
    ASSERT_TRUE(succeeded(run({"render", "comp.pmat", "-F", "4", "--stats", "stats.json"}, cache)));
    EXPECT_EQ(stat("kernels_compiled"), 0);
    EXPECT_EQ(red("out/a.0003.exr"), 3);
}

TEST_P(Render, OpRunTakesAFileAMaskAndSettingsOfItsReadsAndWrite)
{
    folder.write("twice.cu", "__device__ float4 twice(float4 c, float by = 2) { return c * by; }");
    save_image(folder / "in.png", flat_image({0.4, 0.4, 0.4, 1}), "uint8");
    save_image(folder / "mask.exr", flat_image({0, 0, 0, 0.5}));
    ASSERT_TRUE(succeeded(run({"op", "run", "twice.cu", "in.png", "--mask", "mask.exr", "-o", "out.exr", "--set",
                               "by=3.0", "--set", "in1.colorspace=raw", "--set", "out.datatype=float"})));
    EXPECT_NEAR(red("out.exr"), 0.8, 1e-6);
    EXPECT_TRUE(failed(run({"op", "run", "twice.cu", "in.png", "in.png", "-o", "b.exr"}), 1, "at most 1 image"));
    EXPECT_TRUE(failed(run({"op", "run", "twice.cu", "in.png", "-o", "./in.png"}), 1, "would overwrite"));
}

ON_EVERY_DEVICE(Render);

} // namespace
} // namespace pragmatte::test
