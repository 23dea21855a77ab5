// Held columns and births from arrays. tests/python has the rest of their behaviour.
#include "counting_allocator.h"
#include "etho/bulk.h"

namespace {

const char *const source =
    "agent A { var n = 0; var d: double; var t = \"\"; on tick { d += 1; if n == 1 { destroy } } }";

struct Held {
    etho_column column{};
    etho_column_hold *hold = nullptr;
    etho_status status;

    Held(World &world, const char *name)
        : status(etho_hold_column(world, world.kind("A"), world.variable("A", name), &column, &hold)) {}
    Held(const Held &) = delete;
    ~Held() { etho_hold_release(hold); }
    template <typename Item> Item &at(size_t index) { return static_cast<Item *>(column.parts[0])[index]; }
};

TEST(Bulk, AHeldColumnLastsUntilItsRowsChangeAndItsMemoryLonger) {
    CountingAllocator allocator;
    World world(source, allocator.world_def());
    world.spawn("A", 100);
    Held plain(world, "n"), wide(world, "d");
    wide.at<double>(7) = 0.5;
    world.step(2);
    ASSERT_EQ(etho_hold_renew(world, plain.hold), ETHO_OK);
    ASSERT_EQ(etho_hold_renew(world, wide.hold), ETHO_OK);
    EXPECT_EQ(wide.at<double>(7), 2.5);
    for (int i = 0; i < 100; i++) plain.at<int32_t>(i) = i < 90 ? 1 : i;
    world.step(2);
    EXPECT_EQ(etho_hold_renew(world, plain.hold), ETHO_ERR_GONE);
    EXPECT_EQ(etho_hold_renew(world, wide.hold), ETHO_ERR_GONE);
    world.destroy();
    EXPECT_EQ(plain.at<int32_t>(0), 1);
    EXPECT_EQ(plain.at<int32_t>(95), 95);
}

TEST(Bulk, SeriesAreCheckedBeforeAnyoneIsBorn) {
    World world(source);
    int32_t numbers[] = {4, 5};
    etho_value texts[] = {etho_text("a"), etho_int(1)};
    etho_series series[] = {{"n", numbers, nullptr}, {"t", nullptr, texts}, {"t", numbers, nullptr}};
    EXPECT_EQ(etho_spawn_each(world, world.kind("A"), 2, nullptr, 0, series, 2, nullptr), ETHO_ERR_TYPE);
    texts[1] = etho_text("b");
    EXPECT_EQ(etho_spawn_each(world, world.kind("A"), 2, nullptr, 0, series, 3, nullptr), ETHO_ERR_TYPE);
    EXPECT_EQ(etho_spawn_each(world, world.kind("A"), 2, nullptr, 0, nullptr, 1, nullptr), ETHO_ERR_ARGUMENT);
    ASSERT_EQ(etho_spawn_each(world, world.kind("A"), 2, nullptr, 0, series, 2, nullptr), ETHO_OK);
    ASSERT_EQ(world.agents("A").size(), 2u);
    EXPECT_EQ(world.show(world.agents("A")[1], "n") + world.show(world.agents("A")[1], "t"), "5b");
}

TEST(Bulk, AnyRefusedAllocationIsReportedAndLeaksNothing) {
    double wide[300] = {};
    etho_series series = {"d", wide, nullptr};
    for (size_t granted = 0, refusals = 1; refusals; granted++) {
        CountingAllocator allocator;
        World world(source, allocator.world_def());
        world.spawn("A", 100);
        allocator.refuse_from = allocator.requests + granted;
        Held plain(world, "n"), joined(world, "d");
        etho_status status = plain.status ? plain.status : joined.status;
        if (!status) status = etho_destroy(world, etho_agent_from_id(3));
        if (!status) status = etho_hold_renew(world, plain.hold);
        if (status == ETHO_ERR_GONE)
            status = etho_spawn_each(world, world.kind("A"), 300, nullptr, 0, &series, 1, nullptr);
        refusals = allocator.refusals;
        EXPECT_EQ(status, refusals ? ETHO_ERR_MEMORY : ETHO_OK) << granted;
    }
}

} // namespace
