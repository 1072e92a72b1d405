#include "cli/shared/report.h"

#include "cli/shared/options.h"
#include "host/core/base/cancellation.h"
#include "host/core/base/error.h"

#include <cerrno>
#include <cstdio>
#include <new>
#include <system_error>

namespace pragmatte {
namespace {

void print_line(const char* prefix, std::string_view message)
{
    std::fflush(stdout);
    const std::string line = prefix + std::string(message) + (message.ends_with('\n') ? "" : "\n");
    std::fwrite(line.data(), 1, line.size(), stderr);
}

std::string in_file(const std::string& file, const std::string& message)
{
    return file.empty() ? message : file + ": " + message;
}

} // namespace

void print_error(std::string_view message)
{
    print_line("Error: ", message);
}

void print_warning(std::string_view message)
{
    print_line("Warning: ", message);
}

void print_diagnostics(const std::vector<Diagnostic>& diagnostics)
{
    for (const Diagnostic& diagnostic : diagnostics)
        print_line("", to_string(diagnostic));
}

void throw_errors(const std::string& graph_file, const std::vector<Problem>& problems)
{
    std::string last;
    for (const Problem& problem : problems) {
        if (problem.severity == Severity::Warning) {
            print_warning(in_file(graph_file, to_string(problem)));
            continue;
        }
        if (!last.empty())
            print_error(last);
        last = in_file(graph_file, to_string(problem));
    }
    if (!last.empty())
        throw Error(last);
}

ExitStatus report_failures(const std::function<ExitStatus()>& work, const std::string& graph_file)
{
    try {
        const ExitStatus status = work();
        if (std::fflush(stdout) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
        return status;
    } catch (const UsageError& error) {
        print_error(error.what());
        return ExitStatus::BadUsage;
    } catch (const DeviceError& error) {
        print_error(error.what());
        return ExitStatus::DeviceFailure;
    } catch (const std::bad_alloc&) {
        print_error("out of memory");
        return ExitStatus::DeviceFailure;
    } catch (const Cancelled&) {
        print_error("interrupted");
        return ExitStatus::Interrupted;
    } catch (const NodeError& error) {
        print_error(in_file(graph_file, error.what()));
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return ExitStatus::Failure;
}

} // namespace pragmatte
