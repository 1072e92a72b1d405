// A `__global__` kernel from an operator file, launched over the caller's arrays.
#pragma once

#include <pragmatte/array_view.h>

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pragmatte::api {

/// An array, a number, or the numbers of a vector or a `float k[N]`.
struct KernelArgument {
    KernelArgument(const AnyArrayView& array) : value(array) {}
    KernelArgument(double number) : value(std::vector{number}) {}
    KernelArgument(Float2 v) : value(std::vector<double>{v.x, v.y}) {}
    KernelArgument(Float4 v) : value(std::vector<double>{v.x, v.y, v.z, v.w}) {}
    KernelArgument(std::vector<double> numbers) : value(std::move(numbers)) {}

    std::variant<AnyArrayView, std::vector<double>> value;
};

/// Each, if not empty, takes the place of the file's pragma.
struct KernelSettings {
    std::string precision = {};
    std::string float_mode = {};
};

class Kernel {
public:
    /// Reads the kernel's signature. It is compiled at its first launch, and kept in the kernel cache.
    Kernel(const Engine& engine, const std::string& file, std::string_view name, const KernelSettings& settings = {});

    /// See parallel_for_each.
    void launch(Extent extent, std::span<const KernelArgument> arguments) const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

/// Starts a thread for each place in the extent, rounded up to whole blocks, and may return before they finish. The
/// arguments are bound by position, skipping `Pixel`; those left out take their defaults.
template <class... Arguments>
void parallel_for_each(Extent extent, const Kernel& kernel, const Arguments&... arguments)
{
    const std::array<KernelArgument, sizeof...(Arguments)> list{KernelArgument(arguments)...};
    kernel.launch(extent, list);
}

} // namespace pragmatte::api
