// What the API's handles stand for.
#pragma once

#include "host/core/device/buffer.h"
#include "host/engine/execute/renderer.h"
#include "host/graph/library.h"

#include <pragmatte/array_view.h>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace pragmatte::api {

struct Engine::State {
    explicit State(const EngineSettings& settings);

    /// Read on first use: a program that only launches kernels needs no operators.
    const Library& library();

    std::unique_ptr<Device> device;
    Renderer renderer;

private:
    std::vector<std::string> plugin_folders_;
    std::once_flag library_is_read_;
    std::optional<Library> library_;
};

struct AnyArrayView::State {
    State(Engine owner, Extent size, std::span<std::byte> memory, std::string_view element_name, bool is_read_only);

    Engine engine;
    Extent extent;
    std::string element;
    bool is_const;
    Buffer buffer;
};

} // namespace pragmatte::api
