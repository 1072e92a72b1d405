#include "cli/command.h"
#include "host/graph/project.h"
#include "host/tools/precision/accuracy.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pragmatte {
namespace {

struct Level {
    Precision precision;
    std::string_view name;
};

constexpr std::array<Level, 3> levels{
    {{Precision::Low, "low"}, {Precision::Medium, "medium"}, {Precision::High, "high"}}};

std::string error_text(double error, Precision precision)
{
    if (precision != Precision::Low)
        return fmt::format("{:.2f} ULP", error);
    return fmt::format("2^{:.1f}", std::log2(error));
}

class OpUlp : public Command {
    std::vector<std::string> names_;
    int samples_ = 200'000;

    void declare(Options& options) override
    {
        options.positional("FUNCTION", names_, "Such as sin or pow; by default all");
        options.option("--samples", "N", samples_, "How many arguments to try for each function and level", 1);
        flags.declare_device(options);
    }

    ExitStatus run() override
    {
        const std::vector<MathsFunction> functions = chosen_functions();
        const std::string float_mode = flags.float_mode.empty() ? "strict" : flags.float_mode;
        const std::unique_ptr<Device> device = flags.open_device();
        const MathsProbe probe(*device, read_float_mode(float_mode));
        const std::size_t timed_samples = device->kind() == DeviceKind::Cuda ? 1 << 20 : 1 << 17;

        fmt::print("Worst error, and thousand million results a second, on {} in {} mode.\n", device->name(),
                   float_mode);
        fmt::print("Low is measured on its stated domain, the others on all floats.\n\n{:<8}", "");
        for (const Level& level : chosen_levels())
            fmt::print("{:>13}{:>9}", level.name, "G/s");
        fmt::print("\n");

        std::vector<std::string> failures;
        for (const MathsFunction& function : functions) {
            const Samples ordinary = ordinary_samples(function, timed_samples);
            fmt::print("{:<8}", function.name);
            for (const auto& [precision, name] : chosen_levels()) {
                const WorstError worst =
                    worst_error(probe, function, precision, samples_for(function, precision, samples_));
                const double rate = probe.results_per_second(function.name, precision, ordinary);
                fmt::print("{:>13}{:>9.2f}", error_text(worst.error, precision), rate / 1e9);
                if (!(worst.error <= error_bound(precision)))
                    failures.push_back(fmt::format("{} at {} precision is off by {} at x = {}, y = {}", function.name,
                                                   name, error_text(worst.error, precision), worst.x, worst.y));
            }
            fmt::print("\n");
        }
        for (const std::string& failure : failures)
            print_error(failure);
        return failures.empty() ? ExitStatus::Success : ExitStatus::Failure;
    }

    std::vector<Level> chosen_levels() const
    {
        if (flags.precision.empty())
            return {levels.begin(), levels.end()};
        return {levels.at(static_cast<std::size_t>(read_precision(flags.precision)))};
    }

    std::vector<MathsFunction> chosen_functions() const
    {
        std::vector<std::string> known;
        for (const MathsFunction& function : maths_functions())
            known.emplace_back(function.name);
        std::vector<MathsFunction> chosen;
        for (const std::string& name : names_.empty() ? known : names_) {
            const auto found = std::find(known.begin(), known.end(), name);
            if (found == known.end())
                throw UsageError(fmt::format("no maths function \"{}\"{}", name, did_you_mean(name, known)));
            chosen.push_back(maths_functions()[found - known.begin()]);
        }
        return chosen;
    }
};

const bool registered = register_command<OpUlp>("op ulp", "Measure the error and speed of the maths functions");

} // namespace
} // namespace pragmatte
