#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/device/kernel_file.h"
#include "host/cpu/compiler.h"
#include "host/cpu/cpu_module.h"
#include "tests/support/files.h"
#include "tests/support/image_files.h"
#include "tests/support/program.h"

#include <Imath/half.h>
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cmath>
#include <filesystem>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view blurred_plate = R"({"pragmatte": 1, "nodes": {
    "plate": {"op": "read", "params": {"file": "plate.exr"}},
    "soft": {"op": "blur", "inputs": ["plate"], "params": {"size": 2}},
    "gain": {"op": "multiply", "inputs": ["soft"], "params": {"value": 2, "mix": 0.5, "channels": "rgba"}},
    "out": {"op": "write", "inputs": ["gain"], "params": {"file": "out.exr"}}}})";

class Compilers : public testing::Test {
protected:
    Compilers()
    {
        folder.write("comp.pmat", blurred_plate);
        const Formula ramp = [](int x, int y) { return Color{x / 64.0, y / 64.0, 0.25, 0.5}; };
        save_image(folder / "plate.exr", make_image(ramp), "half");
    }

    ProcessResult render(std::vector<std::string> environment) const
    {
        environment.push_back("PRAGMATTE_CACHE=" + folder / "cache");
        return run_pragmatte({"render", "comp.pmat", "--device", "cpu"}, {folder.path(), environment});
    }

    ScratchFolder folder;
};

class EachCompiler : public Compilers, public testing::WithParamInterface<const char*> {};

TEST_P(EachCompiler, builds_kernels_that_are_right_and_then_is_not_needed)
{
    REQUIRE_PROGRAM(GetParam());
    ASSERT_TRUE(succeeded(render({std::string("PRAGMATTE_CXX=") + GetParam()})));
    // A blur leaves a straight ramp as it is, away from the edges.
    const Color pixel = load_image(folder / "out.exr").image.at(30, 20);
    EXPECT_THAT(pixel, testing::Pointwise(testing::DoubleNear(1e-3), Color{45 / 64.0, 30 / 64.0, 0.375, 0.75}));
    EXPECT_TRUE(succeeded(render({"PRAGMATTE_CXX=/nowhere/c++"})));
}

INSTANTIATE_TEST_SUITE_P(, EachCompiler, testing::Values("clang++-14", "clang++-22", "g++-12"));

TEST_F(Compilers, one_that_cannot_work_is_a_failure_of_the_machine_with_its_cause)
{
    EXPECT_TRUE(failed(render({"PRAGMATTE_CXX=/bin/false"}), 3, "/bin/false cannot build even an empty library"));
    EXPECT_TRUE(failed(render({"PRAGMATTE_CXX=/bin/true"}), 3, "/bin/true cannot build even an empty library"));
    EXPECT_TRUE(failed(render({"PRAGMATTE_CXX=/nowhere/c++"}), 3, "PRAGMATTE_CXX names \"/nowhere/c++\""));

    // g++ finds its assembler and its linker on the PATH.
    std::filesystem::create_directory(folder / "bin");
    std::filesystem::create_symlink(find_program("as").value(), folder / "bin/as");
    const ProcessResult result = render({"PRAGMATTE_CXX=" + find_program("g++").value(), "PATH=" + folder / "bin"});
    EXPECT_TRUE(failed(result, 3, "cannot find 'ld'"));
}

std::string build(const std::string& source, const std::string& target)
{
    return cpu_toolchain().compile(source, FloatMode::Strict, target);
}

TEST(CpuModules, more_are_loaded_at_once_than_a_process_has_descriptors_and_each_is_its_own)
{
    const std::string counter =
        build("extern \"C\" void count(int* total, int, int) { static int n; *total += ++n; }", cpu_targets().back());
    const auto open_descriptors = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
    };
    const auto before = open_descriptors();
    std::vector<std::unique_ptr<CpuModule>> modules;
    int total = 0;
    for (int i = 0; i < 1030; ++i)
        modules.emplace_back(std::make_unique<CpuModule>(counter))->entry("count")(&total, 0, 0);
    EXPECT_EQ(total, 1030);
    EXPECT_EQ(open_descriptors(), before);
}

TEST(CpuModules, a_function_that_is_never_defined_is_the_fault_of_the_source)
{
    EXPECT_THAT(
        [] { build("float elsewhere(); extern \"C\" float f() { return elsewhere(); }", cpu_targets().back()); },
        testing::ThrowsMessage<Error>(HasSubstr("elsewhere")));
}

// As modules are loaded the C library copies its table of their variables, with vector code, inside a kernel's access.
TEST(CpuModules, values_in_registers_outlive_an_access_to_a_threads_variable)
{
    const std::string source = R"(
        static __thread volatile int scratch[64];
        extern "C" void reverse(volatile float* values, int place, int)
        {
            float held[16];
            for (int i = 0; i < 16; ++i)
                held[i] = values[i];
            scratch[place] = 1;
            for (int i = 0; i < 16; ++i)
                values[15 - i] = held[i];
        })";
    const std::string binary = build(source, cpu_toolchain().targets.front());
    std::vector<std::unique_ptr<CpuModule>> modules;
    for (int i = 0; i < 200; ++i) {
        std::array<float, 16> values{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
        modules.emplace_back(std::make_unique<CpuModule>(binary))->entry("reverse")(values.data(), 0, 0);
        ASSERT_THAT(values, testing::ElementsAre(16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)) << i;
    }
}

TEST(CpuModules, without_half_instructions_halves_convert_as_in_imath)
{
    struct Conversion {
        float value;
        unsigned short to_half;
        float from_half;
    };
    const CpuModule module(build(kernel_files({"ops/include/storage.cuh"}).text + R"(
        struct Conversion { float value; unsigned short to_half; float from_half; };
        extern "C" void convert(Conversion* c, int bits, int)
        {
            c->to_half = pragmatte::storage::to_half(c->value);
            c->from_half = pragmatte::storage::from_half(bits);
        })",
                                 cpu_targets().back()));
    const CpuModule::Entry convert = module.entry("convert");
    int wrong = 0;
    for (int bits = 0; bits <= 0xffff; ++bits) {
        const float exact = imath_half_to_float(bits);
        const float midway = (exact + imath_half_to_float(bits + 1)) / 2;
        for (const float value :
             {exact, midway, std::nextafter(midway, 0.0F), std::nextafter(midway, 2 * midway), exact * 1.0004F}) {
            Conversion result{value, 0, 0};
            convert(&result, bits, 0);
            wrong += std::isnan(value) ? !std::isnan(imath_half_to_float(result.to_half))
                                       : result.to_half != imath_float_to_half(value);
            wrong += std::isnan(exact) ? !std::isnan(result.from_half)
                                       : std::bit_cast<int>(result.from_half) != std::bit_cast<int>(exact);
        }
    }
    EXPECT_EQ(wrong, 0);
}

} // namespace
} // namespace pragmatte::test
