// The limit on memory stops text at the same point on any threads, and in a world that was loaded.
#include "saving.h"

namespace {

etho_world_def with_memory(uint64_t bytes, uint32_t threads = 1) {
    etho_world_def def = etho_world_def_default();
    def.limits.memory_bytes = bytes;
    def.threads = threads;
    return def;
}

TEST(TextLimits, OneTickOfEndlessTextStopsTheSameOnAnyThreads) {
    std::string source = "agent A { var last = \"\"; var made = 0\n on tick { repeat 20 { last = \"{id} {made}" +
                         repeated("x", 50) + "\"; made += 1 } } }";
    World alone(source, with_memory(4 << 20)), shared(source, with_memory(4 << 20, 3));
    etho_agent first = alone.spawn("A", 40000);
    shared.spawn("A", 40000);
    alone.step();
    shared.step();
    EXPECT_TRUE(holds(alone.fault_messages(), "too much text"));
    EXPECT_EQ(alone.show(first, "made"), "1");
    EXPECT_EQ(alone.show(alone.agents("A").back(), "made"), "1");
    EXPECT_EQ(shared.hash(), alone.hash());
}

TEST(TextLimits, ALoadedWorldMeetsTheLimitOnTheSameTick) {
    World world("agent A { var bag: list<text, 60>; var junk = \"\"\n on tick { junk = \"{id} {tick}" +
                    repeated("y", 700) + "\"; push(bag, \"{id} {tick}" + repeated("x", 500) + "\") } }",
                with_memory(400000));
    world.spawn("A", 20);
    std::vector<World> loaded;
    for (int tick = 0; tick < 50; tick++) {
        if (tick % 11 == 3) loaded.push_back(load(bytes_of(save(world))));
        world.step();
        for (World &each : loaded) {
            each.step();
            ASSERT_EQ(each.hash(), world.hash()) << tick;
        }
    }
    EXPECT_TRUE(holds(world.fault_messages(), "limit on memory is reached"));
}

TEST(TextLimits, AnAddonHoldsNoMoreTextThanItsOwnLimit) {
    Program base = compile("agent A { var name = \"\"; on tick { name = \"{tick}\" } }");
    etho_compile_def on_base = etho_compile_def_default();
    on_base.base = base.get();
    Program addon = compile("agent Hoarder { var bag: list<text, 200>; var held = 0\n on tick { push(bag, \"{tick}" +
                                repeated("x", 1000) + "\"); held += 1 } }",
                            on_base);
    World world(base.get());
    etho_limits limits = etho_addon_limits_default();
    limits.memory_bytes = 50000;
    etho_addon added;
    etho_kind hoarders;
    etho_agent hoarder, bystander = world.spawn("A");
    world.require(etho_world_add(world, addon.get(), &limits, &added));
    world.require(etho_addon_kind(world, added, "Hoarder", &hoarders));
    world.require(etho_spawn(world, hoarders, 1, nullptr, 0, &hoarder));
    world.step(100);
    EXPECT_NEAR(world.get(hoarder, "held").as.integer, 49, 1);
    EXPECT_EQ(world.show(bystander, "name"), "100");
}

} // namespace
