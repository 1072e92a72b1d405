#include "host/nodes/color/lut_files.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/nodes/color/lut_text.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace pragmatte {
namespace {

class LutReader : public ocio::ConfigIOProxy {
public:
    /// `archive` is null unless the config is an .ocioz file.
    explicit LutReader(ocio::ConfigIOProxyRcPtr archive) : archive_(std::move(archive)) {}

    std::string getConfigData() const override { return {}; }

    /// The library asks this of every place where a file might be. Without an answer it looks on the disk.
    std::string getFastLutFileHash(const char* path) const override
    {
        if (!is_in_archive(path))
            files.emplace(path, file_stamp(path));
        return is_in_archive(path) ? archive_->getFastLutFileHash(path) : std::string();
    }

    std::vector<std::uint8_t> getLutData(const char* path) const override
    {
        try {
            const std::string text = plain_lut_text(path, read(path));
            return {text.begin(), text.end()};
        } catch (const Error& error) {
            problem = error.what();
            return {};
        }
    }

    mutable std::map<std::string, Hash> files;
    /// Why a file was refused. The library would swallow an exception, and read the file itself.
    mutable std::string problem;

private:
    bool is_in_archive(const char* path) const { return archive_ && *path != '/'; }

    std::string read(const char* path) const
    {
        if (!is_in_archive(path))
            return read_file(path);
        const std::vector<std::uint8_t> bytes = archive_->getLutData(path);
        return {bytes.begin(), bytes.end()};
    }

    ocio::ConfigIOProxyRcPtr archive_;
};

} // namespace

LoadedProcessor load_processor(const ocio::Config& config, const ocio::ConstTransformRcPtr& transform,
                               const std::map<std::string, std::string>& variables)
{
    // The library's caches are global, and know a file by its path alone.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    ocio::ClearAllCaches();

    const auto reader = std::make_shared<LutReader>(config.getConfigIOProxy());
    const ocio::ConfigRcPtr reading = config.createEditableCopy();
    reading->setConfigIOProxy(reader);
    const ocio::ContextRcPtr context = reading->getCurrentContext()->createEditableCopy();
    for (const auto& [name, value] : variables)
        context->setStringVar(name.c_str(), value.c_str());

    ocio::ConstProcessorRcPtr processor;
    try {
        processor = reading->getProcessor(context, transform, ocio::TRANSFORM_DIR_FORWARD);
    } catch (const ocio::Exception&) {
        if (reader->problem.empty())
            throw;
    }
    if (!reader->problem.empty())
        throw Error(reader->problem);
    return {processor, reader->files};
}

} // namespace pragmatte
