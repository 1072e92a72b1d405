#include "host/batch/farm/slurm.h"
#include "host/core/base/files.h"
#include "host/graph/graph_file.h"
#include "tests/support/comp.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <OpenImageIO/imageio.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <filesystem>

namespace pragmatte::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view awkward = "it's $(touch x) `y` 100% \"é影\"";

constexpr std::string_view two_passes = R"({"pragmatte": 1, "project": {"format": [8, 8], "frames": [-2, 4]}, "nodes": {
    "level": {"op": "constant", "params": {"color": {"expr": "frame"}}},
    "first": {"op": "write", "inputs": ["level"], "params": {"file": "first/f.####.exr"}},
    "again": {"op": "read", "params": {"file": "first/f.####.exr"}},
    "movie": {"op": "write", "inputs": ["again"], "params": {"file": "cut.mov", "order": 2}}}})";

float red_of(const std::string& file)
{
    const auto input = OIIO::ImageInput::open(file);
    std::vector<float> red(input ? input->spec().image_pixels() : 1, NAN);
    if (input)
        input->read_image(0, 0, 0, 1, OIIO::TypeFloat, red.data());
    return red.front();
}

TEST(FarmPlans, only_missing_frames_are_chunked_and_a_movie_that_reads_them_is_one_later_task)
{
    const ScratchFolder folder;
    folder.write("first/f.0001.exr", "a frame");
    // What a crash of the file server can leave.
    folder.write("first/f.0002.exr", "");
    const Graph graph = load_graph(folder.write("comp.pmat", two_passes));
    const FarmPlan plan = plan_farm(graph, standard_library(), {.chunk = 4});
    ASSERT_EQ(plan.passes.size(), 2);
    ASSERT_EQ(plan.passes[0].size(), 2);
    EXPECT_THAT(plan.passes[0][0].frames, ElementsAre(-2, -1, 0, 2));
    EXPECT_THAT(plan.passes[0][1].frames, ElementsAre(3, 4));
    ASSERT_EQ(plan.passes[1].size(), 1);
    EXPECT_THAT(plan.passes[1][0].writes, ElementsAre("movie"));
    EXPECT_EQ(plan.passes[1][0].frames.size(), 7);
    EXPECT_EQ(plan.existing_files, 1);
    EXPECT_EQ(plan_farm(graph, standard_library(), {.overwrite = true}).passes[0][0].frames.size(), 7);
}

TEST(FarmPlans, a_shell_reads_any_word_back_as_it_was)
{
    const std::string words[] = {std::string(awkward), "", "a\nb\r\n", "*", "\\", "!x"};
    const ProcessResult result = run_process({"bash", "-c", "printf '[%s]' " + shell_words(words)});
    EXPECT_EQ(result.output, fmt::format("[{}][][a\nb\r\n][*][\\][!x]", awkward));
}

TEST(Submitting, a_dry_run_writes_nothing_and_keeps_the_job_on_one_kind_of_device)
{
    const ScratchFolder folder;
    const std::string graph = folder.write("comp.pmat", two_passes);
    EXPECT_THAT(run_pragmatte({"submit", graph, "--dry-run"}).output,
                testing::AllOf(HasSubstr("--device cpu"), Not(HasSubstr("gpu"))));
    EXPECT_THAT(run_pragmatte({"submit", graph, "--dry-run", "--device", "cuda"}).output,
                testing::AllOf(HasSubstr("--device cuda"), HasSubstr("--gres=gpu:1")));
    EXPECT_THAT(run_pragmatte({"submit", graph, "--dry-run", "--", "--gpus=a100:1"}).output,
                testing::AllOf(HasSubstr("--device cuda"), HasSubstr("--gpus=a100:1"), Not(HasSubstr("--gres"))));
    EXPECT_TRUE(failed(run_pragmatte({"submit", graph}, {.environment = {"PATH=/nowhere"}}), 1, "sbatch"));
    EXPECT_THAT(folder.files(), ElementsAre("comp.pmat"));
}

class OnSlurm : public testing::Test {
protected:
    void SetUp() override
    {
        if (!find_program("slurmctld") || run_process({"unshare", "--net", "true"}).status != 0)
            GTEST_SKIP() << "no Slurm, or no right to start one";
    }

    /// Runs a script in the awkwardly named shot folder, with `$0` as the program.
    ProcessResult run(const std::string& script)
    {
        return run_process({source_path("tests/farm/private-slurm"), scratch / "slurm", "env", "-C", shot(""), "bash",
                            "-c", script, program_path("pragmatte")});
    }

    std::string shot(std::string_view name) const { return scratch / fmt::format("{}/{}", awkward, name); }

    ScratchFolder scratch;
};

TEST_F(OnSlurm, a_job_renders_its_snapshot_and_a_second_one_only_the_frames_that_failed)
{
    write_file(shot("plugins/amount.cuh"), "#define AMOUNT 10\n");
    write_file(
        shot("plugins/color/lift.cu"),
        "#include \"../amount.cuh\"\n__device__ float4 lift(float4 c, Time t) { return c + t.frame + AMOUNT; }\n");
    write_file(shot("comp.pmat"), R"({"pragmatte": 1, "project": {"format": [8, 8], "frames": [-1, 3]}, "nodes": {
        "black": {"op": "constant"},
        "make": {"op": "write", "inputs": ["black"], "params": {"file": "in.####.exr", "disable": true}},
        "plate": {"op": "read", "params": {"file": "in.####.exr"}},
        "lifted": {"op": "lift", "inputs": ["plate"]},
        "out": {"op": "write", "inputs": ["lifted"], "params": {"file": "${TAKE}/out.####.exr"}}}})");
    const ProcessResult result = run(R"sh(
        export PRAGMATTE_PLUGIN_PATH=plugins TAKE='take 1'
        make() { "$0" render comp.pmat -X make --set make.disable=false --device cpu -F "$1" >/dev/null; }
        make -1-1; make 3
        "$0" submit comp.pmat --chunk 2 --wait -- --hold --export=NONE >first.out 2>&1 &
        until grep -q 'logs are in' first.out; do sleep 0.2; done
        sed -i s/10/20/ plugins/amount.cuh
        cp comp.pmat kept.pmat; echo broken >comp.pmat
        scontrol release "$(squeue -h -o %F | head -1)"
        wait $!; echo "status $?"; cat first.out
        mv kept.pmat comp.pmat; make 2
        "$0" submit comp.pmat --wait; echo "status $?")sh");

    EXPECT_THAT(result.output, testing::AllOf(HasSubstr("status 1\n"), HasSubstr("\nSubmitted job 1 with 3 tasks\n")))
        << result.errors;
    EXPECT_THAT(result.output, HasSubstr("Error: node \"out\": frames 2 failed"));
    EXPECT_THAT(result.output, testing::EndsWith("Files rendered: 1\nstatus 0\n"));
    EXPECT_EQ(red_of(shot("take 1/out.-001.exr")), 9);
    EXPECT_EQ(red_of(shot("take 1/out.0003.exr")), 13);
    EXPECT_EQ(red_of(shot("take 1/out.0002.exr")), 22);
    EXPECT_THAT(scratch.files(), testing::Contains(testing::EndsWith("pass1-task2.log")));
    EXPECT_THAT(scratch.files(), Not(testing::Contains(testing::EndsWith("/x"))));
}

TEST_F(OnSlurm, a_movie_waits_for_the_frames_that_it_reads)
{
    write_file(shot("comp.pmat"), two_passes);
    // The tasks get no compiler and an empty cache.
    const ProcessResult result = run(R"("$0" submit comp.pmat --chunk 4 --wait -- \
            --export=PATH,PRAGMATTE_CXX=/bin/false,PRAGMATTE_CACHE=/nowhere &&
        "$0" submit comp.pmat &&
        ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 cut.mov)");
    EXPECT_TRUE(succeeded(result));
    EXPECT_THAT(result.output, HasSubstr("Files rendered: 8\n"));
    EXPECT_THAT(result.output, HasSubstr("Nothing to submit\n7"));
}

} // namespace
} // namespace pragmatte::test
