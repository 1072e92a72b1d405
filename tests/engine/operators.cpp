#include "tests/engine/operators.h"

#include "tests/support/files.h"

namespace pragmatte::test {

Comp& with_test_operators(Comp& comp)
{
    static const Library library({source_path("tests/engine/operators")});
    for (const auto& [name, op] : library.operators())
        comp.library.add(op);
    return comp;
}

Color each(const std::function<double(int component)>& formula)
{
    return {formula(0), formula(1), formula(2), formula(3)};
}

std::string failure_of(const std::function<void()>& work)
{
    try {
        work();
    } catch (const std::exception& failure) {
        return failure.what();
    }
    return {};
}

} // namespace pragmatte::test
