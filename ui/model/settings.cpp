#include "ui/model/settings.h"

#include "host/core/base/error.h"
#include "host/core/base/files.h"

#include <utility>

namespace pragmatte {
namespace {

Value read_settings(const std::string& file)
{
    try {
        return file.empty() ? Value() : parse_json(read_file(file), file);
    } catch (const Error&) {
        return {};
    }
}

} // namespace

Settings::Settings(std::string file) : file_(std::move(file)), values_(read_settings(file_)) {}

double Settings::number(std::string_view key, double otherwise) const
{
    const Value* value = find(key);
    return value && value->number() ? *value->number() : otherwise;
}

bool Settings::flag(std::string_view key, bool otherwise) const
{
    const Value* value = find(key);
    return value && value->flag() ? *value->flag() : otherwise;
}

std::string Settings::text(std::string_view key, const std::string& otherwise) const
{
    const Value* value = find(key);
    return value && value->text() ? *value->text() : otherwise;
}

void Settings::set(std::string_view key, Value value)
{
    if (const Value* old = find(key); old && *old == value)
        return;
    unsaved_.set(key, value);
    values_.set(key, std::move(value));
}

void Settings::save()
{
    const Value changes = std::exchange(unsaved_, {});
    if (file_.empty() || !changes.object())
        return;
    Value merged = read_settings(file_);
    for (const auto& [key, value] : *changes.object())
        merged.set(key, value);
    try {
        write_file(file_, to_json(merged) + "\n");
    } catch (const Error&) {
        // Settings are a convenience: the editor works without them.
    }
}

} // namespace pragmatte
