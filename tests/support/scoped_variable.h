// Sets an environment variable for the length of a scope.
#pragma once

#include "host/core/base/files.h"

#include <cstdlib>
#include <optional>
#include <string>

namespace pragmatte::test {

class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value) : name_(name), before_(environment(name))
    {
        setenv(name_, value.c_str(), 1);
    }
    ~ScopedVariable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;

private:
    const char* name_;
    std::optional<std::string> before_;
};

} // namespace pragmatte::test
