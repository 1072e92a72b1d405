// What the result cache evicts and spills, given costs that no clock decides.
#include "host/core/base/lru_cache.h"
#include "host/engine/cache/cache_session.h"
#include "tests/support/comp.h"

#include <algorithm>

namespace pragmatte::test {
namespace {

constexpr Box box{0, 0, 64, 64};
constexpr std::size_t image_bytes = std::size_t{64} * 64 * 16;

class Eviction : public DeviceTest {
protected:
    static ResultKey key(std::uint64_t number) { return {{number}}; }

    /// Makes room as a render would, in a memory of `images`.
    void add(const ResultKey& under, const Worth& worth, std::size_t images, float value = 0)
    {
        if (!held_by_others_)
            held_by_others_ = device().counters().bytes_in_use;
        cache.make_room(device(), image_bytes, *held_by_others_ + images * image_bytes);
        const Raster raster = Raster::allocate(device().queue(), box);
        std::fill_n(reinterpret_cast<float*>(raster.buffer->on_host(Access::Overwrite)), box.area() * 4, value);
        raster.buffer->move_to_device();
        cache.store(under, {raster, device().queue().record(), worth}, {});
    }

    bool in_memory(std::uint64_t number)
    {
        const auto found = cache.find(key(number), box);
        return found && found->raster.buffer;
    }

    ResultCache cache{3 * image_bytes};

private:
    std::optional<std::size_t> held_by_others_;
};

TEST_P(Eviction, a_cheap_result_goes_before_an_older_costly_one)
{
    add(key(1), {.total_seconds = 1}, 2);
    add(key(2), {.total_seconds = 0.001}, 2);
    add(key(3), {.total_seconds = 0.01}, 2);
    EXPECT_TRUE(in_memory(1));
    EXPECT_FALSE(cache.find(key(2), box));
}

TEST_P(Eviction, a_loop_that_does_not_fit_keeps_the_end_of_every_frame)
{
    constexpr int frames = 20;
    for (int frame = 0; frame < frames; ++frame)
        for (int distance = 4; distance >= 0; --distance)
            add(key(10 * frame + distance), {.total_seconds = 0.01 * (5 - distance), .distance = distance}, 50);
    for (int frame = 0; frame < frames; ++frame)
        EXPECT_TRUE(in_memory(10 * frame) && in_memory(10 * frame + 1)) << frame;
}

TEST_P(Eviction, a_costly_result_that_nobody_uses_goes_in_the_end)
{
    add(key(0), {.total_seconds = 1}, 4);
    for (int later = 1; later < 100; ++later)
        add(key(later), {.total_seconds = 0.001}, 4);
    EXPECT_FALSE(in_memory(0));
}

TEST_P(Eviction, the_disk_keeps_the_costliest_within_its_cap)
{
    for (int seconds = 1; seconds <= 6; ++seconds)
        add(key(seconds), {1.0 * seconds, 1.0 * seconds}, 1);
    for (int seconds = 1; seconds <= 6; ++seconds) {
        EXPECT_EQ(cache.find(key(seconds), box).has_value(), seconds >= 3) << seconds;
        EXPECT_EQ(in_memory(seconds), seconds == 6) << seconds;
    }
}

TEST_P(Eviction, a_render_reads_a_spilled_result_back)
{
    StageGraph stages;
    const Step step{{stages.add({"flow", box, Task{.name = "flow"}})}};
    add({stages[0].hash}, {10, 10}, 1, 0.25);
    add(key(2), {}, 1);
    ASSERT_FALSE(cache.find({stages[0].hash}, box)->raster.buffer);

    CacheSession session(cache, stages, device().queue(), Keep::Everything, 1);
    ASSERT_TRUE(session.find(step, box));
    std::vector<Raster> results(1);
    ASSERT_TRUE(session.take_found(results, [](std::size_t) {}));
    EXPECT_EQ(results[0].at(63, 63), (std::array{0.25f, 0.25f, 0.25f, 0.25f}));
    EXPECT_TRUE(cache.find({stages[0].hash}, box)->raster.buffer);
}

ON_EVERY_DEVICE(Eviction);

TEST(LruCache, drops_what_was_used_longest_ago_by_weight)
{
    LruCache<int> cache(10);
    for (const int number : {1, 2, 3})
        cache.store({std::uint64_t(number)}, std::make_shared<int>(number), 3);
    EXPECT_EQ(*cache.find({1}), 1);
    cache.store({4}, std::make_shared<int>(4), 4);
    EXPECT_EQ(cache.find({2}), nullptr);
    EXPECT_EQ(*cache.find({3}), 3);
    EXPECT_EQ(*cache.find_or_make({1}, [] { return std::make_shared<int>(0); }), 1);
}

} // namespace
} // namespace pragmatte::test
