// The pragmas about where images are read and computed.
#include "pragma_parser/characters.h"
#include "pragma_parser/header.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

using BoundNames = std::vector<std::vector<std::string>>;

/// Each Image argument that is bound to the name.
std::vector<Argument*> images_named(Header& header, const BoundNames& bound_names, const Pragma& pragma,
                                    const Word& name)
{
    get_image(header, name.text, name.place);
    std::vector<Argument*> found;
    for (std::size_t stage = 0; stage < bound_names.size(); ++stage) {
        std::vector<Argument>& arguments = header.definition.stages[stage].arguments;
        for (std::size_t i = 0; i < arguments.size(); ++i)
            if (arguments[i].kind == ArgumentKind::Image && bound_names[stage][i] == name.text)
                found.push_back(&arguments[i]);
    }
    if (found.empty())
        header.sources.warn(name.place, fmt::format("nothing reads \"{}\" as an Image, so #pragma {} has no effect",
                                                    name.text, pragma.name()));
    return found;
}

void read_reach(Header& header, const BoundNames& bound_names, const Pragma& pragma)
{
    const Word name = pragma.words("INPUT EXPRESSION", 2)[0];
    const std::vector<Argument*> images = images_named(header, bound_names, pragma, name);
    const Expression reach = header.expression(pragma.after(name), 2);
    for (Argument* image : images)
        image->reach = reach;
}

void read_edge(Header& header, const BoundNames& bound_names, const Pragma& pragma)
{
    const std::vector<Word> words = pragma.words("INPUT black", 2, 2);
    header.option(words[1], {"black"});
    for (Argument* image : images_named(header, bound_names, pragma, words[0]))
        image->black_edge = true;
}

void read_bounds(Header& header, const Pragma& pragma)
{
    constexpr std::string_view usage = "frame|union|intersection|INPUT [when EXPRESSION]";
    const std::vector<Word> words = pragma.words(usage, 1);
    const std::string& kind = words[0].text;
    Bounds bounds{kind == "frame"          ? BoundsKind::Frame
                  : kind == "union"        ? BoundsKind::Union
                  : kind == "intersection" ? BoundsKind::Intersection
                                           : BoundsKind::Image};
    if (bounds.kind == BoundsKind::Image)
        bounds.image = get_image(header, kind, words[0].place);
    if (words.size() > 1) {
        const Excerpt rest = pragma.after(words[0]);
        if (!rest.text.starts_with("when") || rest.text.size() == 4 || continues_name(rest.text[4]))
            pragma.fail_usage(words[1].place, usage);
        bounds.when = header.expression(rest.from(4).trimmed());
    }
    header.definition.bounds.push_back(std::move(bounds));
}

void read_format(Header& header, const Pragma& pragma)
{
    const Word name = pragma.words("INPUT", 1, 1)[0];
    const ImageReference image = get_image(header, name.text, name.place);
    if (image.origin != Origin::Input)
        header.sources.fail(name.place, "the format comes from an input, not from a stage");
    header.definition.format_input = image.index;
}

bool parses(std::string_view text)
{
    try {
        Expression::parse(text);
        return true;
    } catch (const ParseError&) {
        return false;
    }
}

/// Two expressions in a row part at the first space or comma that leaves both whole.
std::optional<std::array<Excerpt, 2>> split_in_two(const Excerpt& both)
{
    constexpr int most_tries = 200;
    int tries = 0;
    for (std::size_t at = 1; at < both.text.size() && tries < most_tries; ++at) {
        if ((!is_space(both.text[at]) || is_space(both.text[at - 1])) && both.text[at] != ',')
            continue;
        ++tries;
        const std::array<Excerpt, 2> parts{both.from(0, at).trimmed(), both.from(at + 1).trimmed()};
        // In `2 * r + 1 5` the sign belongs to the first.
        const bool continues = parts[1].text.starts_with('+') || parts[1].text.starts_with('-');
        if (!continues && parses(parts[0].unquoted().text) && parses(parts[1].unquoted().text))
            return parts;
    }
    return std::nullopt;
}

void read_stage_size(Header& header, const Pragma& pragma)
{
    constexpr std::string_view usage = "STAGE WIDTH HEIGHT";
    const Word name = pragma.words(usage, 2)[0];
    const ImageReference stage = get_image(header, name.text, name.place);
    if (stage.origin != Origin::Stage || header.definition.stages[stage.index].kind == StageKind::Primitive)
        header.sources.fail(name.place, "only a stage that calls a function of this file can have a size of its own");
    const auto sides = split_in_two(pragma.after(name));
    if (!sides)
        pragma.fail_usage(pragma.after(name).place, usage);
    header.definition.stages[stage.index].size = {header.expression((*sides)[0], 1), header.expression((*sides)[1], 1)};
}

void read_grid(Header& header, const Pragma& pragma)
{
    std::vector<StageDefinition>& stages = header.definition.stages;
    const std::vector<Word> words = pragma.words("STAGE INPUT", 2, 2);
    const std::string& name = words[0].text;
    const auto stage = std::find_if(stages.begin(), stages.end(), [&](const StageDefinition& candidate) {
        return candidate.kind == StageKind::Kernel &&
               (candidate.name == name || (&candidate == &stages.back() && header.entry.name.text == name));
    });
    if (stage == stages.end())
        header.sources.fail(words[0].place,
                            fmt::format("\"{}\" is not a stage or an entry that is a __global__ kernel", name));
    stage->grid = get_image(header, words[1].text, words[1].place);
    if (stage->grid.origin == Origin::Stage && stage->grid.index >= stage - stages.begin())
        header.sources.fail(words[1].place,
                            fmt::format("the stage \"{}\" must come before \"{}\"", words[1].text, name));
}

void read_block_size(Header& header, const Pragma& pragma)
{
    constexpr int most_threads = 1024;
    const std::vector<Word> words = pragma.words("X [Y]", 1, 2);
    const int x = header.whole_number(words[0], 1, most_threads);
    const int y = words.size() > 1 ? header.whole_number(words[1], 1, most_threads) : 1;
    if (x * y > most_threads)
        header.sources.fail(words[0].place, fmt::format("a block has at most {} threads, not {}", most_threads, x * y));
    header.definition.block_size = {x, y};
}

} // namespace

void read_image_pragmas(Header& header, const BoundNames& bound_names)
{
    for (const Pragma& pragma : header.unit.pragmas) {
        const std::string& name = pragma.name();
        if (name == "reach")
            read_reach(header, bound_names, pragma);
        else if (name == "edge")
            read_edge(header, bound_names, pragma);
        else if (name == "bounds")
            read_bounds(header, pragma);
        else if (name == "format")
            read_format(header, pragma);
        else if (name == "stagesize")
            read_stage_size(header, pragma);
        else if (name == "grid")
            read_grid(header, pragma);
        else if (name == "blocksize")
            read_block_size(header, pragma);
        else if (name == "sharedmemory")
            header.definition.shared_bytes = header.expression(pragma.rest(), 1);
    }
}

} // namespace pragmatte
