#include "host/core/device/module_cache.h"

#include "host/core/base/files.h"

#include <fmt/format.h>

#include <algorithm>

namespace pragmatte {
namespace {

/// A CPU module takes five of the 65,530 memory mappings that Linux allows a process.
constexpr std::size_t most_modules = 4096;

} // namespace

ModuleCache::ModuleCache(Toolchain toolchain, DeviceOptions options)
    : toolchain_(std::move(toolchain)), options_(std::move(options))
{
    std::erase_if(options_.packs, [this](const auto& pack) {
        const bool is_foreign = !pack->serves(toolchain_.targets);
        if (is_foreign && !pack->targets().empty())
            options_.warn(fmt::format("the kernel pack \"{}\" is not used: it is for {}, and this device runs {}",
                                      pack->file(), fmt::join(pack->targets(), ", "),
                                      fmt::join(toolchain_.targets, ", ")));
        return is_foreign;
    });
}

std::shared_ptr<Module> ModuleCache::load(const Program& program)
{
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[program.key];
    entry.used = ++clock_;
    if (entry.module.valid()) {
        const auto module = entry.module;
        lock.unlock();
        return module.get();
    }
    std::promise<std::shared_ptr<Module>> promise;
    entry.module = promise.get_future();
    if (entries_.size() > most_modules)
        forget_oldest();
    lock.unlock();

    try {
        auto module = build(program);
        promise.set_value(module);
        return module;
    } catch (const Error&) {
        promise.set_exception(std::current_exception());
        throw;
    } catch (...) {
        // Not the program's fault, so the next attempt starts afresh.
        promise.set_exception(std::current_exception());
        lock.lock();
        entries_.erase(program.key);
        throw;
    }
}

bool ModuleCache::is_loaded(const Program& program) const
{
    {
        const std::lock_guard lock(mutex_);
        if (const auto found = entries_.find(program.key); found != entries_.end())
            return found->second.module.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    const KernelSource source(program, toolchain_);
    return disk_.contains(source.key(toolchain_.targets.front())) || find_in_packs(source);
}

std::shared_ptr<Module> ModuleCache::build(const Program& program)
{
    const KernelSource source(program, toolchain_);
    if (const auto packed = find_in_packs(source))
        return toolchain_.open(*packed);
    std::call_once(warned_of_stale_packs_, [this] {
        for (const auto& pack : options_.packs)
            options_.warn(fmt::format("the kernel pack \"{}\" is out of date: it lacks a kernel, so it was made for "
                                      "other frames or flags, or before the graph, an operator or Pragmatte changed",
                                      pack->file()));
    });
    const Binary binary = source.find_or_compile(disk_);
    compiled_ += !binary.was_cached;
    return toolchain_.open(binary.bytes);
}

std::optional<std::string> ModuleCache::find_in_packs(const KernelSource& source) const
{
    const auto find_in = [&](const KernelPack& pack) -> std::optional<std::string> {
        for (const std::string& target : toolchain_.targets)
            if (auto binary = pack.find(target, source.key(target)))
                return binary;
        return std::nullopt;
    };
    for (const auto& pack : options_.packs)
        if (auto binary = find_in(*pack))
            return binary;
    return find_in(prebuilt());
}

/// The best that the installation has for this device; empty if it has none.
const KernelPack& ModuleCache::prebuilt() const
{
    std::call_once(read_prebuilt_, [this] {
        const auto target = std::ranges::find_if(toolchain_.targets, file_exists, prebuilt_pack_file);
        try {
            if (toolchain_.takes_prebuilt && target != toolchain_.targets.end())
                prebuilt_ = KernelPack(prebuilt_pack_file(*target));
        } catch (const Error&) {
            options_.warn(fmt::format("\"{}\" cannot be used, so the built-in operators are compiled here: "
                                      "pragmatte op prebuild makes it again",
                                      prebuilt_pack_file(*target)));
        }
    });
    return prebuilt_;
}

void ModuleCache::forget_oldest()
{
    entries_.erase(std::ranges::min_element(entries_, {}, [](const auto& entry) { return entry.second.used; }));
}

} // namespace pragmatte
