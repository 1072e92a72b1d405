#include "api/state.h"
#include "cuda/devices.h"
#include "host/core/base/error.h"

#include <fmt/core.h>

#include <filesystem>

namespace pragmatte::api {
namespace {

std::unique_ptr<Device> open_checked(const EngineSettings& settings)
{
    for (const std::string& folder : settings.plugin_folders)
        if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored))
            throw Error(fmt::format("there is no plugin folder \"{}\"", folder));
    try {
        return open_device(settings.device);
    } catch (const std::invalid_argument& error) {
        throw Error(error.what());
    }
}

} // namespace

Engine::State::State(const EngineSettings& settings)
    : device(open_checked(settings)), renderer(*device, settings.memory_budget),
      plugin_folders_(settings.plugin_folders)
{
}

const Library& Engine::State::library()
{
    std::call_once(library_is_read_, [this] { library_.emplace(search_path(plugin_folders_)); });
    return *library_;
}

Engine::Engine(const EngineSettings& settings) : state_(std::make_shared<State>(settings)) {}

std::string Engine::device_name() const
{
    return state_->device->name();
}

Counters Engine::counters() const
{
    const DeviceCounters counted = state_->device->counters();
    return {counted.kernels_compiled, counted.kernels_launched, counted.bytes_uploaded, counted.bytes_downloaded};
}

void Engine::wait() const
{
    state_->device->queue().synchronize();
}

} // namespace pragmatte::api
