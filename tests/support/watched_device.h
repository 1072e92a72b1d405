// A device that notes which programs it is asked for. A count of compiles cannot show that a change needs no new
// program: the kernel cache, or an earlier test, may have it already.
#pragma once

#include "host/core/device/device.h"

#include <mutex>
#include <set>

namespace pragmatte::test {

class WatchedDevice final : public Device {
public:
    explicit WatchedDevice(Device& device) : device_(device) {}

    std::size_t programs_asked_for() const
    {
        const std::lock_guard lock(mutex_);
        return programs_.size();
    }

    std::shared_ptr<Module> load(const Program& program) override
    {
        note(program);
        return device_.load(program);
    }
    bool is_loaded(const Program& program) const override
    {
        note(program);
        return device_.is_loaded(program);
    }

    DeviceKind kind() const override { return device_.kind(); }
    std::string name() const override { return device_.name(); }
    std::size_t total_memory() const override { return device_.total_memory(); }
    std::size_t available_memory() const override { return device_.available_memory(); }
    DeviceCounters counters() const override { return device_.counters(); }
    Memory allocate_host(std::size_t size) override { return device_.allocate_host(size); }
    void release_idle_memory() override { device_.release_idle_memory(); }
    Queue& queue() override { return device_.queue(); }
    std::shared_ptr<Queue> lease_queue() override { return device_.lease_queue(); }

private:
    void note(const Program& program) const
    {
        const std::lock_guard lock(mutex_);
        programs_.insert(program.key);
    }

    Device& device_;
    mutable std::mutex mutex_;
    mutable std::set<Hash> programs_;
};

} // namespace pragmatte::test
