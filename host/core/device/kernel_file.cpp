#include "host/core/device/kernel_file.h"

#include "host/core/base/files.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <sstream>

namespace pragmatte {
namespace {

namespace fs = std::filesystem;

/// Pastes files together. It does not evaluate `#if`, so a file with `#pragma once` or a guard belongs outside of any.
class IncludeExpander {
public:
    void append(const std::string& resource)
    {
        if (pasted_once_.contains(resource))
            return;
        std::istringstream lines(read_file(resource_path(resource)));
        mark(resource, 1);
        int number = 1;
        for (std::string line; std::getline(lines, line); ++number) {
            if (line.starts_with(include)) {
                append(locate(line.substr(include.size(), line.find('"', include.size()) - include.size()), resource));
                mark(resource, number + 1);
                continue;
            }
            const bool is_once = line == "#pragma once";
            if (is_once || (line.starts_with("#ifndef PRAGMATTE_") && line.ends_with("_CUH")))
                pasted_once_.insert(resource);
            if (!is_once)
                text_ += line;
            text_ += '\n';
        }
    }

    const std::string& text() const { return text_; }

private:
    static constexpr std::string_view include = "#include \"";

    static std::string locate(const std::string& name, const std::string& from)
    {
        const std::string beside = (fs::path(from).parent_path() / name).lexically_normal().string();
        return fs::exists(resource_path(beside)) ? beside : name;
    }

    void mark(const std::string& resource, int line) { text_ += fmt::format("#line {} \"{}\"\n", line, resource); }

    std::string text_;
    std::set<std::string> pasted_once_;
};

} // namespace

const KernelFile& kernel_files(const std::vector<std::string>& resources)
{
    static std::mutex mutex;
    static std::map<std::vector<std::string>, KernelFile> known;
    const std::lock_guard lock(mutex);
    if (const auto found = known.find(resources); found != known.end())
        return found->second;
    IncludeExpander expander;
    for (const std::string& resource : resources)
        expander.append(resource);
    return known[resources] = {expander.text(), hash_of(expander.text())};
}

std::string float_mode_macro(FloatMode float_mode)
{
    return fmt::format("#define PRAGMATTE_FLOAT_MODE {}\n", static_cast<int>(float_mode));
}

Program program_from_file(const std::string& resource, FloatMode float_mode)
{
    const KernelFile& file = kernel_files({resource});
    return {Hasher().add(file.hash).add(float_mode).finish(), float_mode,
            [&file, float_mode] { return float_mode_macro(float_mode) + file.text; }};
}

} // namespace pragmatte
