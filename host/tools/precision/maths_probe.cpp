#include "host/tools/precision/maths_probe.h"

#include "host/core/device/buffer.h"
#include "host/core/device/kernel_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace pragmatte {
namespace {

constexpr std::size_t block_size = 256;

/// `Arguments` in host/tools/precision/kernels/maths_probe.cu.
struct Arguments {
    DeviceAddress x = 0;
    DeviceAddress y = 0;
    DeviceAddress results = 0;
    int rounds = 1;
};

/// The samples on a device, padded to whole blocks, with room for the results.
class Batch {
public:
    Batch(Device& device, const Samples& samples)
        : count_(samples.x.size()), blocks_(count_ / block_size + 1), buffer_(device.queue(), 3 * array_bytes())
    {
        std::byte* bytes = buffer_.on_host(Access::Overwrite);
        std::memset(bytes, 0, buffer_.size());
        std::copy_n(samples.x.begin(), count_, reinterpret_cast<float*>(bytes));
        std::copy_n(samples.y.begin(), std::min(count_, samples.y.size()),
                    reinterpret_cast<float*>(bytes + array_bytes()));
    }

    Launch launch(std::string_view function, Precision precision) const
    {
        constexpr std::array levels{"low", "medium", "high"};
        return {fmt::format("{}_{}", levels.at(static_cast<std::size_t>(precision)), function),
                {static_cast<int>(blocks_), 1},
                {block_size, 1}};
    }

    Arguments arguments(int rounds)
    {
        const DeviceAddress start = buffer_.on_device(Access::Modify);
        return {start, start + array_bytes(), start + 2 * array_bytes(), rounds};
    }

    std::vector<float> results()
    {
        std::vector<float> values(count_);
        std::memcpy(values.data(), buffer_.on_host(Access::Read) + 2 * array_bytes(), count_ * sizeof(float));
        return values;
    }

private:
    std::size_t array_bytes() const { return blocks_ * block_size * sizeof(float); }

    std::size_t count_;
    std::size_t blocks_;
    Buffer buffer_;
};

} // namespace

Program maths_probe_program(FloatMode float_mode)
{
    return program_from_file("host/tools/precision/kernels/maths_probe.cu", float_mode);
}

MathsProbe::MathsProbe(Device& device, FloatMode float_mode)
    : device_(device), module_(device.load(maths_probe_program(float_mode)))
{
}

std::vector<float> MathsProbe::evaluate(std::string_view function, Precision precision, const Samples& samples) const
{
    Batch batch(device_, samples);
    const Arguments arguments = batch.arguments(1);
    device_.queue().launch(*module_, batch.launch(function, precision), bytes_of(arguments));
    return batch.results();
}

double MathsProbe::results_per_second(std::string_view function, Precision precision, const Samples& samples) const
{
    Batch batch(device_, samples);
    const Arguments arguments = batch.arguments(device_.kind() == DeviceKind::Cuda ? 1024 : 16);
    const Launch shape = batch.launch(function, precision);
    std::array<double, 5> seconds{};
    for (double& run : seconds)
        run = device_.queue().time([&] { device_.queue().launch(*module_, shape, bytes_of(arguments)); });
    std::sort(seconds.begin(), seconds.end());
    return static_cast<double>(samples.x.size()) * arguments.rounds / seconds[seconds.size() / 2];
}

} // namespace pragmatte
