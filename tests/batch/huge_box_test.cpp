#include "host/core/base/files.h"
#include "host/core/base/value.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

constexpr std::string_view stray_element = R"({"pragmatte": 1, "project": {"format": [320, 180]}, "nodes": {
    "board": {"op": "checkerboard"},
    "spot": {"op": "radial", "params": {"area": [0, 0, 100, 100]}},
    "moved": {"op": "transform", "inputs": ["spot"], "params": {"translate": [2400, 1900]}},
    "over": {"op": "merge", "inputs": ["board", "moved"]},
    "soft": {"op": "blur", "inputs": ["over"], "params": {"size": 3}},
    "out": {"op": "write", "inputs": ["soft"], "params": {"file": "out.exr"}}}})";

TEST(HugeBoxes, an_element_far_outside_warns_and_takes_memory_in_step_with_the_format)
{
    const ScratchFolder folder;
    const ProcessResult result = run_pragmatte(
        {"render", folder.write("comp.pmat", stray_element), "--device", "cpu", "--stats", folder / "stats.json"});
    ASSERT_TRUE(succeeded(result));
    EXPECT_THAT(result.errors, testing::HasSubstr("and its format 320 x 180"));
    constexpr double format_bytes = 320 * 180 * 16;
    EXPECT_LT(*parse_json(read_file(folder / "stats.json"), "stats").find("peak_bytes")->number(), 16 * format_bytes);
}

TEST(HugeBoxes, one_past_the_limit_of_a_file_is_refused_before_any_kernel_is_asked_for)
{
    const ScratchFolder folder;
    const ProcessResult result = run_pragmatte(
        {"render", folder.write("comp.pmat", stray_element), "--device", "cpu", "--set", "moved.translate=140000,0"},
        {.environment = {"PRAGMATTE_CXX=/bin/false", "PRAGMATTE_CACHE=" + folder / "cache"}});
    EXPECT_TRUE(failed(result, 1, "limit is 131072 on a side"));
}

} // namespace
} // namespace pragmatte::test
