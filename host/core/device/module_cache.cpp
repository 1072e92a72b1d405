#include "host/core/device/module_cache.h"

#include <algorithm>

namespace pragmatte {
namespace {

/// A CPU module holds a file descriptor, and a process may have as few as 1024.
constexpr std::size_t most_modules = 384;

std::string compile(const Program& program, const std::string& source, const Toolchain& toolchain)
{
    try {
        return toolchain.compile(source, toolchain.flags(program.float_mode));
    } catch (const Error& log) {
        if (!program.explain)
            throw;
        throw Error(program.explain(log.what()));
    }
}

} // namespace

Binary compile_or_find(const Program& program, const Toolchain& toolchain, const KernelCache& disk)
{
    const std::string source = program.source();
    Hasher hasher;
    hasher.add(toolchain.identity()).add(source);
    for (const std::string& flag : toolchain.flags(program.float_mode))
        hasher.add(flag);
    const Hash key = hasher.finish();

    if (auto bytes = disk.find(key))
        return {std::move(*bytes), true};
    Binary binary{compile(program, source, toolchain)};
    disk.store(key, binary.bytes);
    return binary;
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
    const std::lock_guard lock(mutex_);
    const auto found = entries_.find(program.key);
    return found != entries_.end() &&
           found->second.module.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::shared_ptr<Module> ModuleCache::build(const Program& program)
{
    const Binary binary = compile_or_find(program, toolchain_, disk_);
    compiled_ += !binary.was_cached;
    return toolchain_.open(binary.bytes);
}

void ModuleCache::forget_oldest()
{
    entries_.erase(std::ranges::min_element(entries_, {}, [](const auto& entry) { return entry.second.used; }));
}

} // namespace pragmatte
