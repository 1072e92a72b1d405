// Rendering small graphs in tests, on every device.
#pragma once

#include "host/engine/execute/renderer.h"
#include "host/graph/graph.h"
#include "host/graph/library.h"
#include "tests/support/test_image.h"
#include "tests/support/watched_device.h"

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte::test {

/// The built-in operators, read once.
const Library& standard_library();

/// One device of each kind for the whole program; null without a GPU.
Device* shared_device(DeviceKind kind);

/// Whether NVRTC can be loaded. It needs no GPU.
bool can_compile_for_cuda();

struct RenderRequest {
    double time = 1;
    double scale = 1;
    Box region = Box::everything();
    std::string layer = "rgba";
    Fusion fusion = Fusion::Full;
    bool is_draft = false;
};

/// A graph under construction, with a project of 64 × 48 pixels.
class Comp {
public:
    explicit Comp(Device& device);

    /// Adds a node that gives this image, from memory, as `layer`. Called again, it adds a layer to that node.
    Comp& image(const std::string& name, const TestImage& pixels, const std::string& layer = "rgba");
    /// Adds or replaces a node. `params` is a JSON object, and an empty input is open.
    Comp& node(const std::string& name, const std::string& op, std::vector<std::string> inputs = {},
               std::string_view params = "{}", const std::string& mask = {});
    /// Makes an operator from source text known to this graph.
    Comp& define(const std::string& name, const std::string& source);

    /// The result's box is the picture's, within the region.
    TestImage render(const std::string& name, const RenderRequest& request = {});

    Graph graph;
    Library library;
    Renderer renderer;
};

/// A fixture whose tests run on the CPU, and on CUDA where there is a GPU. Derive or alias it, write `TEST_P`, and end
/// the file with `ON_EVERY_DEVICE(Name);`.
class DeviceTest : public testing::TestWithParam<DeviceKind> {
protected:
    void SetUp() override;
    Device& device() const { return watched(); }
    /// How many different programs this test has asked for, compiled or not.
    std::size_t programs_asked_for() const { return watched().programs_asked_for(); }

private:
    WatchedDevice& watched() const { return device_ ? *device_ : device_.emplace(*shared_device(GetParam())); }

    mutable std::optional<WatchedDevice> device_;
};

std::string device_test_name(const testing::TestParamInfo<DeviceKind>& info);

#define ON_EVERY_DEVICE(Suite)                                                                                         \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(::pragmatte::DeviceKind::Cpu, ::pragmatte::DeviceKind::Cuda),    \
                             ::pragmatte::test::device_test_name)

} // namespace pragmatte::test
