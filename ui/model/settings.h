// What the editor remembers between sessions: splitters, recent files, the viewer's choices.
#pragma once

#include "host/core/base/value.h"

#include <string>
#include <string_view>

namespace pragmatte {

/// Keys are dotted, such as `viewer.display`. A missing or damaged file, or a value of another type, gives defaults.
class Settings {
public:
    /// With no file, nothing is kept.
    explicit Settings(std::string file = {});

    double number(std::string_view key, double otherwise) const;
    bool flag(std::string_view key, bool otherwise) const;
    std::string text(std::string_view key, const std::string& otherwise = {}) const;
    const Value* find(std::string_view key) const { return values_.find(key); }
    void set(std::string_view key, Value value);

    /// Writes the keys that were set over what the file now holds, so that two editors keep each other's. A folder that
    /// cannot be written only costs the memory of them.
    void save();

private:
    std::string file_;
    Value values_;
    Value unsaved_;
};

} // namespace pragmatte
