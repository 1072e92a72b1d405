#include "host/engine/execute/background_compiler.h"

namespace pragmatte {
namespace {

constexpr std::size_t most_waiting = 64;

} // namespace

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
