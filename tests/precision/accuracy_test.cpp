#include "cuda/devices.h"
#include "host/tools/precision/accuracy.h"
#include "tests/support/comp.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

namespace pragmatte::test {
namespace {

using Limits = std::numeric_limits<float>;

constexpr std::array precisions{Precision::Low, Precision::Medium, Precision::High};
constexpr std::array float_modes{FloatMode::Fast, FloatMode::Strict, FloatMode::Deterministic};
constexpr float infinity = Limits::infinity();
constexpr float not_a_number = Limits::quiet_NaN();

const MathsFunction& function_named(std::string_view name)
{
    const auto functions = maths_functions();
    return *std::find_if(functions.begin(), functions.end(),
                         [&](const auto& function) { return function.name == name; });
}

/// Made without arithmetic, so that they are the same on every machine: any bits, and numbers from 1/32 to 8.
Samples portable_samples()
{
    Samples samples = samples_for(function_named("sin"), Precision::High, 0);
    std::mt19937 random(7);
    for (int i = 0; i < 20000; ++i)
        for (std::vector<float>* values : {&samples.x, &samples.y}) {
            const auto bits = static_cast<std::uint32_t>(random());
            values->push_back(std::bit_cast<float>(i % 2 == 0 ? bits : (bits & 0x83ffffffU) + 0x3d000000U));
        }
    return samples;
}

/// With every NaN in one form, as kernels store them.
std::vector<std::uint32_t> bits_of(const std::vector<float>& values)
{
    std::vector<std::uint32_t> bits;
    bits.reserve(values.size());
    for (const float value : values)
        bits.push_back(std::bit_cast<std::uint32_t>(std::isnan(value) ? not_a_number : value));
    return bits;
}

class Maths : public DeviceTest {
protected:
    void expect_bound_holds(Precision precision)
    {
        for (const MathsFunction& function : maths_functions()) {
            const Samples samples = samples_for(function, precision, 20000);
            for (const FloatMode float_mode : float_modes) {
                const WorstError worst = worst_error({device(), float_mode}, function, precision, samples);
                EXPECT_LE(worst.error, error_bound(precision)) << fmt::format(
                    "{}({}, {}) in float mode {}", function.name, worst.x, worst.y, static_cast<int>(float_mode));
            }
        }
    }
};

TEST_P(Maths, LowPrecisionKeepsSixteenBitsOnItsDomain)
{
    expect_bound_holds(Precision::Low);
}

TEST_P(Maths, MediumPrecisionIsWithinThreeAndAHalfUlpForAllFloats)
{
    expect_bound_holds(Precision::Medium);
}

TEST_P(Maths, HighPrecisionIsWithinOneUlpForAllFloats)
{
    expect_bound_holds(Precision::High);
}

TEST_P(Maths, EveryLevelFollowsCAtZeroOneInfinityAndNaN)
{
    struct Case {
        std::string_view function;
        float result, x, y = 0;
    };
    const std::vector<Case> cases{{"sin", 0, 0},
                                  {"cos", 1, 0},
                                  {"sin", not_a_number, infinity},
                                  {"tan", not_a_number, not_a_number},
                                  {"asin", not_a_number, 1.5F},
                                  {"acos", 0, 1},
                                  {"atan2", 0, 0, 0},
                                  {"atan2", not_a_number, 1, not_a_number},
                                  {"exp", 1, 0},
                                  {"exp", 0, -infinity},
                                  {"exp", infinity, 1e30F},
                                  {"exp2", 8, 3},
                                  {"exp2", not_a_number, not_a_number},
                                  {"log", 0, 1},
                                  {"log", -infinity, 0},
                                  {"log", not_a_number, -1},
                                  {"log2", 3, 8},
                                  {"log10", infinity, infinity},
                                  {"pow", 1, 0, 0},
                                  {"pow", 0, 0, 2},
                                  {"pow", infinity, 0, -1},
                                  {"pow", -8, -2, 3},
                                  {"pow", not_a_number, -2, 0.5F},
                                  {"pow", 1, 1, not_a_number},
                                  {"powr", 0, -1, 2},
                                  {"powr", infinity, infinity, 0.5F},
                                  {"sqrt", 0, 0},
                                  {"sqrt", not_a_number, -1},
                                  {"divide", infinity, 1, 0},
                                  {"divide", not_a_number, 0, 0}};
    for (const FloatMode float_mode : float_modes)
        for (const Precision precision : precisions)
            for (const auto& [function, result, x, y] : cases)
                EXPECT_EQ(bits_of(MathsProbe(device(), float_mode).evaluate(function, precision, {{x}, {y}})),
                          bits_of({result}))
                    << fmt::format("{}({}, {}) at level {}", function, x, y, static_cast<int>(precision));
}

TEST_P(Maths, ALowPrecisionSineStaysInRangeBeyondItsDomain)
{
    const Samples huge{{1e6F, -3e9F, 1e20F, 1e30F}};
    for (const FloatMode float_mode : float_modes)
        for (const float result : MathsProbe(device(), float_mode).evaluate("sin", Precision::Low, huge))
            EXPECT_LE(std::abs(result), 1);
}

// The digest changes with any change to the maths functions, and then so do users' deterministic renders.
TEST_P(Maths, DeterministicBitsAreThoseOfEveryOtherMachine)
{
    const MathsProbe probe(device(), FloatMode::Deterministic);
    const Samples samples = portable_samples();
    std::uint64_t digest = 0;
    for (const MathsFunction& function : maths_functions())
        for (const Precision precision : precisions)
            for (const std::uint32_t bits : bits_of(probe.evaluate(function.name, precision, samples)))
                digest = (digest ^ bits) * 0x100000001b3U;
    EXPECT_EQ(digest, 15885744636436323466U);
}

ON_EVERY_DEVICE(Maths);

TEST(DeterministicMaths, GivesTheSameBitsOnTheGpuAsOnTheCpu)
{
    if (shared_device(DeviceKind::Cuda) == nullptr)
        GTEST_SKIP() << "no CUDA device";
    const MathsProbe cpu(*shared_device(DeviceKind::Cpu), FloatMode::Deterministic);
    const MathsProbe gpu(*shared_device(DeviceKind::Cuda), FloatMode::Deterministic);
    const Samples samples = portable_samples();
    for (const MathsFunction& function : maths_functions())
        for (const Precision precision : precisions) {
            const auto expected = bits_of(cpu.evaluate(function.name, precision, samples));
            const auto actual = bits_of(gpu.evaluate(function.name, precision, samples));
            const std::size_t i = std::mismatch(actual.begin(), actual.end(), expected.begin()).first - actual.begin();
            EXPECT_EQ(i, actual.size()) << fmt::format("{}({}, {}) at level {} is {:08x}, not {:08x}", function.name,
                                                       samples.x[i], samples.y[i], static_cast<int>(precision),
                                                       actual[i], expected[i]);
        }
}

TEST(MathsHeader, CompilesForCudaInEveryFloatMode)
{
    if (!can_compile_for_cuda())
        GTEST_SKIP() << "no NVRTC";
    for (const FloatMode float_mode : float_modes)
        EXPECT_FALSE(compile_for_cuda(maths_probe_program(float_mode)).empty());
}

TEST(ErrorMeasure, CountsUlpAndRefusesWrongSpecialValues)
{
    const MathsFunction& root = function_named("sqrt");
    EXPECT_EQ(error_of(root, Precision::High, 9, 0, 3), 0);
    EXPECT_EQ(error_of(root, Precision::High, 9, 0, std::nextafter(3.0F, 4.0F)), 1);
    EXPECT_EQ(error_of(root, Precision::Low, 16, 0, 5), 0.25);
    EXPECT_EQ(error_of(root, Precision::High, -0.0F, 0, 0), HUGE_VAL);
    EXPECT_EQ(error_of(root, Precision::High, -1, 0, 0), HUGE_VAL);
    EXPECT_EQ(error_of(root, Precision::High, 9, 0, not_a_number), HUGE_VAL);
    EXPECT_EQ(error_of(function_named("exp2"), Precision::High, -149, 0, 0), 1);
}

} // namespace
} // namespace pragmatte::test
