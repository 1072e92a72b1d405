#include "tests/support/program.h"

#include <gmock/gmock.h>

namespace pragmatte::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(OpUlp, PrintsErrorAndSpeedAtEachLevelForTheFunctionsNamed)
{
    const ProcessResult result = run_pragmatte({"op", "ulp", "pow", "--samples", "2000", "--device", "cpu"});
    ASSERT_TRUE(succeeded(result));
    EXPECT_THAT(result.output,
                ContainsRegex("pow +2\\^-1[6-9]\\.[0-9] +[0-9.]+ +[0-3]\\.[0-9]+ ULP +[0-9.]+ +0\\.5[0-9] ULP"));
    EXPECT_THAT(result.output, Not(HasSubstr("sin")));
}

TEST(OpUlp, SuggestsTheNearestNameForAnUnknownFunction)
{
    EXPECT_TRUE(failed(run_pragmatte({"op", "ulp", "sqrtt"}), 2, "did you mean \"sqrt\""));
}

} // namespace
} // namespace pragmatte::test
