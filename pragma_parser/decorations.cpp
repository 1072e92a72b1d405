// The pragmas that describe an operator and decorate its inputs and parameters.
#include "pragma_parser/header.h"
#include "pragma_parser/inputs.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace pragmatte {
namespace {

/// Null, after a warning, if there is none.
ParameterDefinition* decorated(Header& header, const Word& name)
{
    for (ParameterDefinition& parameter : header.definition.parameters)
        if (parameter.name == name.text)
            return &parameter;
    if (header.sources.takes_warnings())
        header.sources.warn(name.place, fmt::format("no parameter \"{}\"{}", name.text,
                                                    did_you_mean(name.text, header.parameter_names())));
    return nullptr;
}

void append_line(std::string& text, const std::string& line)
{
    text += (text.empty() ? "" : "\n") + line;
}

template <std::string OpDefinition::*field>
void read_text(Header& header, const Pragma& pragma)
{
    header.definition.*field = join_words(pragma.words("TEXT", 1));
}

template <std::string OpDefinition::*field>
void read_line(Header& header, const Pragma& pragma)
{
    append_line(header.definition.*field, join_words(pragma.words("TEXT", 0)));
}

void read_version(Header& header, const Pragma& pragma)
{
    header.definition.version = header.whole_number(pragma.words("N", 1, 1)[0], 0, std::numeric_limits<int>::max());
}

template <class T>
T meaning_of(const Header& header, const Word& word, const Spellings<T>& spellings)
{
    std::vector<std::string> options;
    for (const auto& spelling : spellings)
        options.emplace_back(spelling.first);
    return spellings[header.option(word, options)].second;
}

void read_precision(Header& header, const Pragma& pragma)
{
    header.definition.precision = meaning_of(header, pragma.words("high|medium|low", 1, 1)[0], precision_words);
}

void read_float_mode(Header& header, const Pragma& pragma)
{
    header.definition.float_mode =
        meaning_of(header, pragma.words("strict|deterministic|fast", 1, 1)[0], float_mode_words);
}

void read_max_inputs(Header& header, const Pragma& pragma)
{
    OpDefinition& definition = header.definition;
    const Word word = pragma.words("N", 1, 1)[0];
    const int count = header.whole_number(word, 0, input_limit);
    const int declared = static_cast<int>(definition.inputs.size());
    if (header.dialect == Dialect::Operator ? count != declared
                                            : header.dialect == Dialect::Declaration && count < declared)
        header.sources.fail(word.place, fmt::format("opmaxinputs is {}, but the signature has {} input{}", count,
                                                    declared, declared == 1 ? "" : "s"));
    definition.max_inputs = count;
}

void read_min_inputs(Header& header, const Pragma& pragma)
{
    OpDefinition& definition = header.definition;
    const Word word = pragma.words("N", 1, 1)[0];
    definition.min_inputs = header.whole_number(word, 0, input_limit);
    if (header.dialect == Dialect::Vex)
        definition.max_inputs = std::max(definition.max_inputs, definition.min_inputs);
    if (definition.min_inputs > definition.max_inputs)
        header.sources.fail(word.place, fmt::format("opmininputs is {}, but the operator takes at most {}",
                                                    definition.min_inputs, definition.max_inputs));
}

void read_input_label(Header& header, const Pragma& pragma)
{
    const std::vector<Word> words = pragma.words("N TEXT", 2);
    const int number = header.whole_number(words[0], 0, input_limit);
    if (number >= 1 && number <= header.definition.max_inputs)
        header.definition.inputs[number - 1].label = join_words(words, 1);
    else
        header.sources.warn(words[0].place, fmt::format("no input {}: the operator has {}, counted from 1", number,
                                                        header.definition.max_inputs));
}

void read_label(Header& header, const Pragma& pragma)
{
    const std::vector<Word> words = pragma.words("PARAMETER TEXT", 2);
    if (ParameterDefinition* parameter = decorated(header, words[0]))
        parameter->label = join_words(words, 1);
}

void read_parameter_help(Header& header, const Pragma& pragma)
{
    const std::vector<Word> words = pragma.words("PARAMETER TEXT", 2);
    if (ParameterDefinition* parameter = decorated(header, words[0]))
        append_line(parameter->help, join_words(words, 1));
}

/// The number, and whether it clamps.
std::pair<double, bool> range_end(const Header& header, const Word& word)
{
    std::string text = word.text;
    const bool clamps = text.ends_with('!') || text.starts_with('!');
    std::erase(text, '!');
    const ExpressionValue value = evaluate_constant(header.sources, header.outline.constants, {text, word.place});
    if (value.size != 1 || !std::isfinite(value[0]))
        header.sources.fail(word.place, "expected a number");
    return {value[0], clamps};
}

void read_range(Header& header, const Pragma& pragma)
{
    const std::vector<Word> words = pragma.words("PARAMETER LOW HIGH", 3, 3);
    const auto [low, clamps_low] = range_end(header, words[1]);
    const auto [high, clamps_high] = range_end(header, words[2]);
    if (low > high)
        header.sources.fail(words[1].place, fmt::format("the range runs backwards, from {} to {}", low, high));
    if (ParameterDefinition* parameter = decorated(header, words[0]))
        parameter->range = Range{low, high, clamps_low, clamps_high};
}

void read_hint(Header& header, const Pragma& pragma)
{
    // Houdini puts a filter after `file` and `image`, so further words are not hints.
    const std::vector<Word> words = pragma.words("PARAMETER KIND", 2);
    ParameterDefinition* parameter = decorated(header, words[0]);
    std::vector<Hint> hints{Hint::Lines};
    for (int hint = 0; hint <= static_cast<int>(Hint::Pixels); ++hint)
        hints.push_back(static_cast<Hint>(hint));
    std::vector<std::string> names(hints.size());
    std::ranges::transform(hints, names.begin(), [](Hint hint) { return name_of(hint); });
    const auto found = std::find(names.begin(), names.end(), words[1].text);
    if (found == names.end()) {
        header.sources.warn(words[1].place,
                            fmt::format("no hint \"{}\"{}", words[1].text, did_you_mean(words[1].text, names)));
        return;
    }
    const Hint hint = hints[found - names.begin()];
    if (parameter && hint == Hint::Lines && parameter->type != ValueType::String)
        header.sources.warn(words[1].place, R"(only a text has "lines")");
    else if (parameter && !parameter->has(hint))
        parameter->hints.push_back(hint);
}

void read_choice(Header& header, const Pragma& pragma)
{
    constexpr std::size_t most_choices = 1000;
    constexpr std::string_view usage = "PARAMETER TOKEN LABEL ...";
    const std::vector<Word> words = pragma.words(usage, 3);
    if (words.size() % 2 == 0)
        pragma.fail_usage(words.back().place, usage);
    ParameterDefinition* parameter = decorated(header, words[0]);
    if (!parameter)
        return;
    if (parameter->type != ValueType::Int && parameter->type != ValueType::String && header.dialect != Dialect::Vex) {
        header.sources.warn(words[0].place, fmt::format("a menu is an int, and \"{}\" is a {}", parameter->name,
                                                        name_of(parameter->type)));
        return;
    }
    std::vector<Choice>& choices = parameter->choices;
    for (std::size_t i = 1; i < words.size(); i += 2) {
        const std::string& token = words[i].text;
        if (choices.size() == most_choices)
            header.sources.fail(words[i].place, fmt::format("a menu has at most {} entries", most_choices));
        if (std::any_of(choices.begin(), choices.end(), [&](const Choice& choice) { return choice.token == token; }))
            header.sources.warn(words[i].place, fmt::format("the menu already has an entry \"{}\"", token));
        long number = 0;
        const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), number);
        if (parameter->type == ValueType::Int && error == std::errc() && end == token.data() + token.size() &&
            number != std::ssize(choices))
            header.sources.warn(words[i].place, fmt::format("\"{}\" gets this entry's position, {}, not its token {}",
                                                            parameter->name, choices.size(), token));
        choices.push_back({token, words[i + 1].text});
    }
}

void read_group(Header& header, const Pragma& pragma)
{
    const std::vector<Word> words = pragma.words("NAME PARAMETER...", 1);
    for (std::size_t i = 1; i < words.size(); ++i)
        if (ParameterDefinition* parameter = decorated(header, words[i]))
            parameter->group = words[0].text;
}

/// Of several conditions for one parameter, any will do.
void add_condition(Header& header, const Pragma& pragma, std::optional<Expression>& field,
                   const std::optional<std::string>& text)
{
    if (!text)
        return;
    try {
        field = Expression::parse(field ? field->text() + " || " + *text : *text);
    } catch (const ParseError& error) {
        header.sources.fail(pragma.place(), error.diagnostic().message);
    }
}

template <std::optional<Expression> ParameterDefinition::*field>
void read_when(Header& header, const Pragma& pragma)
{
    const Word name = pragma.words("PARAMETER { CONDITION }", 2)[0];
    if (ParameterDefinition* parameter = decorated(header, name))
        add_condition(header, pragma, parameter->*field, read_condition(header, pragma.after(name)));
}

void read_disable(Header& header, const Pragma& pragma)
{
    constexpr std::string_view usage = "PARAMETER OTHER VALUE";
    const std::vector<Word> words = pragma.words(usage, 3);
    if (words.size() % 2 == 0)
        pragma.fail_usage(words.back().place, usage);
    if (ParameterDefinition* parameter = decorated(header, words[0]))
        add_condition(header, pragma, parameter->disable_when,
                      read_old_condition(header, {words.begin() + 1, words.end()}));
}

void keep(Header& header, const Pragma& pragma)
{
    KeptPragma kept{pragma.name()};
    for (Word& word : pragma.words("NAME ...", 1))
        kept.words.push_back(std::move(word.text));
    header.definition.kept.push_back(std::move(kept));
}

void read_repeat(Header& header, const Pragma& pragma)
{
    const Word word = pragma.words("INPUT", 1, 1)[0];
    const std::vector<InputDefinition>& inputs = header.definition.inputs;
    if (inputs.empty() || inputs.back().name != word.text)
        header.sources.fail(word.place, "only the last input can repeat");
    if (header.dialect == Dialect::Operator && inputs.size() < 2)
        header.sources.fail(word.place, "an input can only repeat after another, which takes the result so far");
    keep(header, pragma);
}

bool is_rising(const std::string& low, const std::string& high)
{
    const auto number = [](const std::string& text) {
        double value = NAN;
        const char* end = text.data() + text.size();
        return std::from_chars(text.data(), end, value).ptr == end && std::isfinite(value) ? value : NAN;
    };
    return number(low) < number(high);
}

/// What is wrong with a `parmtag` that the editor reads; empty if nothing is. Other tags are Houdini's.
std::string tag_fault(const ParameterDefinition& parameter, const std::vector<Word>& words)
{
    const std::string& key = words[1].text;
    const int count = component_count(parameter.type);
    if (key == "components" && std::ssize(words) - 2 != count)
        return fmt::format("\"{}\" has {} components to name", parameter.name, count);
    if (key == "widget" && (words.size() != 3 || words[2].text != "range" || count != 4))
        return R"(the only widget is "range", for a float4)";
    if (key == "empty" && (words.size() != 3 || parameter.type != ValueType::String))
        return R"("empty" is for a text, and takes the words to show, in quotes)";
    if (key == "slider" && (words.size() != 4 || !is_rising(words[2].text, words[3].text)))
        return R"("slider" takes two numbers, the lower one first)";
    if (key != "start" && key != "unset")
        return {};
    if (words.size() < 3 || words.size() > (key == "start" ? 3 : 4))
        return fmt::format("\"{}\" takes one expression, in quotes", key);
    try {
        const ExpressionValue value = Expression::parse(words[2].text).evaluate([](const Reference& reference) {
            const std::string_view name = reference.name;
            const bool is_known = name == "width" || name == "height" || name == "aspect" || name == "frame";
            return is_known ? std::optional(ExpressionValue{{1}}) : std::nullopt;
        });
        if (count == 0 || (value.size != 1 && value.size != count))
            return fmt::format("the expression does not suit a {}", name_of(parameter.type));
        return {};
    } catch (const ParseError& error) {
        return error.diagnostic().message;
    }
}

void keep_for_parameter(Header& header, const Pragma& pragma)
{
    const std::vector<Word> words = pragma.words("PARAMETER ...", 1);
    ParameterDefinition* parameter = decorated(header, words[0]);
    if (parameter && pragma.name() == "export" && words.back().text != "none")
        parameter->exported = true;
    if (parameter && pragma.name() == "parmtag" && words.size() > 1)
        if (const std::string fault = tag_fault(*parameter, words); !fault.empty())
            header.sources.warn(words[1].place, fault);
    keep(header, pragma);
}

/// A pragma is read after all those of an earlier round.
enum class Round { MostInputs, LeastInputs, Decorations, Conditions };

struct PragmaReader {
    std::string_view name;
    void (*read)(Header&, const Pragma&) = nullptr;
    Round round = Round::Decorations;
};

constexpr PragmaReader readers[] = {
    {"opmaxinputs", read_max_inputs, Round::MostInputs},
    {"opmininputs", read_min_inputs, Round::LeastInputs},
    {"oplabel", read_text<&OpDefinition::label>},
    {"name", read_text<&OpDefinition::label>},
    {"opicon", read_text<&OpDefinition::icon>},
    {"help", read_line<&OpDefinition::help>},
    {"info", read_line<&OpDefinition::info>},
    {"opversion", read_version},
    {"precision", read_precision},
    {"floatmode", read_float_mode},
    {"inputlabel", read_input_label},
    {"repeat", read_repeat},
    {"label", read_label},
    {"parmhelp", read_parameter_help},
    {"range", read_range},
    {"hint", read_hint},
    {"choice", read_choice},
    {"group", read_group},
    {"parmtag", keep_for_parameter},
    {"choicereplace", keep_for_parameter},
    {"choicetoggle", keep_for_parameter},
    {"export", keep_for_parameter},
    {"ramp_flt", keep},
    {"ramp_rgb", keep},
    {"rename", keep},
    {"disablewhen", read_when<&ParameterDefinition::disable_when>, Round::Conditions},
    {"hidewhen", read_when<&ParameterDefinition::hide_when>, Round::Conditions},
    {"disable", read_disable, Round::Conditions},
};

constexpr std::string_view read_elsewhere[] = {"opname",       "channels",   "layer",  "derive",    "format",    "edge",
                                               "reach",        "bounds",     "stage",  "stagesize", "blocksize", "grid",
                                               "sharedmemory", "stagescale", "output", "tile"};

constexpr std::string_view for_houdini[] = {"callback", "choicescript", "optable", "opscript", "rendermask"};

void warn_if_unread(Header& header, const Pragma& pragma, const std::vector<std::string>& known)
{
    const std::string& name = pragma.name();
    if (!header.sources.takes_warnings() || std::find(known.begin(), known.end(), name) != known.end())
        return;
    if (name.starts_with("bind") ||
        std::find(std::begin(for_houdini), std::end(for_houdini), name) != std::end(for_houdini))
        header.sources.warn(pragma.place(), fmt::format("#pragma {} is for Houdini alone, and is ignored", name));
    else
        header.sources.warn(pragma.place(), fmt::format("unknown pragma \"{}\"{}", name, did_you_mean(name, known)));
}

void read_round(Header& header, Round round)
{
    for (const Pragma& pragma : header.unit.pragmas) {
        for (const PragmaReader& reader : readers) {
            if (reader.round != round || reader.name != pragma.name())
                continue;
            try {
                reader.read(header, pragma);
            } catch (const ParseError& error) {
                // Houdini forgives a malformed pragma, so real VEX files have them.
                if (header.dialect != Dialect::Vex)
                    throw;
                header.sources.warn(error.diagnostic().location, error.diagnostic().message);
            }
        }
    }
}

/// A default that is no position is taken for a token.
void settle_menu_default(Header& header, ParameterDefinition& parameter)
{
    if (parameter.type != ValueType::Int || parameter.choices.empty())
        return;
    double& position = parameter.default_numbers[0];
    if (position >= 0 && position < static_cast<double>(parameter.choices.size()))
        return;
    const std::string token = fmt::format("{}", static_cast<int>(position));
    const auto found = std::find_if(parameter.choices.begin(), parameter.choices.end(),
                                    [&](const Choice& choice) { return choice.token == token; });
    header.sources.warn(parameter.location,
                        fmt::format("the default, {}, is not a position in the menu, which runs from 0 to {}", token,
                                    parameter.choices.size() - 1));
    if (header.dialect != Dialect::Vex)
        position = found == parameter.choices.end() ? 0 : static_cast<double>(found - parameter.choices.begin());
}

} // namespace

void read_decorations(Header& header)
{
    OpDefinition& definition = header.definition;
    definition.label = definition.name;
    definition.max_inputs = static_cast<int>(definition.inputs.size());
    read_round(header, Round::MostInputs);
    read_round(header, Round::LeastInputs);
    while (std::ssize(definition.inputs) < definition.max_inputs) {
        const std::string number = std::to_string(definition.inputs.size() + 1);
        definition.inputs.push_back({"input" + number, "input" + number});
    }
    read_round(header, Round::Decorations);
    read_round(header, Round::Conditions);
    for (ParameterDefinition& parameter : definition.parameters)
        settle_menu_default(header, parameter);

    std::vector<std::string> known(std::begin(read_elsewhere), std::end(read_elsewhere));
    for (const PragmaReader& reader : readers)
        known.emplace_back(reader.name);
    for (const Pragma& pragma : header.unit.pragmas)
        warn_if_unread(header, pragma, known);
}

} // namespace pragmatte
