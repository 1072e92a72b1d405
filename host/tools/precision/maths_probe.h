// Running one maths function of the operator header over arrays of numbers.
#pragma once

#include "host/core/device/device.h"

#include <memory>
#include <string_view>
#include <vector>

namespace pragmatte {

/// Pairs of arguments. A function of one argument ignores y.
struct Samples {
    std::vector<float> x;
    std::vector<float> y;
};

/// The program that holds every function at every level.
Program maths_probe_program(FloatMode float_mode);

class MathsProbe {
public:
    MathsProbe(Device& device, FloatMode float_mode);

    std::vector<float> evaluate(std::string_view function, Precision precision, const Samples& samples) const;
    /// With the whole device at work, and the arguments in its caches or registers.
    double results_per_second(std::string_view function, Precision precision, const Samples& samples) const;

private:
    Device& device_;
    std::shared_ptr<Module> module_;
};

} // namespace pragmatte
