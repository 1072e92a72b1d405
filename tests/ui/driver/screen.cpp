#include "tests/ui/driver/screen.h"

#include "host/core/base/files.h"
#include "host/core/base/process.h"

#include <chrono>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <thread>

// Last, since its macros take names such as None and Status.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace pragmatte::test {
namespace {

std::unique_ptr<Display, int (*)(Display*)> connect_to(const std::string& name)
{
    Display* display = XOpenDisplay(name.c_str());
    if (!display)
        throw std::runtime_error("cannot open the display " + name);
    return {display, XCloseDisplay};
}

/// Xvfb prints the number of its display, among its warnings, once it is ready.
std::string display_in(const std::string& log)
{
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line) && !lines.eof();)
        if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos)
            return ":" + line;
    return {};
}

} // namespace

void wait_until(const std::function<bool()>& holds, const std::function<std::string()>& describe)
{
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 120s;
    while (!holds()) {
        if (std::chrono::steady_clock::now() > deadline)
            throw std::runtime_error("gave up waiting for " + describe());
        std::this_thread::sleep_for(15ms);
    }
}

TestScreen& TestScreen::shared()
{
    static TestScreen screen;
    return screen;
}

bool TestScreen::is_available()
{
    return (environment("PRAGMATTE_TEST_DISPLAY") || find_program("Xvfb")) && find_program("xdotool");
}

TestScreen::TestScreen() : name_(environment("PRAGMATTE_TEST_DISPLAY").value_or(""))
{
    if (!name_.empty())
        return;
    // Keys must not repeat, however long a loaded machine takes to release them.
    const std::string log = folder_ / "xvfb.log";
    server_.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset",
                                             "-nolisten", "tcp", "-r"},
                    log);
    wait_until([&] { return !(name_ = display_in(read_file(log))).empty() || server_->status(); },
               [&] { return "Xvfb: " + read_file(log); });
    if (name_.empty())
        throw std::runtime_error("Xvfb failed: " + read_file(log));
}

std::array<int, 3> TestScreen::pixel(ScreenPoint point) const
{
    const auto display = connect_to(name_);
    XImage* image =
        XGetImage(display.get(), DefaultRootWindow(display.get()), point.x, point.y, 1, 1, AllPlanes, ZPixmap);
    const auto bits = static_cast<int>(XGetPixel(image, 0, 0) & 0xffffff);
    XDestroyImage(image);
    return {bits >> 16, (bits >> 8) & 255, bits & 255};
}

} // namespace pragmatte::test
