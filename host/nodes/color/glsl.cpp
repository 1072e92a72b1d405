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
    known.insert({"if", "for", "return", "float", "int", "bool"});
    for (const std::string& name : first_groups(shader, call)) {
        if (!known.contains(name))
            return false;
    }
    return shader.find("uniform ") == std::string::npos;
}

/// `.x` becomes `[0]` and `.zyx` a call; `.rgb` is a real member of vec4, so that it can be assigned.
std::string without_swizzles(const std::string& shader)
{
    static const std::regex swizzle(R"(\.(?!rgb\b)([rgba]{1,3}|[xyzw]{1,3})\b)");
    const auto index = [](char letter) { return std::string_view("rgbaxyzw").find(letter) % 4; };
    std::string result;
    auto rest = shader.begin();
    for (std::sregex_iterator match(shader.begin(), shader.end(), swizzle), end; match != end; ++match) {
        result.append(rest, (*match)[0].first);
        rest = (*match)[0].second;
        const std::string letters = (*match)[1];
        if (letters.size() == 1)
            result += fmt::format("[{}]", index(letters[0]));
        else if (letters.size() == 2)
            result += fmt::format(".pick({}, {})", index(letters[0]), index(letters[1]));
        else
            result += fmt::format(".pick({}, {}, {})", index(letters[0]), index(letters[1]), index(letters[2]));
    }
    return result.append(rest, shader.end());
}

std::string as_cpp(std::string shader)
{
    static const std::vector<std::pair<std::regex, const char*>> rewrites = {
        {std::regex(R"(//.*|uniform sampler.*)"), ""},
        {std::regex(R"(= (?:int|float)\[\d+\]\(([^)]*)\))"), "= {$1}"},
        {std::regex(R"(\bin (int|float|vec\d) )"), "$1 "},
        {std::regex(R"(\n(float|vec\d) (\w+)\()"), "\nPRAGMATTE_INLINE $1 $2("},
        // A choice by multiplication turns an infinity on either side into NaN.
        {std::regex(R"((\w+) \* (\w+) \+ \( vec\d\([1., ]+\) - \1 \) \* (\w+);)"), "mix($3, $2, $1);"},
        // A run of these would become a switch, which does not vectorise.
        {std::regex(R"(float\((\w+) == (\d)\))"), "step(abs(float($1) - $2), 0.5)"},
    };
    for (const auto& [pattern, replacement] : rewrites)
        shader = std::regex_replace(shader, pattern, replacement);
    return without_swizzles(shader);
}

} // namespace

std::optional<std::string> operator_from_glsl(std::span<const Shader> shaders)
{
    const std::string& shim = kernel_files({"host/nodes/color/kernels/glsl.cuh"}).text;
    const std::string opening = fmt::format("{}(vec4 inPixel", shader_function);
    std::string functions;
    std::string tables;
    std::string color = "glsl::to_vec4(source)";
    for (std::size_t i = 0; i < shaders.size(); ++i) {
        std::string body = as_cpp(shaders[i].text);
        const std::size_t entry = body.find(opening);
        if (entry == std::string::npos || !is_expressible(body, shim))
            return std::nullopt;

        std::string samplers;
        for (const ShaderTexture& texture : shaders[i].textures) {
            samplers += fmt::format(", {} {}", texture.type, texture.table.argument);
            tables += fmt::format(", Table {}", texture.table.argument);
            color += fmt::format(", {{{}}}", texture.table.argument);
        }
        functions +=
            fmt::format("namespace glsl::part{} {{\n{}\n}}\n", i, body.insert(entry + opening.size(), samplers));
        color = fmt::format("glsl::part{}::{}({})", i, shader_function, color);
    }
    return fmt::format("#pragma channels rgb\n#pragma floatmode fast\n{}\n{}"
                       "__device__ float4 color_transform(float4 source{}) {{ return glsl::to_float4({}); }}\n",
                       shim, functions, tables, color);
}

} // namespace pragmatte
