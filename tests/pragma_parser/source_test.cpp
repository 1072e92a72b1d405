#include "tests/pragma_parser/parsing.h"

namespace pragmatte::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string entry = "\nfloat4 op(float4 a, int mode = 0) { return a; }";

TEST(PreparedSource, NoBreakSpacesAreSpaces)
{
    EXPECT_EQ(defined("#pragma\u00A0oplabel\u00A0\"Soft\"\n__device__\u00A0float4 f(float4 a) { return a; }").label,
              "Soft");
}

TEST(PreparedSource, OnlyDoubleLiteralsBecomeFloats)
{
    const std::string text =
        parsed("#define K 0.1\nauto x = f(1., .5, 1e-3, 0x1p4, 2.5f, 7, 0xe1, 1'000.0, v.x1, \"0.1\"); // 0.1" + entry)
            .source.text;
    EXPECT_THAT(
        text,
        HasSubstr(
            "#define K 0.1f\nauto x = f(1.f, .5f, 1e-3f, 0x1p4f, 2.5f, 7, 0xe1, 1'000.0f, v.x1, \"0.1\"); // 0.1\n"));
    EXPECT_THAT(text, HasSubstr("#undef K\n"));
}

TEST(PreparedSource, KeepsTheCompilersPragmasAndLosesOurs)
{
    const std::string text = parsed("\xef\xbb\xbf#pragma help \\\n text\n#pragma unroll 2" + entry).source.text;
    EXPECT_THAT(text, testing::StartsWith("#line 1 \"dir/op.cu\"\n              \n     \n#pragma unroll 2\n"));
    EXPECT_THAT(text, Not(HasSubstr("= 0")));
}

TEST(PreparedSource, WorksAheadOnlyWhereAMemberIsCalledSo)
{
    EXPECT_TRUE(parsed("int f(Pixel p) { return p.ahead(1); }" + entry).source.works_ahead);
    EXPECT_TRUE(parsed("int f(Pixel* p) { return p->ahead(1); }" + entry).source.works_ahead);
    EXPECT_FALSE(parsed("int f(int ahead) { return ahead; } // p.ahead(1)" + entry).source.works_ahead);
}

TEST(PreparedSource, AFileNameCannotEndItsLineDirective)
{
    EXPECT_THAT(parse_operator({"a\"\n\\.cu", entry}).source.text,
                testing::StartsWith("#line 1 \"a\\042\\012\\134.cu\"\n"));
}

TEST(Includes, AreRelativeToTheIncludingFileAndMayHoldPragmas)
{
    const ParsedOperator op = parsed("#include \"../lib/menu.cuh\"\n#include \"../lib/once.cuh\"" + entry,
                                     {{"lib/menu.cuh", "#include \"once.cuh\"\n#pragma choice mode a A"},
                                      {"lib/once.cuh", "#pragma once\n#include \"once.cuh\"\nint shared;"}});
    EXPECT_EQ(op.definition.parameters[0].choices.size(), 1);
    EXPECT_EQ(op.source.files.size(), 3);
    EXPECT_EQ(op.source.text.find("int shared"), op.source.text.rfind("int shared"));
    EXPECT_THAT(op.source.text, Not(HasSubstr("#include")));
}

TEST(Includes, WithAGuardCountTheirPragmasOnce)
{
    const Files files{{"dir/menu.cuh", "#ifndef MENU\n#define MENU\n#pragma choice mode a A\n#endif // MENU\n"}};
    const ParsedOperator op = parsed("#include \"menu.cuh\"\n#include \"menu.cuh\"" + entry, files);
    EXPECT_EQ(op.definition.parameters[0].choices.size(), 1);
}

TEST(Includes, ThatAreRecursiveMissingOrOfTheSystemAreErrors)
{
    EXPECT_THAT(error_of("#include \"a.cuh\"" + entry, {{"dir/a.cuh", "\n#include \"./op.cu\""}}),
                HasSubstr("dir/a.cuh:2:10: error: recursive include of \"./op.cu\"\n#include \"./op.cu\"\n"));
    EXPECT_THAT(error_of("#include \"a.cuh\"" + entry), HasSubstr("1:10: error: cannot read \"dir/a.cuh\""));
    EXPECT_THAT(error_of("#include <math.h>" + entry),
                HasSubstr("1:10: error: an operator cannot include system headers"));
}

TEST(Includes, ThatNeverRepeatAPathStillComeToAnEnd)
{
    const IncludeReader endless = [](const std::string&) { return "#include \"link/a.cuh\"\n#include \"link/b.cuh\""; };
    EXPECT_THROW(parse_operator({"op.cu", "#include \"a.cuh\"" + entry}, endless), ParseError);
}

class CompilerLog : public testing::Test {
protected:
    /// In the prepared source, `oops` is two columns further right.
    const PreparedSource source = parsed("float4 op(float4 a)\n{\n    return 0.5 * 1.0 * oops;\n}").source;

    std::string first_message(const std::string& log) const
    {
        return to_string(read_compiler_log(log, {&source}).at(0));
    }
};

TEST_F(CompilerLog, OfClangOrGccIsMovedToTheAuthorsColumn)
{
    EXPECT_EQ(first_message("dir/op.cu: In function 'f':\ndir/op.cu:3:26: error: no 'oops' in 'host_entry_op'\n    "
                            "return 0.5f * 1.0f * oops;\n"),
              "dir/op.cu:3:24: error: no 'oops' in 'op'\n    return 0.5 * 1.0 * oops;\n                       ^");
}

TEST_F(CompilerLog, OfNvrtcGetsItsColumnFromTheCaret)
{
    EXPECT_THAT(first_message(
                    "dir/op.cu(3): error: undefined\n      return 0.5f * 1.0f * oops;\n                           ^\n"),
                HasSubstr("dir/op.cu:3:24: error: undefined"));
    EXPECT_THAT(first_message("dir/op.cu(3): warning #177-D: unused\n"), HasSubstr("dir/op.cu:3:5: warning: unused"));
}

TEST_F(CompilerLog, AnErrorInsideAHeaderIsShownWhereTheAuthorCalledIt)
{
    EXPECT_THAT(
        first_message(
            "vector.cuh:9:1: error: no member\nvector.cuh:2:1: note: here\ndir/op.cu:3:5: note: in instantiation\n"),
        HasSubstr("dir/op.cu:3:5: error: no member"));
}

TEST_F(CompilerLog, GccNamesTheCallerBeforeTheErrorsOfATemplate)
{
    const std::string log = "vector.cuh: In instantiation of 'f':\n"
                            "vector.cuh:2:1:   required from 'g'\n"
                            "dir/op.cu:3:5:   required from 'h'\n"
                            "dir/op.cu:2:1:   required from here\n"
                            "vector.cuh:9:1: error: first\n"
                            "vector.cuh:10:1: error: second\n"
                            "vector.cuh: In function 'plain':\n"
                            "vector.cuh:20:1: error: third\n"
                            "vector.cuh: In instantiation of 'k':\n"
                            "dir/op.cu:1:1:   required from here\n"
                            "vector.cuh:30:1: error: fourth\n";
    std::vector<std::string> places;
    for (const Diagnostic& error : read_compiler_log(log, {&source}))
        places.push_back(error.location.file + ":" + std::to_string(error.location.line));
    EXPECT_THAT(places, testing::ElementsAre("dir/op.cu:3", "dir/op.cu:3", "vector.cuh:20", "dir/op.cu:1"));
}

} // namespace
} // namespace pragmatte::test
