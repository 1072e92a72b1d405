#include "host/tools/precision/accuracy.h"

#include "host/core/base/parallel.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace pragmatte {
namespace {

using Limits = std::numeric_limits<float>;

constexpr Interval positive{Limits::min()};
constexpr Interval moderate{1e-18F, 1e18F};
constexpr ErrorScale relative = ErrorScale::Result;
constexpr ErrorScale mixed = ErrorScale::ResultOrOne;

long double power_of_positive(long double x, long double y)
{
    return std::exp2(y * std::log2(x < 0 ? 0 : x));
}

#define OF(formula) []([[maybe_unused]] long double x, [[maybe_unused]] long double y) { return formula; }

constexpr std::array<MathsFunction, 29> functions{{
    {"sin", OF(std::sin(x)), mixed, {-30000, 30000}},
    {"cos", OF(std::cos(x)), mixed, {-30000, 30000}},
    {"tan", OF(std::tan(x)), mixed, {-1.5F, 1.5F}},
    {"asin", OF(std::asin(x)), relative, {-1, 1}},
    {"acos", OF(std::acos(x)), relative, {-1, 1}},
    {"atan", OF(std::atan(x))},
    {"atan2", OF(std::atan2(x, y))},
    {"exp", OF(std::exp(x)), relative, {-80, 80}},
    {"exp2", OF(std::exp2(x)), relative, {-126, 127}},
    {"exp10", OF(std::pow(10.0L, x)), relative, {-30, 30}},
    {"expm1", OF(std::expm1(x)), relative, {-80, 80}},
    {"log", OF(std::log(x)), mixed, positive},
    {"log2", OF(std::log2(x)), mixed, positive},
    {"log10", OF(std::log10(x)), mixed, positive},
    {"log1p", OF(std::log1p(x)), relative, {-0.999F}},
    {"pow", OF(std::pow(x, y)), relative, {1e-4F, 1e4F}, {-4, 4}},
    {"powr", power_of_positive, relative, {1e-4F, 1e4F}, {-4, 4}},
    {"sqrt", OF(std::sqrt(x)), relative, positive},
    {"rsqrt", OF(1 / std::sqrt(x)), relative, positive},
    {"cbrt", OF(std::cbrt(x)), relative, positive},
    {"hypot", OF(std::hypot(x, y)), relative, moderate, moderate},
    {"divide", OF(x / y), relative, moderate, moderate},
    {"sinh", OF(std::sinh(x)), relative, {-80, 80}},
    {"cosh", OF(std::cosh(x)), relative, {-80, 80}},
    {"tanh", OF(std::tanh(x))},
    {"asinh", OF(std::asinh(x))},
    {"acosh", OF(std::acosh(x)), relative, {1}},
    {"atanh", OF(std::atanh(x)), relative, {-0.999F, 0.999F}},
    {"erf", OF(std::erf(x))},
}};

#undef OF

/// Draws from several distributions, because none alone finds both the middle of a function's domain and its ends.
class Sampler {
public:
    float uniform(float low, float high)
    {
        return static_cast<float>(low + (double{high} - low) * std::ldexp(static_cast<double>(random_()), -32));
    }

    float within(const Interval& interval)
    {
        for (;;)
            if (const float value = any(); value >= interval.low && value <= interval.high)
                return value;
    }

private:
    float any()
    {
        switch (random_() % 4) {
        case 0:
            return std::bit_cast<float>(static_cast<std::uint32_t>(random_()));
        case 1:
            return uniform(-2, 2);
        case 2:
            return uniform(-160, 160);
        default:
            return std::exp2(uniform(-20, 20));
        }
    }

    std::mt19937 random_;
};

void add_special_values(Samples& samples)
{
    std::vector<float> values{0, 0.5F, 1, 2, 3, 89, 104, 0x1p24F};
    // The float nearest to a multiple of π/2, and places where the roundings in tan, acosh and erf add up.
    values.insert(values.end(), {0x1.f37c8ap95F, 3.92323303F, 1.00735438F, 0.0138298301F});
    values.insert(values.end(), {Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()});
    for (std::size_t i = values.size(); i-- > 0;)
        values.push_back(-values[i]);
    values.push_back(Limits::quiet_NaN());
    for (const float x : values) {
        samples.x.insert(samples.x.end(), values.size(), x);
        samples.y.insert(samples.y.end(), values.begin(), values.end());
    }
}

/// Infinity counts as the number after the largest float.
long double finite_size(long double value)
{
    return std::min(std::abs(value), 0x1p128L);
}

} // namespace

std::span<const MathsFunction> maths_functions()
{
    return functions;
}

double error_bound(Precision precision)
{
    return precision == Precision::Low ? 0x1p-16 : precision == Precision::Medium ? 3.5 : 1;
}

double error_of(const MathsFunction& function, Precision precision, float x, float y, float result)
{
    const long double exact = function.reference(x, y);
    if (std::isnan(exact) || std::isnan(result))
        return std::isnan(exact) == std::isnan(result) ? 0 : HUGE_VAL;
    if (precision == Precision::Low) {
        const long double least = function.scale == ErrorScale::Result ? Limits::min() : 1;
        return static_cast<double>(std::abs(result - exact) / std::max(std::abs(exact), least));
    }
    if (std::signbit(exact) != std::signbit(result))
        return HUGE_VAL;
    const int exponent = std::ilogb(std::clamp<long double>(std::abs(exact), Limits::min(), Limits::max()));
    return static_cast<double>(std::ldexp(std::abs(finite_size(result) - finite_size(exact)), 23 - exponent));
}

Samples samples_for(const MathsFunction& function, Precision precision, std::size_t count)
{
    const bool everywhere = precision != Precision::Low;
    Sampler sampler;
    Samples samples;
    for (std::size_t i = 0; i < count; ++i) {
        samples.x.push_back(sampler.within(everywhere ? Interval{} : function.x));
        // A power is hardest near overflow and underflow, which independent arguments seldom reach.
        const bool extreme = everywhere && function.name.starts_with("pow") && i % 2 == 0;
        samples.y.push_back(extreme ? sampler.uniform(-150, 128) / std::log2(std::abs(samples.x.back()))
                                    : sampler.within(everywhere ? Interval{} : function.y));
    }
    if (everywhere)
        add_special_values(samples);
    return samples;
}

Samples ordinary_samples(const MathsFunction& function, std::size_t count)
{
    Sampler sampler;
    Samples samples;
    for (std::size_t i = 0; i < count; ++i) {
        samples.x.push_back(sampler.uniform(std::max(function.x.low, 0.1F), std::min(function.x.high, 4.0F)));
        samples.y.push_back(sampler.uniform(0.1F, 4));
    }
    return samples;
}

WorstError worst_error(const MathsProbe& probe, const MathsFunction& function, Precision precision,
                       const Samples& samples)
{
    const std::vector<float> results = probe.evaluate(function.name, precision, samples);
    std::vector<double> errors(results.size());
    parallel_for(errors.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            errors[i] = error_of(function, precision, samples.x[i], samples.y[i], results[i]);
    });
    if (errors.empty())
        return {};
    const auto worst = std::max_element(errors.begin(), errors.end()) - errors.begin();
    return {errors[worst], samples.x[worst], samples.y[worst]};
}

} // namespace pragmatte
