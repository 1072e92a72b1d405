#include "host/nodes/color/glsl.h"

#include "host/core/device/kernel_file.h"

#include <fmt/core.h>

#include <regex>
#include <set>
#include <utility>
#include <vector>

namespace pragmatte {
namespace {

using Names = std::set<std::string>;

Names first_groups(const std::string& text, const std::regex& pattern)
{
    Names names;
    for (std::sregex_iterator match(text.begin(), text.end(), pattern), end; match != end; ++match)
        names.insert((*match)[1]);
    return names;
}

/// Whether it has no uniform, and each name before a parenthesis is a keyword, or is defined in the shim or in the
/// shader.
bool is_expressible(const std::string& shader, const std::string& shim)
{
    static const std::regex call(R"((\w+)\s*\()");
    static const std::regex definition(R"((?:PRAGMATTE_INLINE \w+|struct|using|GLSL_\w+\()\s*(\w+))");
    Names known = first_groups(shim + shader, definition);
    known.insert({"if", "for", "while", "return", "float", "int", "bool", "rgb", "pick"});
    for (const std::string& name : first_groups(shader, call)) {
        if (!known.contains(name))
            return false;
    }
    return shader.find("uniform ") == std::string::npos;
}

/// `.x` becomes `[0]` and `.zyx` a call; `.rgb()` gives a reference, so that it can be assigned.
std::string without_swizzles(const std::string& shader)
{
    static const std::regex swizzle(R"(\.([rgba]{1,3}|[xyzw]{1,3})\b)");
    const auto index = [](char letter) { return std::string_view("rgbaxyzw").find(letter) % 4; };
    std::string result;
    auto rest = shader.begin();
    for (std::sregex_iterator match(shader.begin(), shader.end(), swizzle), end; match != end; ++match) {
        result.append(rest, (*match)[0].first);
        rest = (*match)[0].second;
        const std::string letters = (*match)[1];
        if (letters == "rgb" || letters == "xyz")
            result += ".rgb()";
        else if (letters.size() == 1)
            result += fmt::format("[{}]", index(letters[0]));
        else if (letters.size() == 2)
            result += fmt::format(".pick({}, {})", index(letters[0]), index(letters[1]));
        else
            result += fmt::format(".pick({}, {}, {})", index(letters[0]), index(letters[1]), index(letters[2]));
    }
    return result.append(rest, shader.end());
}

/// ACES 2.0 finds a hue in its table by bisecting a short run of entries, in a loop that would not vectorise. The hue
/// is also clamped, because a NaN would index far outside the table.
std::string with_vectorised_hue_search(const std::string& shader)
{
    static const std::regex search(R"(int i = int\(h\)([^;]*;[^;]*i \+ (-?\d+)[^;]*;[^;]*i \+ (-?\d+)[^;]*;\s*))"
                                   R"(while [^;]*hcur = (\w+)\[i\];[^/]*/ 2;\s*\})");
    std::smatch match;
    if (!std::regex_search(shader, match, search))
        return shader;
    return fmt::format("{}int i = int(clamp(h, 0., 360.)){}i_hi = bisect<{}>({}, h, i_lo, i, i_hi);{}",
                       match.prefix().str(), match.str(1), std::stoi(match.str(3)) - std::stoi(match.str(2)),
                       match.str(4), with_vectorised_hue_search(match.suffix()));
}

/// Moves the constant arrays, each of which is one line, out of a shader, and returns them as C++.
std::string take_arrays(std::string& shader)
{
    std::string arrays;
    for (std::size_t start = 0; (start = shader.find("\nconst ", start)) != std::string::npos;) {
        const std::string line = shader.substr(start, shader.find('\n', start + 1) - start);
        const std::size_t values = line.find('(') + 1;
        arrays +=
            fmt::format("{}= {{{}}};", line.substr(0, line.find('=')), line.substr(values, line.rfind(')') - values));
        shader.erase(start, line.size());
    }
    return arrays;
}

std::string as_cpp(std::string shader)
{
    static const std::vector<std::pair<std::regex, const char*>> rewrites = {
        {std::regex(R"(//.*|uniform sampler.*)"), ""},
        {std::regex(R"(\bin (int|float|vec\d) )"), "$1 "},
        {std::regex(R"(\n(float|vec\d) (\w+)\()"), "\nPRAGMATTE_INLINE $1 $2("},
        // A choice by multiplication turns an infinity on either side into NaN.
        {std::regex(R"((\w+) \* (\w+) \+ \( vec\d\([1., ]+\) - \1 \) \* (\w+);)"), "mix($3, $2, $1);"},
        // A run of these would become a switch, which does not vectorise.
        {std::regex(R"(float\((\w+) == (\d)\))"), "step(abs(float($1) - $2), 0.5)"},
    };
    // Its twenty powers are most of what an ACES 2.0 view costs.
    if (shader.find("ACES_OutputTransform20") != std::string::npos)
        shader = std::regex_replace(shader, std::regex(R"(\bpow\()"), "quick_pow(");
    for (const auto& [pattern, replacement] : rewrites)
        shader = std::regex_replace(shader, pattern, replacement);
    return without_swizzles(with_vectorised_hue_search(shader));
}

} // namespace

std::optional<std::string> operator_from_glsl(std::span<const Shader> shaders)
{
    const std::string& shim = kernel_files({"host/nodes/color/kernels/glsl.cuh"}).text;
    std::string parts;
    std::string tables;
    std::string color = "glsl::to_vec4(source)";
    for (std::size_t i = 0; i < shaders.size(); ++i) {
        std::string text = shaders[i].text;
        const std::string arrays = take_arrays(text);
        const std::string functions = as_cpp(text);
        if (!is_expressible(functions, shim))
            return std::nullopt;

        // A shader becomes a struct, so that all its functions see its textures, which are the members.
        std::string members;
        std::string arguments;
        for (const ShaderTexture& texture : shaders[i].textures) {
            members += fmt::format("{} {};\n", texture.type, texture.table.argument);
            tables += fmt::format(", Table {}", texture.table.argument);
            arguments += fmt::format("{{{}}}, ", texture.table.argument);
        }
        parts += fmt::format("namespace glsl {{{}\nstruct Part{} {{\n{}{}\n}};\n}}\n", arrays, i, members, functions);
        color = fmt::format("glsl::Part{}{{{}}}.{}({})", i, arguments, shader_function, color);
    }
    return fmt::format("#pragma channels rgb\n#pragma floatmode fast\n{}\n{}"
                       "__device__ float4 color_transform(float4 source{}) {{ return glsl::to_float4({}); }}\n",
                       shim, parts, tables, color);
}

} // namespace pragmatte
