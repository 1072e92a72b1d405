#include "host/core/base/files.h"
#include "host/cpu/compiler.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view lift = "__device__ float4 lift(float4 c) { return c + 0.25; }\n";

class Packs : public testing::Test {
protected:
    Packs() { folder.write("plugins/lift.cu", lift); }

    void save_graph(const std::string& nodes) const
    {
        folder.write("comp.pmat",
                     R"({"pragmatte": 1, "project": {"format": [8, 8], "frames": [1, 3]}, "nodes": {)" + nodes + "}}");
    }

    void save_simple_graph() const
    {
        save_graph(R"("grey": {"op": "constant", "params": {"color": 0.5}}, "up": {"op": "lift", "inputs": ["grey"]},
            "out": {"op": "write", "inputs": ["up"], "params": {"file": "out.####.exr"}})");
    }

    ProcessResult compile(const std::string& target = cpu_toolchain().targets.front()) const
    {
        return run_pragmatte({"compile", "comp.pmat", "-o", "comp.pack", "--plugins", "plugins", "--target", target},
                             {folder.path()});
    }

    /// As on a node that has no compiler and has never rendered.
    ProcessResult render_bare(const std::string& plugins = "plugins") const
    {
        return run_pragmatte({"render", "comp.pmat", "--kernels", "comp.pack", "--plugins", plugins, "--device", "cpu"},
                             {folder.path(), {"PRAGMATTE_CXX=/bin/false", "PRAGMATTE_CACHE=" + folder / "empty"}});
    }

    float red_of(const std::string& file) const
    {
        return static_cast<float>(load_image(folder / file).image.at(0, 0)[0]);
    }

    ScratchFolder folder;
};

TEST_F(Packs, a_pack_has_every_frame_and_pass_and_needs_no_compiler_wherever_the_operators_lie)
{
    folder.write("plugins/fill.cu", "__global__ void fill(Output out, Pixel p) { out.set(p.x, p.y, float4(0.5)); }");
    save_graph(R"("raw": {"op": "fill"}, "soft": {"op": "blur", "inputs": ["raw"]},
        "up": {"op": "lift", "inputs": ["soft"], "params": {"disable": {"expr": "frame != 2"}}},
        "first": {"op": "write", "inputs": ["up"], "params": {"file": "first.####.exr"}},
        "still": {"op": "write", "inputs": ["raw"], "params": {"file": "still.png", "last": 1}},
        "again": {"op": "read", "params": {"file": "first.####.exr"}},
        "bytes": {"op": "read", "params": {"file": "still.png"}},
        "both": {"op": "merge", "inputs": ["bytes", "again"], "params": {"operation": "max"}},
        "second": {"op": "write", "inputs": ["both"], "params": {"file": "second.####.exr", "order": 2}})");
    const ProcessResult compiled = compile();
    ASSERT_TRUE(succeeded(compiled));
    EXPECT_EQ(compiled.errors, "");
    EXPECT_THAT(folder.files(), testing::ElementsAre("comp.pack", "comp.pmat", "plugins/fill.cu", "plugins/lift.cu"));

    std::filesystem::rename(folder / "plugins", folder / "moved");
    const ProcessResult rendered = render_bare("moved");
    ASSERT_TRUE(succeeded(rendered));
    EXPECT_EQ(rendered.errors, "");
    EXPECT_NEAR(red_of("second.0002.exr"), 0.75, 1e-3);
}

TEST_F(Packs, a_machine_runs_the_kernels_of_an_older_processor)
{
    save_simple_graph();
    ASSERT_TRUE(succeeded(compile(cpu_targets().back())));
    ASSERT_TRUE(succeeded(render_bare()));
    EXPECT_EQ(red_of("out.0001.exr"), 0.75);
}

TEST_F(Packs, a_pack_from_before_an_operator_changed_is_called_out_of_date_and_never_gives_the_old_picture)
{
    save_simple_graph();
    ASSERT_TRUE(succeeded(compile()));
    folder.write("plugins/lift.cu", "__device__ float4 lift(float4 c) { return c + 0.125; }\n");
    const ProcessResult bare = render_bare();
    EXPECT_TRUE(failed(bare, 3, "/bin/false"));
    EXPECT_THAT(bare.errors, HasSubstr("Warning: the kernel pack \"comp.pack\" is out of date"));

    EXPECT_TRUE(succeeded(
        run_pragmatte({"render", "comp.pmat", "--kernels", "comp.pack", "--plugins", "plugins", "--device", "cpu"},
                      {folder.path()})));
    EXPECT_EQ(red_of("out.0001.exr"), 0.625);
}

TEST_F(Packs, what_is_wrong_with_a_pack_is_named_before_anything_is_rendered)
{
    save_simple_graph();
    EXPECT_TRUE(failed(render_bare(), 1, "No such file"));
    ASSERT_TRUE(succeeded(compile()));
    const std::string sound = read_file(folder / "comp.pack");
    std::string flipped = sound;
    flipped[sound.size() / 2] ^= 1;
    std::string newer = sound;
    newer.insert(sound.find('\n'), "9");
    const std::pair<std::string, const char*> cases[] = {{flipped, "is damaged"},
                                                         {sound.substr(0, sound.size() - 1), "is damaged"},
                                                         {newer, "another version of Pragmatte"},
                                                         {"", "is not a kernel pack"},
                                                         {"{}\n", "is not a kernel pack"}};
    for (const auto& [bytes, message] : cases) {
        folder.write("comp.pack", bytes);
        EXPECT_TRUE(failed(render_bare(), 1, message));
    }
    EXPECT_FALSE(file_exists(folder / "out.0001.exr"));
}

TEST_F(Packs, compile_refuses_a_broken_operator_an_unknown_target_and_to_replace_another_kind_of_file)
{
    save_simple_graph();
    EXPECT_TRUE(failed(compile("pentium"), 2, "no target \"pentium\""));
    EXPECT_TRUE(
        failed(run_pragmatte({"compile", "comp.pmat", "-o", "comp.pmat"}, {folder.path()}), 1, "not a kernel pack"));
    folder.write("plugins/lift.cu", "__device__ float4 lift(float4 c)\n{\n    return oops;\n}\n");
    EXPECT_TRUE(failed(compile(), 1, "lift.cu:3:12"));
    EXPECT_FALSE(file_exists(folder / "comp.pack"));
}

TEST_F(Packs, a_frame_whose_plate_is_missing_warns_and_the_others_are_compiled)
{
    save_simple_graph();
    ASSERT_TRUE(succeeded(run_pragmatte({"render", "comp.pmat", "--plugins", "plugins", "-F", "2"}, {folder.path()})));
    save_graph(
        R"("plate": {"op": "read", "params": {"file": "out.####.exr"}}, "up": {"op": "lift", "inputs": ["plate"]},
        "out": {"op": "write", "inputs": ["up"], "params": {"file": "up.####.exr"}})");
    const ProcessResult result = compile();
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.errors, testing::AllOf(testing::StartsWith("Warning: "), HasSubstr("frame 1: node \"plate\"")));
    std::filesystem::remove(folder / "out.0002.exr");
    EXPECT_TRUE(failed(compile(), 1, "frame 1: node \"plate\""));
}

} // namespace
} // namespace pragmatte::test
