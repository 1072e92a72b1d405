#include "host/core/base/error.h"
#include "host/core/base/files.h"
#include "host/core/device/kernel_cache.h"
#include "tests/support/files.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <filesystem>

namespace pragmatte::test {
namespace {

namespace fs = std::filesystem;

TEST(KernelsOnDisk, a_damaged_entry_is_not_used_and_can_be_replaced)
{
    const ScratchFolder folder;
    const KernelCache cache(folder.path());
    cache.store({1, 2}, "machine code");
    EXPECT_EQ(cache.find({1, 2}), "machine code");
    EXPECT_EQ(cache.find({1, 3}), std::nullopt);

    const std::string entry = read_file(folder / folder.files().front());
    for (const std::string& damaged : {entry.substr(0, entry.size() - 1), entry + "x", std::string()}) {
        folder.write(folder.files().front(), damaged);
        EXPECT_EQ(cache.find({1, 2}), std::nullopt);
    }
    cache.store({1, 2}, "machine code");
    EXPECT_EQ(cache.find({1, 2}), "machine code");
}

TEST(KernelsOnDisk, past_the_cap_the_entry_used_longest_ago_goes)
{
    const ScratchFolder folder;
    const KernelCache cache(folder.path(), 2500);
    cache.store({1, 0}, std::string(1000, 'a'));
    cache.store({2, 0}, std::string(1000, 'b'));
    for (const std::string& file : folder.files())
        fs::last_write_time(folder / file, fs::file_time_type::clock::now() - std::chrono::hours(1));
    ASSERT_TRUE(cache.find({1, 0}));
    cache.store({3, 0}, std::string(1000, 'c'));
    EXPECT_TRUE(cache.find({1, 0}));
    EXPECT_FALSE(cache.find({2, 0}));
    EXPECT_TRUE(cache.find({3, 0}));
}

TEST(KernelsOnDisk, a_folder_that_cannot_be_made_or_that_others_can_write_is_done_without)
{
    const ScratchFolder folder;
    const KernelCache blocked(folder.write("file", "") + "/below");
    blocked.store({1, 2}, "machine code");
    EXPECT_EQ(blocked.find({1, 2}), std::nullopt);

    KernelCache(folder / "cache").store({1, 2}, "machine code");
    const fs::path own = fs::directory_iterator(folder / "cache")->path();
    EXPECT_EQ(fs::status(own).permissions(), fs::perms::owner_all);
    fs::permissions(own, fs::perms::all);
    EXPECT_EQ(KernelCache(folder / "cache").find({1, 2}), std::nullopt);
}

} // namespace
} // namespace pragmatte::test
