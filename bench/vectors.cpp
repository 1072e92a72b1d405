// Kernels over a program's own arrays, through the C++ API: vector maths in each precision and float mode, and
// matrices.
#include "bench/harness.h"
#include "cli/shared/timing.h"
#include "tests/support/files.h"

#include <pragmatte/pragmatte.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace pragmatte::bench {
namespace {

using api::ArrayView;
using api::Float4;

constexpr int vector_count = 1 << 20;
constexpr int vector_runs = 100;
constexpr int side = 1024;

std::vector<float> random_floats(std::size_t count, unsigned seed)
{
    std::mt19937 generator(seed);
    std::vector<float> values(count);
    std::generate(values.begin(), values.end(), [&] { return std::uniform_real_distribution<float>(0, 1)(generator); });
    return values;
}

std::vector<Float4> random_vectors(unsigned seed)
{
    const std::vector<float> values = random_floats(std::size_t{4} * vector_count, seed);
    std::vector<Float4> vectors(vector_count);
    for (std::size_t i = 0; i < vectors.size(); ++i)
        vectors[i] = {values[4 * i], values[4 * i + 1], values[4 * i + 2], values[4 * i + 3]};
    return vectors;
}

api::Kernel kernel_named(const api::Engine& engine, std::string_view name, const api::KernelSettings& settings = {})
{
    return {engine, test::source_path("bench/kernels/vectors.cu"), name, settings};
}

/// From the call until the device has finished.
double time_of(const api::Engine& engine, int runs, const std::function<void()>& work)
{
    const auto finished = [&] {
        work();
        engine.wait();
    };
    return median_of_runs([&] { return wall_milliseconds(finished); }, runs);
}

bool agree(std::span<const float> ours, std::span<const float> expected)
{
    return std::ranges::equal(ours, expected, [](float a, float b) { return std::abs(a - b) <= 1e-5 * std::abs(b); });
}

void run_vectors(const Bench& bench, const api::Engine& engine)
{
    const std::vector<Float4> a = random_vectors(1);
    const std::vector<Float4> b = random_vectors(2);
    std::vector<Float4> expected_sums(vector_count);
    std::vector<float> expected_products(vector_count);
    const Rival add_loop{
        "sequential", time_of(engine, vector_runs, [&] {
            for (int i = 0; i < vector_count; ++i)
                expected_sums[i] = {a[i].x + b[i].x, a[i].y + b[i].y, a[i].z + b[i].z, a[i].w + b[i].w};
        })};
    const Rival dot_loop{"sequential", time_of(engine, vector_runs, [&] {
                             for (int i = 0; i < vector_count; ++i)
                                 expected_products[i] =
                                     a[i].x * b[i].x + a[i].y * b[i].y + a[i].z * b[i].z + a[i].w * b[i].w;
                         })};
    const std::size_t bytes = vector_count * sizeof(Float4);
    const Rival add_floor{"copy", bench.copy_floor(2 * bytes, bytes)};
    const Rival dot_floor{"copy", bench.copy_floor(2 * bytes, bytes / 4)};

    const api::Extent extent{vector_count};
    const ArrayView<const Float4> a_view(engine, extent, a);
    const ArrayView<const Float4> b_view(engine, extent, b);
    for (const char* precision : {"low", "medium", "high"}) {
        for (const char* mode : {"fast", "strict", "deterministic"}) {
            std::vector<Float4> sums(vector_count);
            std::vector<float> products(vector_count);
            const ArrayView<Float4> sum_view(engine, extent, sums);
            const ArrayView<float> product_view(engine, extent, products);
            const api::Kernel add = kernel_named(engine, "add", {precision, mode});
            const api::Kernel dot = kernel_named(engine, "dot_product", {precision, mode});
            const double add_time =
                time_of(engine, vector_runs, [&] { parallel_for_each(extent, add, sum_view, a_view, b_view); });
            const double dot_time =
                time_of(engine, vector_runs, [&] { parallel_for_each(extent, dot, product_view, a_view, b_view); });
            require(std::ranges::equal(sum_view.read(), expected_sums), "the sums equal the loop's");
            require(agree(product_view.read(), expected_products), "the dot products equal the loop's");
            report(bench, fmt::format("add, {} {}", precision, mode), add_time, {add_floor, add_loop});
            report(bench, fmt::format("dot, {} {}", precision, mode), dot_time, {dot_floor, dot_loop});
        }
    }
}

using Matrix = std::vector<float>;

void run_matrices(const Bench& bench, const api::Engine& engine, const std::string& name, int runs,
                  void (*sequential)(Matrix& result, const Matrix& a, const Matrix& b))
{
    const api::Extent extent{side, side};
    const Matrix a = random_floats(std::size_t{side} * side, 3);
    const Matrix b = random_floats(a.size(), 4);
    Matrix expected(a.size());
    Matrix result(a.size());
    const ArrayView<const float> a_view(engine, extent, a);
    const ArrayView<const float> b_view(engine, extent, b);
    const ArrayView<float> result_view(engine, extent, result);
    const api::Kernel kernel = kernel_named(engine, "matrix_" + name);

    const Rival loop{"sequential", time_of(engine, runs, [&] { sequential(expected, a, b); })};
    const double resident =
        time_of(engine, runs, [&] { parallel_for_each(extent, kernel, result_view, a_view, b_view); });
    const double with_copies = time_of(engine, runs, [&] {
        a_view.refresh();
        b_view.refresh();
        result_view.discard();
        parallel_for_each(extent, kernel, result_view, a_view, b_view);
        result_view.synchronize();
    });
    require(agree(result, expected), "the matrix equals the loop's");
    report(bench, "matrix " + name, resident, {loop});
    report(bench, fmt::format("matrix {}, with copies", name), with_copies, {loop});
}

void add_matrices(Matrix& sum, const Matrix& a, const Matrix& b)
{
    std::ranges::transform(a, b, sum.begin(), std::plus());
}

/// The kernel's own loops, on one thread.
void multiply_matrices(Matrix& product, const Matrix& a, const Matrix& b)
{
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            float sum = 0;
            for (int k = 0; k < side; ++k)
                sum += a[y * side + k] * b[k * side + x];
            product[y * side + x] = sum;
        }
    }
}

void run(const Bench& bench)
{
    const std::string device = bench.device.name();
    const api::Engine engine({.device = device.substr(0, device.find(' '))});
    run_vectors(bench, engine);
    run_matrices(bench, engine, "add", vector_runs, add_matrices);
    run_matrices(bench, engine, "multiply", 3, multiply_matrices);
}

const bool registered = register_workload("vectors", run);

} // namespace
} // namespace pragmatte::bench
