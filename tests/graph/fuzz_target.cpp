// Any bytes give an Error or a graph, which can be checked and saved, and comes back the same. The tests call this, and
// it has the entry that libFuzzer wants.
#include "tests/graph/fuzz_target.h"

#include "host/graph/validate.h"
#include "tests/graph/sample_library.h"

#include <optional>
#include <stdexcept>

namespace pragmatte::test {

bool try_as_graph(std::string_view text)
{
    std::optional<Graph> graph;
    try {
        graph = parse_graph(text, "any.pmat");
    } catch (const Error&) {
        return false;
    }
    validate(*graph, sample_library());
    parse_graph(to_text(*graph, sample_library()));
    if (const std::string saved = to_text(*graph); to_text(parse_graph(saved)) != saved)
        throw std::logic_error("saving changes the graph");
    return true;
}

} // namespace pragmatte::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    pragmatte::test::try_as_graph({reinterpret_cast<const char*>(data), size});
    return 0;
}
