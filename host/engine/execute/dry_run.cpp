#include "host/engine/execute/dry_run.h"

#include "host/core/device/host_queue.h"

#include <mutex>
#include <set>
#include <utility>

namespace pragmatte {
namespace {

class IdleQueue final : public HostQueue {
public:
    using HostQueue::HostQueue;
    void launch(Module&, const Launch&, std::span<const std::byte>) override {}
};

class DryRun final : public Device {
public:
    DryRun(DeviceKind kind, std::function<void(const Program&)> meet) : kind_(kind), meet_(std::move(meet)) {}

    DeviceKind kind() const override { return kind_; }
    std::string name() const override { return "dry run"; }
    std::size_t total_memory() const override { return std::size_t{4} << 30; }
    DeviceCounters counters() const override { return {}; }

    Memory allocate_host(std::size_t size) override
    {
        return {new std::byte[size](), std::default_delete<std::byte[]>()};
    }
    Queue& queue() override { return queue_; }

    std::shared_ptr<Module> load(const Program& program) override
    {
        const std::scoped_lock lock(mutex_);
        if (!met_.contains(program.key))
            meet_(program);
        met_.insert(program.key);
        return std::make_shared<Module>();
    }

    bool is_loaded(const Program&) const override { return true; }

private:
    DeviceKind kind_;
    std::function<void(const Program&)> meet_;
    IdleQueue queue_{*this};
    std::mutex mutex_;
    std::set<Hash> met_;
};

} // namespace

std::unique_ptr<Device> open_dry_run(DeviceKind kind, std::function<void(const Program&)> meet)
{
    return std::make_unique<DryRun>(kind, std::move(meet));
}

} // namespace pragmatte
