// Houdini's conditions, `{ a == 0 b != 1 } { hasinput(1) == 0 }`, as the text of an expression.
#include "pragma_parser/characters.h"
#include "pragma_parser/header.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace pragmatte {
namespace {

bool is_number(std::string_view text)
{
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
}

std::string in_quotes(std::string_view text)
{
    std::string result = "\"";
    for (const char c : text)
        result += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    return result + '"';
}

/// What `value` stands for beside that parameter; `parameter` is null for `hasinput` and `ninputs`.
std::optional<std::string> operand(const ParameterDefinition* parameter, const std::string& value)
{
    if (parameter && parameter->type == ValueType::String)
        return in_quotes(value);
    for (std::size_t i = 0; parameter && i < parameter->choices.size(); ++i)
        if (parameter->type == ValueType::Int &&
            (parameter->choices[i].token == value || (parameter->choices[i].label == value && !is_number(value))))
            return std::to_string(i);
    if (value == "on" || value == "true")
        return "1";
    if (value == "off" || value == "false")
        return "0";
    return is_number(value) ? std::optional(value) : std::nullopt;
}

std::optional<std::string> comparison(Header& header, const Word& subject, std::string_view relation, const Word& value)
{
    const ParameterDefinition* parameter = header.definition.find_parameter(subject.text);
    const bool about_inputs = subject.text.ends_with(')');
    if (!about_inputs && !parameter) {
        if (header.sources.takes_warnings())
            header.sources.warn(subject.place, fmt::format("no parameter \"{}\"{}", subject.text,
                                                           did_you_mean(subject.text, header.parameter_names())));
        return std::nullopt;
    }
    const bool is_text = parameter && parameter->type == ValueType::String;
    const bool comparable =
        about_inputs || (is_text ? relation == "==" || relation == "!=" : component_count(parameter->type) > 0);
    const std::optional<std::string> right = operand(parameter, value.text);
    if (!right || !comparable) {
        header.sources.warn(value.place,
                            fmt::format("\"{}\" cannot be compared with \"{}\"", subject.text, value.text));
        return std::nullopt;
    }
    std::string left = subject.text;
    std::erase_if(left, [](char c) { return c == '(' || c == ')'; });
    std::string text = fmt::format("{} {} {}", left, relation, *right);
    if (about_inputs || component_count(parameter->type) <= 1)
        return text;
    return fmt::format("{}({})", relation == "!=" ? "any" : "all", text);
}

class ConditionReader {
public:
    ConditionReader(Header& header, const Excerpt& condition) : header_(header), rest_(condition.unquoted().trimmed())
    {
    }

    std::optional<std::string> run()
    {
        std::string any;
        bool complete = true;
        do {
            if (!accept("{"))
                fail("\"{\": a condition reads { a == 0 b != 1 } { c > 2 }");
            std::string all;
            while (!accept("}")) {
                const Word left = subject();
                const std::string_view compares = relation();
                const std::optional<std::string> test = comparison(header_, left, compares, value());
                complete = complete && test.has_value();
                all += (all.empty() ? "" : " && ") + test.value_or("");
            }
            if (!all.empty())
                any += (any.empty() ? "" : " || ") + all;
        } while (!rest_.text.empty());
        return complete && !any.empty() ? std::optional(any) : std::nullopt;
    }

private:
    [[noreturn]] void fail(std::string_view expected) const
    {
        header_.sources.fail(rest_.place, fmt::format("expected {}", expected));
    }

    Word take(std::size_t length)
    {
        Word word{std::string(rest_.text.substr(0, length)), rest_.place};
        rest_ = rest_.from(length).trimmed();
        return word;
    }

    Word take_while(bool (*belongs)(char))
    {
        return take(std::find_if_not(rest_.text.begin(), rest_.text.end(), belongs) - rest_.text.begin());
    }

    bool accept(std::string_view symbol)
    {
        const bool found = rest_.text.starts_with(symbol);
        if (found)
            take(symbol.size());
        return found;
    }

    Word subject()
    {
        Word word = take_while(continues_name);
        if (word.text.empty())
            fail("a parameter or \"}\"");
        if (!accept("("))
            return word;
        if (word.text != "hasinput" && word.text != "ninputs")
            header_.sources.fail(word.place, "a condition can call only hasinput(N) and ninputs()");
        const bool numbered = word.text == "hasinput";
        const int last = std::max(header_.definition.max_inputs - 1, header_.dialect == Dialect::Vex ? 9999 : 0);
        word.text += numbered ? fmt::format("({})", header_.whole_number(take_while(is_digit), 0, last)) : "()";
        if (!accept(")"))
            fail("\")\"");
        return word;
    }

    std::string_view relation()
    {
        for (const std::string_view symbol : {"==", "!=", "<=", ">=", "<", ">"})
            if (accept(symbol))
                return symbol;
        if (!accept("="))
            fail("==, !=, <, <=, > or >=");
        return "==";
    }

    Word value()
    {
        if (rest_.text.starts_with('"') || rest_.text.starts_with('\'')) {
            const std::size_t close = rest_.text.find(rest_.text[0], 1);
            if (close == std::string_view::npos)
                header_.sources.fail(rest_.place, "the quote is never closed");
            Word word = take(close + 1);
            word.text = word.text.substr(1, close - 1);
            return word;
        }
        Word word = take_while([](char c) { return !is_space(c) && c != '{' && c != '}'; });
        if (word.text.empty())
            fail("a value");
        return word;
    }

    Header& header_;
    Excerpt rest_;
};

} // namespace

std::optional<std::string> read_condition(Header& header, const Excerpt& condition)
{
    return ConditionReader(header, condition).run();
}

std::optional<std::string> read_old_condition(Header& header, const std::vector<Word>& pairs)
{
    std::string all;
    for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
        if (!is_c_identifier(pairs[i].text))
            header.sources.fail(pairs[i].place, "expected a parameter");
        const std::optional<std::string> test = comparison(header, pairs[i], "==", pairs[i + 1]);
        if (!test)
            return std::nullopt;
        all += (all.empty() ? "" : " && ") + *test;
    }
    return all;
}

} // namespace pragmatte
