// The leak checker, with the options of tools/sanitize, in a process that has loaded kernels.
#include "host/cpu/compiler.h"
#include "host/cpu/cpu_module.h"
#include "tests/support/sanitizers.h"

#include <gmock/gmock.h>

#include <cstdint>
#include <list>
#include <random>

namespace pragmatte::test {
namespace {

#ifdef PRAGMATTE_ADDRESS_SANITIZER
TEST(LeakCheck, CopesWithThreadVariablesSixteenBytesIntoAPage)
{
    const std::string source = R"(
        static __thread long variable;
        extern "C" void locate(long** place, int, int) { *place = &variable; })";
    const std::string binary = cpu_toolchain().compile(source, FloatMode::Strict, cpu_targets().back());
    std::list<CpuModule> modules;
    // Each load allocates alike, so without these the variables could step over that place for ever.
    std::vector<std::unique_ptr<long>> spacers;
    std::minstd_rand random;
    for (std::uintptr_t place = 0; place % 4096 != 16;) {
        ASSERT_LT(modules.size(), 4000U) << "no module's variables fell there";
        const CpuModule::Entry locate = modules.emplace_back(binary).entry("locate");
        for (auto count = random() % 8; count > 0; --count)
            spacers.push_back(std::make_unique<long>());
        locate(&place, 0, 0);
    }
    EXPECT_EQ(__lsan_do_recoverable_leak_check(), 0);
}
#endif

} // namespace
} // namespace pragmatte::test
