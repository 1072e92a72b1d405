#include "host/core/base/error.h"
#include "host/core/device/block_pool.h"

#include <gmock/gmock.h>

#include <future>
#include <vector>

namespace pragmatte {
namespace {

using Block = std::span<std::byte>;
constexpr std::size_t megabyte = 1 << 20;

TEST(BlockPool, ABlockIsPreparedOnceAndRetiredWhenThePoolAndItsUserHaveGone)
{
    std::vector<std::byte*> prepared;
    std::vector<std::byte*> retired;
    Memory memory;
    {
        BlockPool pool([&](Block block) { prepared.push_back(block.data()); },
                       [&](Block block) { retired.push_back(block.data()); });
        pool.allocate(megabyte);
        memory = pool.allocate(megabyte - 100);
        EXPECT_EQ(pool.meter().peak(), megabyte);
    }
    EXPECT_THAT(prepared, testing::ElementsAre(memory.get()));
    EXPECT_THAT(retired, testing::IsEmpty());
    memory.reset();
    EXPECT_EQ(retired, prepared);
}

TEST(BlockPool, PreparingABlockHoldsUpNoOtherThread)
{
    std::function<void()> meanwhile;
    BlockPool pool([&](Block block) { block.size() == megabyte ? meanwhile() : void(); }, [](Block) {});
    std::future<Memory> other;
    std::future_status status = std::future_status::deferred;
    meanwhile = [&] {
        other = std::async(std::launch::async, [&] { return pool.allocate(2 * megabyte); });
        status = other.wait_for(std::chrono::minutes(1));
    };
    pool.allocate(megabyte);
    EXPECT_EQ(status, std::future_status::ready);
    EXPECT_EQ(pool.meter().peak(), 3 * megabyte);
}

TEST(BlockPool, ARefusedBlockIsAnErrorAndIsNotCounted)
{
    BlockPool pool;
    EXPECT_THROW(pool.allocate(std::size_t{1} << 60), OutOfMemory);
    EXPECT_EQ(pool.meter().peak(), 0);
}

} // namespace
} // namespace pragmatte
