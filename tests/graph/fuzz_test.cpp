#include "host/core/base/files.h"
#include "tests/graph/fuzz_target.h"
#include "tests/support/files.h"

#include <gtest/gtest.h>

#include <random>
#include <regex>

namespace pragmatte::test {
namespace {

/// A graph of the sample library's operators, with keys, expressions, links and a group.
constexpr std::string_view seed_graph = R"({"pragmatte": 1,
    "project": {"format": [64, 48], "frames": [1, 9], "fps": 24, "vars": {"SHOT": "a"}},
    "nodes": {
        "a": {"op": "flat", "params": {"level": {"keys": [[1, 0], [5, 1]]}}, "at": [0, 10]},
        "b": {"op": "tint", "opversion": 2, "inputs": ["a"], "mask": "a", "params": {
            "gamma": {"expr": "a.level * frame + 1"}, "white": [1, 0.5, {"expr": "2"}, 1], "mode": "plus",
            "steps": 4, "reverse": true, "k": [1, 2, 3], "curve": [[0, 0], [0.5, 1]]}},
        "c": {"op": "group", "inputs": ["b"], "params": {"amount": 0.5}, "group": {
            "inputs": ["inner"], "output": "last", "promoted": {"amount": "inner.amount"},
            "nodes": {"inner": {"op": "tint"}, "last": {"op": "pair", "inputs": ["inner", "inner"]}}}}}})";

/// Names, numbers and words, which can change while the text stays JSON.
std::vector<std::pair<std::size_t, std::size_t>> tokens_of(const std::string& text)
{
    const std::regex token(R"("[^"]*"|-?[0-9.]+|true|false|\[[^\[\]{}]*\]|\{[^\[\]{}]*\})");
    std::vector<std::pair<std::size_t, std::size_t>> tokens;
    for (auto match = std::sregex_iterator(text.begin(), text.end(), token); match != std::sregex_iterator(); ++match)
        tokens.emplace_back(match->position(), match->length());
    return tokens;
}

TEST(GraphFuzzing, AGraphWithAnyValuesSwappedOrBytesChangedGivesAGraphOrAnError)
{
    const std::string odd_values[] = {"null",
                                      "[]",
                                      "{}",
                                      "\"\"",
                                      "-1",
                                      "1e308",
                                      "4294967296",
                                      "0.5",
                                      "true",
                                      "[[]]",
                                      "\"a/b\"",
                                      "\"c.amount\"",
                                      R"({"expr": "b.gamma"})",
                                      R"({"keys": []})"};
    std::mt19937 random(1);
    int graphs = 0;
    constexpr int trials = 400;
    for (const std::string& sound :
         {std::string(seed_graph), read_file(source_path("tests/graph/samples/version_1.pmat"))}) {
        ASSERT_TRUE(try_as_graph(sound));
        const auto tokens = tokens_of(sound);
        for (int trial = 0; trial < trials; ++trial) {
            const auto [start, length] = tokens[random() % tokens.size()];
            const auto [other_start, other_length] = tokens[random() % tokens.size()];
            const std::string replacements[] = {odd_values[random() % std::size(odd_values)],
                                                sound.substr(other_start, other_length),
                                                std::string(1, char(random()))};
            const std::string text = std::string(sound).replace(start, length, replacements[trial % 5 / 2]);
            EXPECT_NO_THROW(graphs += try_as_graph(text)) << text;
        }
    }
    EXPECT_GT(graphs, trials / 2);
}

} // namespace
} // namespace pragmatte::test
