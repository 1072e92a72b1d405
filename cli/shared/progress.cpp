#include "cli/shared/progress.h"

#include "cli/shared/report.h"
#include "host/core/base/frame_range.h"

#include <fmt/core.h>

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace pragmatte {
namespace {

/// A reader that has gone away must not cost the frames that remain.
void print_now(const std::string& text)
{
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
}

std::string clock_time(double seconds)
{
    const long whole = std::lround(seconds);
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string bar_of(const FrameReport& report, double rate)
{
    std::string text = fmt::format(" frame {}  {} of {}", report.frame, report.done, report.total);
    if (rate > 0)
        text += fmt::format("  {}  {} left",
                            rate >= 1 ? fmt::format("{:.1f} frames/s", rate) : fmt::format("{:.1f} s/frame", 1 / rate),
                            clock_time((report.total - report.done) / rate));
    winsize size{};
    const int columns = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
    const int width = std::clamp(columns - static_cast<int>(text.size()) - 3, 0, 30);
    const int filled = width * report.done / report.total;
    return fmt::format("[{}{}]{}", std::string(filled, '='), std::string(width - filled, ' '), text)
        .substr(0, columns - 1);
}

std::string count_of_frames(int count)
{
    return fmt::format("{} frame{}", count, count == 1 ? "" : "s");
}

} // namespace

Progress::Progress(std::string graph_file)
    : prefix_(graph_file.empty() ? "" : std::move(graph_file) + ": "), on_terminal_(isatty(STDOUT_FILENO) != 0)
{
}

Progress::~Progress()
{
    clear_bar();
}

void Progress::show(const FrameReport& report)
{
    clear_bar();
    for (const std::string& warning : report.warnings)
        print_warning(prefix_ + warning);
    for (const std::string& error : report.errors)
        print_error(report.total > 1 ? fmt::format("{}frame {}: {}", prefix_, report.frame, error) : prefix_ + error);
    rendered_ += report.was_skipped ? 0 : 1;
    if (!report.written.empty())
        last_written_ = report.written;
    if (on_terminal_) {
        print_now(bar_of(report, rendered_ / seconds()));
        bar_is_shown_ = true;
        return;
    }
    std::string lines;
    for (const std::string& path : report.skipped)
        lines += fmt::format("Skipping {}, which exists\n", path);
    for (const WrittenFile& file : report.written)
        lines += fmt::format("Writing {} took {:.2f} seconds\n", file.path, file.seconds);
    if (report.errors.empty())
        lines += fmt::format("Frame {} ({} of {})\n", report.frame, report.done, report.total);
    print_now(lines);
}

void Progress::summarize(const BatchResult& result)
{
    clear_bar();
    if (!on_terminal_)
        return;
    std::string text = fmt::format("Rendered {} in {:.1f} s", count_of_frames(result.rendered), seconds());
    if (result.skipped > 0)
        text += fmt::format(", skipped {}", result.skipped);
    if (!result.failed.empty())
        text += fmt::format("; failed: {}", describe_frames(result.failed));
    for (const WrittenFile& file : last_written_)
        text += "\n  " + file.path;
    print_now(text + "\n");
}

double Progress::seconds() const
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void Progress::clear_bar()
{
    if (bar_is_shown_)
        print_now("\r\033[K");
    bar_is_shown_ = false;
}

} // namespace pragmatte
