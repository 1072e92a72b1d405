// Any bytes give a result or a located error, from every parser. The property tests call this, and so can libFuzzer:
//     clang++ -std=c++20 -I. -O1 -g -fsanitize=fuzzer,address,undefined pragma_parser/*.cpp THIS_FILE -lfmt -o fuzz
//     mkdir corpus && ./fuzz corpus ops plugins -max_total_time=60
#include "tests/pragma_parser/fuzz_target.h"

#include "pragma_parser/expression_source.h"
#include "pragma_parser/parse.h"

#include <stdexcept>

namespace {

using namespace pragmatte;

template <class Parse>
void gives_result_or_located_error(Parse parse)
{
    try {
        parse();
    } catch (const ParseError& error) {
        const Location& where = error.diagnostic().location;
        if (where.file.empty() || where.line < 1 || where.column < 1)
            throw std::logic_error(std::string("an error without a place: ") + error.what());
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    const SourceFile file{"op.cu", std::string(data, data + size)};
    const IncludeReader second_half = [&](const std::string&) { return file.text.substr(size / 2); };
    const Scope vectors = [](const Reference& reference) {
        return ExpressionValue{{1, 2, 3, 4}, static_cast<int>(reference.name.size() % 5), "token"};
    };
    gives_result_or_located_error([&] {
        const PreparedSource source = parse_operator(file, second_half).source;
        read_compiler_log(file.text, {&source});
    });
    gives_result_or_located_error([&] { parse_kernel(file, "op", second_half); });
    gives_result_or_located_error([&] { parse_declaration(file, CommonParameters::All); });
    gives_result_or_located_error([&] { parse_vex(file); });
    gives_result_or_located_error([&] {
        const Expression expression = Expression::parse(file.text, {file.path, 1, 1});
        gives_result_or_located_error([&] { expression.evaluate(vectors); });
        ExpressionWriter(ExpressionWriter::Variables{{"a", "a"}}).add(expression);
    });
    for (const Diagnostic& diagnostic : read_compiler_log(file.text, {}))
        to_string(diagnostic);
    return 0;
}
