// Running the real `pragmatte` in tests.
#pragma once

#include "host/core/base/process.h"

#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

namespace pragmatte {

void PrintTo(const ProcessResult& result, std::ostream* stream);

namespace test {

struct Surroundings {
    /// Where it starts; by default where the test does.
    std::string folder;
    /// `NAME=VALUE`, on top of the test's own.
    std::vector<std::string> environment;
};

ProcessResult run_pragmatte(const std::vector<std::string>& arguments, const Surroundings& surroundings = {});

/// Status 0, and no `Error:` line.
testing::AssertionResult succeeded(const ProcessResult& result);
/// That status, and an `Error:` line on standard error that `cause` comes after.
testing::AssertionResult failed(const ProcessResult& result, int status, std::string_view cause);

#define REQUIRE_PROGRAM(name)                                                                                          \
    if (!::pragmatte::find_program(name))                                                                              \
    GTEST_SKIP() << "no program " << (name)

} // namespace test
} // namespace pragmatte
