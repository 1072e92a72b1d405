#include "tests/support/files.h"
#include "tests/support/program.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace pragmatte::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The installation under `prefix` renders and completes words with nothing from the checkout or the build.
void expect_self_contained(const std::string& prefix, const ScratchFolder& folder)
{
    const std::string program = prefix + "/bin/pragmatte";
    const ProcessResult doctor = run_process({program, "doctor"});
    EXPECT_THAT(doctor.output, HasSubstr(prefix + "/share/pragmatte/ops"));
    EXPECT_THAT(run_process({"ldd", program}).output, HasSubstr(prefix + "/bin/../lib/pragmatte/libpragmatte-host.so"));
    EXPECT_THAT(run_process({"ldd", program}).output, HasSubstr(prefix + "/bin/../lib/pragmatte/libOpenColorIO.so"));
    EXPECT_TRUE(std::filesystem::exists(prefix + "/share/doc/pragmatte/licenses/OpenColorIO/LICENSE"));
    for (const auto& entry : std::filesystem::recursive_directory_iterator(prefix))
        EXPECT_THAT(std::filesystem::canonical(entry).string(), testing::StartsWith(prefix));

    EXPECT_TRUE(succeeded(run_process({program, "op", "run", "checkerboard", "-o", folder / "board.png"})));
    EXPECT_TRUE(std::filesystem::exists(folder / "board.png"));

    const auto complete = [&](std::vector<std::string> words) {
        const std::string script = R"(. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _pragmatte "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}")";
        words.insert(words.begin(),
                     {"bash", "-c", script, prefix + "/share/bash-completion/completions/pragmatte", program});
        return run_process(words).output;
    };
    EXPECT_EQ(complete({"ren"}), "render\n");
    EXPECT_EQ(complete({"render", "--sk"}), "--skip-existing\n");
    EXPECT_EQ(complete({"op", "show", "sample_"}), "sample_merge\n");
}

TEST(Installing, any_prefix_will_do)
{
    const ScratchFolder folder;
    const std::string prefix = folder / "studio tools";
    ASSERT_TRUE(succeeded(run_process({PRAGMATTE_CMAKE, "--install", PRAGMATTE_BUILD_FOLDER, "--prefix", prefix})));
    expect_self_contained(prefix, folder);
}

TEST(Installing, the_debian_package_holds_the_product_and_names_what_it_needs)
{
    if (!find_program("dpkg-shlibdeps") || !find_program("desktop-file-validate"))
        GTEST_SKIP() << "no Debian packaging tools";
    const ScratchFolder folder;
    ASSERT_TRUE(succeeded(run_process({"cpack", "--config", std::string(PRAGMATTE_BUILD_FOLDER) + "/CPackConfig.cmake",
                                       "-B", folder.path(), "-D", "CPACK_DEBIAN_FILE_NAME=package.deb"})));
    const std::string needs = run_process({"dpkg-deb", "--field", folder / "package.deb", "Depends"}).output;
    for (const char* package : {"libheif", "libtbb", "libglfw3", "clang | g++", "ffmpeg"})
        EXPECT_THAT(needs, HasSubstr(package));
    EXPECT_THAT(needs, Not(HasSubstr("cuda")));

    ASSERT_TRUE(succeeded(run_process({"dpkg-deb", "--extract", folder / "package.deb", folder / "root"})));
    expect_self_contained(folder / "root/usr", folder);
    EXPECT_TRUE(
        succeeded(run_process({"desktop-file-validate", folder / "root/usr/share/applications/pragmatte.desktop"})));
}

} // namespace
} // namespace pragmatte::test
