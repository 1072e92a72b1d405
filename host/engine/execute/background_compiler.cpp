#include "host/engine/execute/background_compiler.h"

#include <algorithm>

namespace pragmatte {
namespace {

constexpr std::size_t most_waiting = 64;

} // namespace

Compiling choose_compiling(DeviceKind device, std::vector<Program> fused, std::vector<Program> prebuilt)
{
    // A generic CPU loop takes longer to compile than the several that it stands for, so it only serves if it is there.
    if (device == DeviceKind::Cpu) {
        const bool serves = std::ranges::all_of(prebuilt, [&](const Program& program) {
            return std::ranges::count(fused, program.key, &Program::key) > 0;
        });
        return serves ? Compiling{true, std::move(fused)} : Compiling{};
    }
    // Generic CUDA kernels that are missing are worth having for the next change of wiring.
    const bool is_quicker = prebuilt.size() <= fused.size();
    return {is_quicker, std::move(is_quicker ? fused : prebuilt)};
}

void BackgroundCompiler::request(const Program& program)
{
    const std::lock_guard lock(mutex_);
    std::erase_if(waiting_, [&](const Program& other) { return other.key == program.key; });
    waiting_.push_back(program);
    if (waiting_.size() > most_waiting)
        waiting_.pop_front();
    if (!thread_.joinable())
        thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
    requested_.notify_one();
}

void BackgroundCompiler::work(const std::stop_token& stop)
{
    std::unique_lock lock(mutex_);
    while (requested_.wait(lock, stop, [this] { return !waiting_.empty(); }) && !stop.stop_requested()) {
        const Program program = std::move(waiting_.back());
        waiting_.pop_back();
        lock.unlock();
        try {
            device_.load(program);
        } catch (const std::exception&) {
            // The render that needs the program meets the same failure, and can name the node.
        }
        lock.lock();
    }
}

} // namespace pragmatte
