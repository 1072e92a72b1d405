#include "tests/support/comp.h"

#include "cuda/devices.h"
#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/engine/evaluate/evaluator.h"

#include <algorithm>
#include <deque>
#include <mutex>

namespace pragmatte::test {
namespace {

struct StoredLayer {
    TestImage image;
    std::string layer;
    /// The layer that the same node was given before, or -1.
    int earlier;
};

std::mutex stored_mutex;
std::deque<StoredLayer> stored_layers;

const StoredLayer& stored_layer(int number)
{
    const std::lock_guard lock(stored_mutex);
    return stored_layers.at(number);
}

/// At a proxy scale, the nearest pixel stands for each.
StageId add_source(const NodeContext& context, int number)
{
    const TestImage& image = stored_layer(number).image;
    const auto fill = [&image, scale = context.scale](const TaskContext& task) {
        auto* values = reinterpret_cast<float*>(task.output.buffer->on_host(Access::Overwrite));
        const Box& box = task.output.box;
        for (int y = box.y; y < box.t; ++y)
            for (int x = box.x; x < box.r; ++x)
                values = std::ranges::copy(image.at(int(x / scale), int(y / scale)), values).out;
    };
    const Task task{
        .name = "memory", .settings = Hasher().add(number).add(context.scale).finish(), .is_source = true, .run = fill};
    return context.stages.add({context.name, scaled(image.box, context.scale), task});
}

Picture evaluate_memory(const NodeContext& context, std::span<const Picture* const> /*inputs*/)
{
    Picture picture;
    for (int number = context.parameters.integer("number"); number >= 0; number = stored_layer(number).earlier) {
        const StoredLayer& stored = stored_layer(number);
        ChannelGroup group = rgba_group();
        for (std::string& channel : group.channels)
            channel.insert(0, stored.layer == "rgba" ? "" : stored.layer + ".");
        picture.assign(group, add_source(context, number));
        picture.format = scaled(stored.image.format, context.scale);
        picture.box = unite(picture.box, scaled(stored.image.box, context.scale));
    }
    return picture;
}

OperatorHandle memory_operator()
{
    static const NativeNode node{"test", "void test_image(int number = 0);", evaluate_memory};
    static const auto op = std::make_shared<const Operator>(Operator{
        .definition = parse_declaration({"test_image", std::string(node.declaration)}, node.common), .native = &node});
    return op;
}

} // namespace

const Library& standard_library()
{
    static const Library library;
    return library;
}

bool can_compile_for_cuda()
{
    try {
        return !cuda_compiler_version().empty();
    } catch (const DeviceError&) {
        return false;
    }
}

Device* shared_device(DeviceKind kind)
{
    if (kind == DeviceKind::Cpu) {
        static const auto cpu = open_device("cpu");
        return cpu.get();
    }
    static const auto gpu = []() -> std::unique_ptr<Device> {
        try {
            return open_device("cuda");
        } catch (const DeviceError&) {
            // Where the point is to test the GPU, not finding one must not pass as a skip.
            if (environment("PRAGMATTE_REQUIRE_GPU"))
                throw;
            return nullptr;
        }
    }();
    return gpu.get();
}

Comp::Comp(Device& device) : library(standard_library()), renderer(device)
{
    library.add(memory_operator());
    graph.project.set("format", Value::Array{test_format.width, test_format.height});
}

Comp& Comp::image(const std::string& name, const TestImage& pixels, const std::string& layer)
{
    Node& source = graph.nodes[name];
    const Value* earlier = source.op == "test_image" ? source.params.find("number") : nullptr;
    const std::lock_guard lock(stored_mutex);
    stored_layers.push_back({pixels, layer, earlier ? int(*earlier->number()) : -1});
    source = {.op = "test_image"};
    source.params.set("number", int(stored_layers.size()) - 1);
    return *this;
}

Comp& Comp::node(const std::string& name, const std::string& op, std::vector<std::string> inputs,
                 std::string_view params, const std::string& mask)
{
    graph.nodes[name] = {op, std::move(inputs), mask, parse_json(params, name)};
    return *this;
}

Comp& Comp::define(const std::string& name, const std::string& source)
{
    library.add(generated_operator(name, source));
    return *this;
}

TestImage Comp::render(const std::string& name, const RenderRequest& request)
{
    Evaluator evaluator(graph, library, request.scale);
    const Picture& picture = evaluator.picture(name, request.time);
    const RenderTarget target{evaluator.stages().add_copy(name, picture.layer(request.layer), picture.box),
                              request.region};
    const RenderOptions options{
        .fusion = request.fusion, .keep = request.is_draft ? Keep::Drafts : Keep::Everything, .time = request.time};
    const Raster raster = renderer.render(evaluator.stages(), {&target, 1}, options).front();
    return make_image(
        [&](int x, int y) {
            const auto pixel = raster.at(x, y);
            return Color{pixel[0], pixel[1], pixel[2], pixel[3]};
        },
        intersect(picture.box, request.region), picture.format);
}

void DeviceTest::SetUp()
{
    if (!shared_device(GetParam()))
        GTEST_SKIP() << "no CUDA device";
}

std::string device_test_name(const testing::TestParamInfo<DeviceKind>& info)
{
    return info.param == DeviceKind::Cpu ? "cpu" : "cuda";
}

} // namespace pragmatte::test
