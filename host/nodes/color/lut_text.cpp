#include "host/nodes/color/lut_text.h"

#include "host/core/base/error.h"
#include "pragma_parser/characters.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <iterator>
#include <optional>
#include <vector>

namespace pragmatte {
namespace {

/// One line of a .cube file: a keyword and its numbers, a row of the table, or nothing.
struct CubeLine {
    std::string keyword;
    std::vector<double> numbers;

    bool is_row() const { return keyword.empty() && !numbers.empty(); }
};

using Cube = std::vector<CubeLine>;

/// Video range has black at 64 and white at 940, of 1023.
double video_to_full(double value)
{
    return (value * 1023 - 64) / (940 - 64);
}

std::optional<double> read_number(std::string_view word)
{
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    word.remove_suffix(word.ends_with(',') || word.ends_with(';') ? 1 : 0);
    double number = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
    return failure == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

CubeLine read_line(std::string_view text, std::size_t line_number)
{
    CubeLine line;
    text = without_outer_space(text.substr(0, text.find('#')));
    while (!text.empty()) {
        const std::string_view word(text.begin(), std::ranges::find_if(text, is_space));
        text = without_outer_space(text.substr(word.size()));
        if (const std::optional<double> number = read_number(word))
            line.numbers.push_back(*number);
        else if (line.keyword.empty() && line.numbers.empty() && is_c_identifier(word))
            std::ranges::transform(word, std::back_inserter(line.keyword), to_upper);
        else if (line.keyword.empty() || line.keyword.starts_with("LUT_") || line.keyword.starts_with("DOMAIN_"))
            throw Error(fmt::format("line {}: \"{:.40}\" is not a number such as 0.25", line_number, word));
        if (line.keyword == "TITLE")
            return {};
    }
    return line;
}

Cube read_cube(std::string_view text)
{
    Cube cube;
    while (!text.empty()) {
        const std::string_view line(text.begin(),
                                    std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }));
        cube.push_back(read_line(line, cube.size() + 1));
        text.remove_prefix(line.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    }
    return cube;
}

CubeLine* find_line(Cube& cube, std::string_view keyword)
{
    const auto found = std::ranges::find(cube, keyword, &CubeLine::keyword);
    return found == cube.end() ? nullptr : &*found;
}

/// The first table expects video range: its domain is restated in full range, and takes the flag's line if it had none.
void widen_domain(Cube& cube, CubeLine& flag)
{
    flag = {};
    const char* range = find_line(cube, "LUT_1D_SIZE") ? "LUT_1D_INPUT_RANGE" : "LUT_3D_INPUT_RANGE";
    const bool has_min = find_line(cube, "DOMAIN_MIN");
    const bool has_max = find_line(cube, "DOMAIN_MAX");
    if (has_min != has_max)
        flag = has_min ? CubeLine{"DOMAIN_MAX", {1, 1, 1}} : CubeLine{"DOMAIN_MIN", {0, 0, 0}};
    else if (!has_min && !find_line(cube, range))
        flag = {range, {0, 1}};
    for (const char* keyword : {"DOMAIN_MIN", "DOMAIN_MAX", range}) {
        if (CubeLine* line = find_line(cube, keyword))
            std::ranges::transform(line->numbers, line->numbers.begin(), video_to_full);
    }
}

/// The last table gives video range. A 1D table before a 3D one is only its shaper.
void widen_results(Cube& cube, CubeLine& flag)
{
    flag = {};
    const CubeLine* shaper = find_line(cube, "LUT_3D_SIZE") ? find_line(cube, "LUT_1D_SIZE") : nullptr;
    double rows_to_skip = shaper && !shaper->numbers.empty() ? shaper->numbers.front() : 0;
    for (CubeLine& line : cube) {
        if (line.is_row() && rows_to_skip-- <= 0)
            std::ranges::transform(line.numbers, line.numbers.begin(), video_to_full);
    }
}

std::string plain_cube(std::string_view text)
{
    Cube cube = read_cube(text);
    if (CubeLine* flag = find_line(cube, "LUT_IN_VIDEO_RANGE"))
        widen_domain(cube, *flag);
    if (CubeLine* flag = find_line(cube, "LUT_OUT_VIDEO_RANGE"))
        widen_results(cube, *flag);
    std::string plain;
    for (const CubeLine& line : cube)
        fmt::format_to(std::back_inserter(plain), "{}{}{}\n", line.keyword, line.keyword.empty() ? "" : " ",
                       fmt::join(line.numbers, " "));
    return plain;
}

} // namespace

std::string plain_lut_text(const std::string& path, std::string bytes)
{
    try {
        if (bytes.empty())
            throw Error("the file is empty");
        if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
            throw Error("it is UTF-16 text; save it as UTF-8");
        bytes.erase(0, bytes.starts_with("\xef\xbb\xbf") ? 3 : 0);
        return has_extension(path, ".cube") ? plain_cube(bytes) : bytes;
    } catch (const Error& error) {
        throw Error(fmt::format("cannot read LUT \"{}\": {}", path, error.what()));
    }
}

bool has_extension(const std::string& path, std::string_view extension)
{
    return equal_ignoring_case(std::filesystem::path(path).extension().string(), extension);
}

} // namespace pragmatte
