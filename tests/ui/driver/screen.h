// An X display for tests: `$PRAGMATTE_TEST_DISPLAY`, or else an Xvfb of their own.
#pragma once

#include "tests/support/files.h"
#include "tests/ui/driver/child_process.h"

#include <array>
#include <functional>
#include <optional>
#include <string>

namespace pragmatte::test {

struct ScreenPoint {
    int x = 0;
    int y = 0;

    ScreenPoint moved(int right, int down) const { return {x + right, y + down}; }
};

/// Polls until it holds. Only a hang runs into the deadline, which throws with `describe`'s text.
void wait_until(const std::function<bool()>& holds, const std::function<std::string()>& describe);

class TestScreen {
public:
    /// One for the whole program, started on first use.
    static TestScreen& shared();
    /// Whether there is a display or an Xvfb, and xdotool.
    static bool is_available();

    /// Such as `:1`.
    const std::string& name() const { return name_; }
    /// Red, green and blue, from 0 to 255.
    std::array<int, 3> pixel(ScreenPoint point) const;

private:
    TestScreen();

    ScratchFolder folder_;
    std::optional<ChildProcess> server_;
    std::string name_;
};

} // namespace pragmatte::test
