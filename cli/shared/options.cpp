#include "cli/shared/options.h"

#include "host/graph/literals.h"
#include "pragma_parser/suggest.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

void declare(CLI::App& app, const Option& option)
{
    const bool is_positional = !option.names.starts_with('-');
    if (!is_positional && option.value_name.empty()) {
        app.add_flag_callback(
            option.names, [&option] { option.take({}); }, option.help);
        return;
    }
    const auto take_all = [&option](const CLI::results_t& values) {
        for (const std::string& value : values)
            option.take(value);
        return true;
    };
    CLI::Option* declared = app.add_option(option.names, take_all, option.help)->type_name(option.value_name);
    declared->required(option.presence == Presence::Required);
    if (option.repeats && is_positional)
        declared->expected(1, -1)->allow_extra_args();
    if (option.repeats)
        declared->take_all();
    else
        declared->take_last();
}

[[noreturn]] void refuse(const CLI::App& app, const std::string& argument)
{
    if (!argument.starts_with('-'))
        throw UsageError(fmt::format("unexpected argument \"{}\"", argument));
    std::vector<std::string> names;
    for (const CLI::Option* option : app.get_options()) {
        for (const std::string& name : option->get_lnames())
            names.push_back("--" + name);
    }
    const std::string name = argument.substr(0, argument.find('='));
    throw UsageError(fmt::format("no option \"{}\"{}", name, did_you_mean(name, names)));
}

} // namespace

void Options::flag(const std::string& names, bool& value, const std::string& help)
{
    add({names, {}, help, [&value](const std::string&) { value = true; }});
}

void Options::option(const std::string& names, const std::string& value_name, std::string& value,
                     const std::string& help, Presence presence)
{
    add({names, value_name, help, [&value](const std::string& text) { value = text; }, false, presence});
}

void Options::option(const std::string& names, const std::string& value_name, int& value, const std::string& help,
                     int least)
{
    add({names, value_name, help, [&value, names, least](const std::string& text) {
             const auto number = as_integer(text);
             if (!number || *number < least)
                 throw UsageError(
                     fmt::format("{} takes a whole number of at least {}, not \"{}\"", names, least, text));
             value = *number;
         }});
}

void Options::option(const std::string& names, const std::string& value_name, std::vector<std::string>& values,
                     const std::string& help)
{
    add({names, value_name, help, [&values](const std::string& text) { values.push_back(text); }, true});
}

void Options::positional(const std::string& name, std::string& value, const std::string& help, Presence presence)
{
    option(name, {}, value, help, presence);
}

void Options::positional(const std::string& name, std::vector<std::string>& values, const std::string& help,
                         Presence presence)
{
    option(name, {}, values, help);
    options_.back().presence = presence;
}

void Options::rest(std::vector<std::string>& values, const std::string& help)
{
    rest_ = &values;
    rest_help_ = help;
}

bool Options::parse(const std::string& command, const std::string& summary,
                    std::span<const std::string> arguments) const
{
    if (passes_through_)
        return true;
    CLI::App app(summary, command);
    app.allow_extras();
    for (const Option& option : options_)
        declare(app, option);
    if (rest_) {
        app.footer("After --: " + rest_help_);
        const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
        rest_->assign(dashes + (dashes != arguments.end()), arguments.end());
        arguments = arguments.first(dashes - arguments.begin());
    }
    try {
        app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
    } catch (const CLI::CallForHelp&) {
        fmt::print("{}", app.help());
        return false;
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    for (const std::string& argument : app.remaining()) {
        if (argument != "--")
            refuse(app, argument);
    }
    return true;
}

} // namespace pragmatte
