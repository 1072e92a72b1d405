#include "tests/support/program.h"

#include "tests/support/files.h"

namespace pragmatte {

void PrintTo(const ProcessResult& result, std::ostream* stream)
{
    *stream << "status " << result.status << "\noutput:\n" << result.output << "errors:\n" << result.errors;
}

namespace test {

ProcessResult run_pragmatte(const std::vector<std::string>& arguments, const Surroundings& surroundings)
{
    std::vector<std::string> command{"env"};
    if (!surroundings.folder.empty())
        command.push_back("--chdir=" + surroundings.folder);
    command.insert(command.end(), surroundings.environment.begin(), surroundings.environment.end());
    command.push_back(program_path("pragmatte"));
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_process(command);
}

testing::AssertionResult succeeded(const ProcessResult& result)
{
    if (result.status == 0 && (result.output + result.errors).find("Error:") == std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(result);
}

testing::AssertionResult failed(const ProcessResult& result, int status, std::string_view cause)
{
    const std::size_t line = result.errors.find("Error: ");
    if (result.status == status && line != std::string::npos && result.errors.find(cause, line) != std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "expected status " << status << " and \"" << cause << "\", but got "
                                       << testing::PrintToString(result);
}

} // namespace test
} // namespace pragmatte
