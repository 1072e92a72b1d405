#include "host/core/base/usable_memory.h"
#include "tests/support/files.h"

#include <gtest/gtest.h>

#include <sys/resource.h>

namespace pragmatte::test {
namespace {

TEST(UsableMemory, is_the_least_limit_of_the_control_group_and_those_above_it)
{
    const ScratchFolder root;
    root.write("proc/self/cgroup", "0::/slurm/job_7/step\n");
    root.write("sys/fs/cgroup/slurm/memory.max", "9000\n");
    root.write("sys/fs/cgroup/slurm/job_7/memory.max", "5000\n");
    root.write("sys/fs/cgroup/slurm/job_7/step/memory.max", "max\n");
    root.write("sys/fs/cgroup/slurm/job_8/memory.max", "1000\n");
    EXPECT_EQ(usable_memory(root.path()), 5000);

    root.write("proc/self/cgroup", "5:cpu,cpuacct:/\n4:memory:/docker/abc\n");
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n");
    EXPECT_EQ(usable_memory(root.path()), 3000);
}

TEST(UsableMemory, is_within_the_limit_on_address_space)
{
    rlimit old{};
    ASSERT_EQ(getrlimit(RLIMIT_AS, &old), 0);
    const rlimit lower{usable_memory() - 4096, old.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &lower), 0);
    const std::size_t usable = usable_memory();
    setrlimit(RLIMIT_AS, &old);
    EXPECT_EQ(usable, lower.rlim_cur);
}

} // namespace
} // namespace pragmatte::test
