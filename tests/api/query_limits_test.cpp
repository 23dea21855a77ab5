// What queries spend of the budget and of memory.
#include "support.h"

namespace {

// They all stand on one spot, and the budget allows each to look at only some of the others.
World pile(const std::string &query, uint32_t threads = 1) {
    etho_world_def def = etho_world_def_default();
    def.limits.agent_work = 120;
    def.threads = threads;
    World world("use space\nagent A { has Body; var found = false; var n = 0\n on spawn { radius = 1; n = id }\n"
                "on tick { found = " +
                    query + " } }",
                def);
    world.spawn("A", 1500);
    world.step(2);
    return world;
}

size_t finders(const World &world) {
    size_t count = 0;
    for (etho_agent each : world.agents("A")) count += world.get(each, "found").as.truth;
    return count;
}

TEST(QueryLimits, AnyStopsAtTheFirstInACrowd) {
    for (const char *query :
         {"any(o in A within 5)", "any(o in A touching)", "any(o in A within 5 where o.n % 97 == 96)",
          "any(o in A within 5 where o.n > n // 100)"}) {
        World world = pile(query);
        EXPECT_EQ(world.fault_messages(), "") << query;
        EXPECT_EQ(finders(world), 1500u) << query;
        EXPECT_EQ(pile(query, 3).hash(), world.hash()) << query;
    }
}

TEST(QueryLimits, AnyPaysForAllWhenNobodyMatches) {
    EXPECT_TRUE(holds(pile("any(o in A within 5 where o.n < 0)").fault_messages(), "agent_work"));
    EXPECT_TRUE(holds(pile("count(o in A within 5) > 0").fault_messages(), "agent_work"));
}

TEST(QueryLimits, AnyAgreesWithCountInACrowd) {
    World world(R"(use space
        agent A {
            has Body
            var n = 0
            var found = false
            var counted = false
            on spawn { n = id; pos = random(vec2(0, 0), vec2(6, 6)) }
            on tick { found = any(o in A within 4 where o.n == 999 - n) }
            rule Count { counted = count(o in A within 4 where o.n == 999 - n) > 0 }
        })");
    world.spawn("A", 1000);
    world.step(2);
    for (etho_agent each : world.agents("A")) ASSERT_EQ(world.show(each, "found"), world.show(each, "counted"));
    EXPECT_GT(finders(world), 250u);
    EXPECT_LT(finders(world), 950u);
}

TEST(QueryLimits, AnAddonCannotCopyAPopulationBeyondItsMemory) {
    Program base = compile("use space\nagent A { has Body }");
    etho_compile_def on_base = etho_compile_def_default();
    on_base.base = base.get();
    Program addon = compile("agent Spy { var seen = 0; on tick { seen = count(o in A) } }", on_base);
    World world(base.get());
    etho_limits limits = etho_addon_limits_default();
    limits.memory_bytes = 100000;
    etho_addon added;
    world.require(etho_world_add(world, addon.get(), &limits, &added));
    etho_kind spies;
    etho_agent spy;
    world.require(etho_addon_kind(world, added, "Spy", &spies));
    world.require(etho_spawn(world, spies, 1, nullptr, 0, &spy));
    world.spawn("A", 1000);
    world.step();
    EXPECT_EQ(world.show(spy, "seen"), "1000");
    world.spawn("A", 1000);
    world.step();
    EXPECT_TRUE(holds(world.fault_messages(), "no room for the grid"));
    EXPECT_EQ(world.show(spy, "seen"), "1000");
}

TEST(QueryLimits, TheGridsOfAddonsShareTheWorldsMemoryAndTheOlderComeFirst) {
    Program base = compile("use space\nagent A { var x = 1 }");
    etho_compile_def on_base = etho_compile_def_default();
    on_base.base = base.get();
    Program addon = compile("agent Spy { var seen = 0; on tick { seen = count(o in A) } }", on_base);
    etho_world_def def = etho_world_def_default();
    def.limits.memory_bytes = 2000000; // Two grids of 68 bytes an agent.
    World world(base.get(), def);
    world.spawn("A", 12000);
    etho_addon added[3];
    etho_agent spy[3];
    for (int i = 0; i < 3; i++) {
        etho_kind spies;
        world.require(etho_world_add(world, addon.get(), nullptr, &added[i]));
        world.require(etho_addon_kind(world, added[i], "Spy", &spies));
        world.require(etho_spawn(world, spies, 1, nullptr, 0, &spy[i]));
    }
    world.step();
    EXPECT_EQ(world.show(spy[1], "seen"), "12000");
    EXPECT_EQ(world.show(spy[2], "seen"), "0");
    EXPECT_TRUE(holds(world.fault_messages(), "no room for the grid"));
    world.require(etho_world_drop(world, added[0]));
    world.step();
    EXPECT_EQ(world.show(spy[2], "seen"), "12000");
}

} // namespace
