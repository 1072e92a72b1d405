// The pragmas about where images are read and computed.
#include "pragma_parser/characters.h"
#include "pragma_parser/header.h"
#include "pragma_parser/image_names.h"
#include "pragma_parser/suggest.h"

#include <fmt/core.h>

#include <algorithm>

namespace pragmatte {
namespace {

/// An argument that reads an image anywhere.
struct Reader {
    const StageDefinition& stage;
    Argument& argument;
};

bool samples(const Argument& argument)
{
    return argument.kind == ArgumentKind::Image || argument.kind == ArgumentKind::Images;
}

/// `FUNCTION.ARGUMENT` names that argument in each call of the function.
std::vector<Reader> readers_by_function(Header& header, const Word& name)
{
    std::vector<Reader> found;
    std::vector<std::string> known;
    for (StageDefinition& stage : header.definition.stages) {
        const bool is_entry = &stage == &header.definition.stages.back();
        for (Argument& argument : stage.arguments) {
            if (!samples(argument) || stage.kind == StageKind::Primitive)
                continue;
            known.push_back(fmt::format("{}.{}", is_entry ? header.entry.name.text : stage.callee, argument.name));
            if (known.back() == name.text)
                found.push_back({stage, argument});
        }
    }
    if (found.empty())
        header.sources.fail(name.place, fmt::format("\"{}\" is not an Image argument of a function that is called{}",
                                                    name.text, did_you_mean(name.text, known)));
    return found;
}

/// The arguments that a `reach` or an `edge` is about.
std::vector<Reader> readers_of(Header& header, const Pragma& pragma, const Word& name)
{
    if (name.text.find('[') != std::string::npos)
        header.sources.fail(
            name.place, fmt::format("#pragma {} takes a name without indices, or FUNCTION.ARGUMENT", pragma.name()));
    if (name.text.find('.') != std::string::npos)
        return readers_by_function(header, name);
    const Excerpt excerpt{name.text, name.place};
    if (const std::string_view type = type_of(header, get_named(header, excerpt)); type != "Images")
        check_type(header, excerpt, type, "Image");
    std::vector<Reader> found;
    for (StageDefinition& stage : header.definition.stages)
        for (Argument& argument : stage.arguments)
            if (samples(argument) && argument.image_name == name.text)
                found.push_back({stage, argument});
    if (found.empty())
        header.sources.warn(name.place, fmt::format("nothing reads \"{}\" as an Image, so #pragma {} has no effect",
                                                    name.text, pragma.name()));
    return found;
}

/// The stage's number arguments, with values that only give their sizes.
Locals number_arguments(const StageDefinition& stage)
{
    Locals numbers;
    for (const Argument& argument : stage.arguments)
        if (argument.kind == ArgumentKind::Value && component_count(argument.value_type) > 0)
            numbers.emplace_back(argument.name, ExpressionValue{{1, 1, 1, 1}, component_count(argument.value_type)});
    return numbers;
}

void read_reach(Header& header, const Pragma& pragma)
{
    const Word name = pragma.words("INPUT EXPRESSION", 2)[0];
    const std::vector<Reader> readers = readers_of(header, pragma, name);
    const bool by_function = name.text.find('.') != std::string::npos;
    const Expression reach =
        header.expression(pragma.after(name), 2, by_function ? number_arguments(readers.front().stage) : Locals());
    for (const Reader& reader : readers) {
        // What is said of one argument wins over what is said of an image.
        if (by_function || !reader.argument.reach_sees_arguments) {
            reader.argument.reach = reach;
            reader.argument.reach_sees_arguments = by_function;
        }
    }
}

void read_edge(Header& header, const Pragma& pragma)
{
    const std::vector<Word> words = pragma.words("INPUT black", 2, 2);
    header.option(words[1], {"black"});
    for (const Reader& reader : readers_of(header, pragma, words[0]))
        reader.argument.black_edge = true;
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
        bounds.image = get_unindexed(header, {kind, words[0].place}, true);
    if (words.size() > 1) {
        const Excerpt rest = pragma.after(words[0]);
        if (!rest.text.starts_with("when") || rest.text.size() == 4 || continues_name(rest.text[4]))
            pragma.fail_usage(words[1].place, usage);
        bounds.when = header.expression(rest.from(4).trimmed());
    }
    header.definition.bounds.push_back(std::move(bounds));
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
        if (!continues && is_expression(parts[0].unquoted().text) && is_expression(parts[1].unquoted().text))
            return parts;
    }
    return std::nullopt;
}

void read_format(Header& header, const Pragma& pragma)
{
    constexpr std::string_view usage = "INPUT, or WIDTH HEIGHT";
    OpDefinition& definition = header.definition;
    const Word first = pragma.words(usage, 1)[0];
    const Excerpt rest = pragma.rest();
    const bool is_name = is_c_identifier(rest.unquoted().text) && !header.default_values.contains(first.text);
    definition.format.reset();
    definition.format_input.reset();
    if (is_name) {
        const ImageReference image = get_named(header, {first.text, first.place});
        if (image.origin != Origin::Input)
            header.sources.fail(first.place, "the format comes from an input, not from a stage");
        definition.format_input = image.index;
    } else if (const auto sides = split_in_two(rest)) {
        const Expression width = header.expression((*sides)[0], 1);
        const Expression height = header.expression((*sides)[1], 1);
        definition.format = Expression::parse(fmt::format("{{{}, {}}}", width.text(), height.text()),
                                              header.sources.location(rest.place));
    } else {
        definition.format = header.expression(rest);
        if (const int size = definition.format->evaluate(header.default_scope()).size; size != 2 && size != 3)
            pragma.fail_usage(rest.place, usage);
    }
}

/// The cases that a `stagesize` or a `stagescale` is about.
std::vector<StageDefinition*> cases_to_resize(Header& header, const Excerpt& head)
{
    std::vector<StageDefinition*> cases = find_cases(header, head);
    if (cases.empty())
        get_named(header, head);
    std::erase_if(cases, [](const StageDefinition* stage) {
        return stage->kind == StageKind::Primitive || stage->kind == StageKind::Alias;
    });
    if (cases.empty())
        header.sources.fail(head.place,
                            "only a stage that calls a function of this file can have a size or a scale of its own");
    return cases;
}

/// `stagesize` and `stagescale`.
void read_resizing(Header& header, const Pragma& pragma)
{
    const bool is_size = pragma.name() == "stagesize";
    const std::string_view usage = is_size ? "STAGE WIDTH HEIGHT" : "STAGE FACTOR";
    pragma.words(usage, 2);
    const auto [head, rest] = split_off_head(pragma.rest());
    for (StageDefinition* stage : cases_to_resize(header, head)) {
        const Locals variables = variables_of(*stage);
        if (!is_size)
            stage->scale = header.expression(rest, 1, variables);
        else if (const auto sides = split_in_two(rest))
            stage->size = {header.expression((*sides)[0], 1, variables), header.expression((*sides)[1], 1, variables)};
        else
            pragma.fail_usage(rest.place, usage);
        if (stage->size && stage->scale)
            header.sources.fail(head.place, "a stage cannot have both a stagesize and a stagescale");
    }
}

/// The raw kernels that a pragma names: cases of a stage, or the entry.
std::vector<StageDefinition*> kernels_named(Header& header, const Excerpt& head)
{
    std::vector<StageDefinition>& stages = header.definition.stages;
    const auto is_no_kernel = [](const StageDefinition* stage) { return stage->kind != StageKind::Kernel; };
    std::vector<StageDefinition*> kernels = find_cases(header, head);
    std::erase_if(kernels, is_no_kernel);
    if (kernels.empty() && !stages.empty() && !is_no_kernel(&stages.back()) &&
        (head.text == stages.back().name || head.text == header.entry.name.text))
        kernels.push_back(&stages.back());
    if (kernels.empty())
        header.sources.fail(head.place,
                            fmt::format("\"{}\" is not a stage or an entry that is a __global__ kernel", head.text));
    return kernels;
}

void check_grid_or_tile(Header& header, const StageDefinition& kernel, const Excerpt& head)
{
    if (kernel.tile && kernel.grid.origin != Origin::None)
        header.sources.fail(head.place, "a kernel cannot have both a grid and a tile");
}

void read_grid(Header& header, const Pragma& pragma)
{
    constexpr std::string_view usage = "STAGE INPUT";
    pragma.words(usage, 2);
    const auto [head, rest] = split_off_head(pragma.rest());
    const std::optional<StageTerm> image = read_stage_term(rest.unquoted());
    for (StageDefinition* kernel : kernels_named(header, head)) {
        if (!image || image->is_call)
            pragma.fail_usage(rest.place, usage);
        kernel->grid = read_reference(header, *image, variables_of(*kernel));
        check_type(header, image->name, type_of(header, kernel->grid), "Image");
        check_grid_or_tile(header, *kernel, head);
    }
}

void read_tile(Header& header, const Pragma& pragma)
{
    constexpr int widest = 1024;
    const std::vector<Word> words = pragma.words("STAGE X Y", 3);
    const auto [head, rest] = split_off_head(pragma.rest());
    const std::span<const Word> sides = std::span(words).last(2);
    if (sides[0].place.offset != rest.place.offset)
        pragma.fail_usage(rest.place, "STAGE X Y");
    for (StageDefinition* kernel : kernels_named(header, head)) {
        kernel->tile = {header.whole_number(sides[0], 1, widest), header.whole_number(sides[1], 1, widest)};
        check_grid_or_tile(header, *kernel, head);
    }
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

void read_image_pragmas(Header& header)
{
    for (const Pragma& pragma : header.unit.pragmas) {
        const std::string& name = pragma.name();
        if (name == "reach")
            read_reach(header, pragma);
        else if (name == "edge")
            read_edge(header, pragma);
        else if (name == "bounds")
            read_bounds(header, pragma);
        else if (name == "format")
            read_format(header, pragma);
        else if (name == "stagesize" || name == "stagescale")
            read_resizing(header, pragma);
        else if (name == "grid")
            read_grid(header, pragma);
        else if (name == "tile")
            read_tile(header, pragma);
        else if (name == "blocksize")
            read_block_size(header, pragma);
        else if (name == "sharedmemory")
            header.definition.shared_bytes = header.expression(pragma.rest(), 1);
    }
}

} // namespace pragmatte
