// A device with its caches, and the operators that graphs may use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace pragmatte::api {

struct EngineSettings {
    /// `auto`, `cpu`, `cuda` or `cuda:N`. Only `auto` falls back to the CPU.
    std::string device = "auto";
    /// Searched before the usual path.
    std::vector<std::string> plugin_folders = {};
    /// In bytes, for cached results; 0 is half of the device's memory.
    std::size_t memory_budget = 0;
};

/// Since the engine was made.
struct Counters {
    std::int64_t kernels_compiled = 0;
    std::int64_t kernels_launched = 0;
    std::int64_t bytes_uploaded = 0;
    std::int64_t bytes_downloaded = 0;
};

/// Copies share one engine, which lives as long as anything made from it. Any thread may use it.
class Engine {
public:
    explicit Engine(const EngineSettings& settings = {});

    /// `cpu`, or `cuda:0` and the card's name.
    std::string device_name() const;
    Counters counters() const;
    /// Returns when every launch so far has finished.
    void wait() const;

    struct State;
    State& state() const { return *state_; }

private:
    std::shared_ptr<State> state_;
};

} // namespace pragmatte::api
