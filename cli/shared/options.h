// A command's arguments, declared as plain data. Only options.cpp sees the library that parses them.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace pragmatte {

/// A command line that makes no sense: exit status 2.
using UsageError = std::invalid_argument;

enum class Presence { Optional, Required };

struct Option {
    /// Such as `-F,--frames`. A name without dashes, such as `GRAPH`, is positional.
    std::string names;
    /// What the help calls the value; empty for a flag.
    std::string value_name;
    std::string help;
    /// Called for each value, in order. May throw UsageError.
    std::function<void(const std::string& value)> take;
    bool repeats = false;
    Presence presence = Presence::Optional;
};

/// The variables must outlive the parsing. A variable keeps its value unless the option is given.
class Options {
public:
    void add(Option option) { options_.push_back(std::move(option)); }

    void flag(const std::string& names, bool& value, const std::string& help);
    void option(const std::string& names, const std::string& value_name, std::string& value, const std::string& help,
                Presence presence = Presence::Optional);
    /// A whole number of at least `least`.
    void option(const std::string& names, const std::string& value_name, int& value, const std::string& help,
                int least = 0);
    /// May be given many times, with one value each.
    void option(const std::string& names, const std::string& value_name, std::vector<std::string>& values,
                const std::string& help);
    void positional(const std::string& name, std::string& value, const std::string& help,
                    Presence presence = Presence::Required);
    void positional(const std::string& name, std::vector<std::string>& values, const std::string& help,
                    Presence presence = Presence::Optional);
    /// All that follows `--`, untouched.
    void rest(std::vector<std::string>& values, const std::string& help);
    /// Nothing is parsed: the arguments are for another program.
    void pass_through() { passes_through_ = true; }

    /// Sets the variables from the arguments that follow `command`. Returns false if it printed the help instead.
    /// Throws UsageError.
    bool parse(const std::string& command, const std::string& summary, std::span<const std::string> arguments) const;

private:
    std::vector<Option> options_;
    std::vector<std::string>* rest_ = nullptr;
    std::string rest_help_;
    bool passes_through_ = false;
};

} // namespace pragmatte
