// Passing a world's limit is a fault, and the run goes on.
#include "counting_allocator.h"

namespace {

constexpr size_t megabyte = 1 << 20;

struct Limits : testing::Test {
    CountingAllocator memory;
    etho_world_def def = memory.world_def();
};

TEST_F(Limits, BirthsAreAdmittedInSettlingOrder) {
    def.limits.agents = 6;
    World world("agent Egg { on spawn { log \"{parent}\" } }\nagent Hen { on tick { spawn 2 Egg } }", def);
    world.spawn("Hen", 3);
    EXPECT_EQ(world.run(), (Lines{"Hen#0", "Hen#0", "Hen#1"}));
    ASSERT_EQ(world.faults().size(), 1u);
    EXPECT_EQ(etho_agent_id(world.faults()[0].agent), 1u);
    EXPECT_EQ(world.faults()[0].line, 2u);
    EXPECT_TRUE(holds(world.fault_messages(), "agents"));

    world.require(etho_destroy(world, etho_agent_from_id(5)));
    EXPECT_EQ(etho_spawn(world, world.kind("Egg"), 2, nullptr, 0, nullptr), ETHO_ERR_LIMIT);
    EXPECT_EQ(etho_spawn(world, world.kind("Egg"), 1, nullptr, 0, nullptr), ETHO_OK);
}

TEST_F(Limits, DeliveriesAreAdmittedInSettlingOrderOnEachTick) {
    def.limits.deliveries = 3;
    World world("event Ping\nagent A { on tick { send Ping to self }; on Ping { log \"{id}\" } }", def);
    world.spawn("A", 5);
    EXPECT_EQ(world.run(2), (Lines{"0", "1", "2", "0", "1", "2"}));
    ASSERT_EQ(world.faults().size(), 1u);
    EXPECT_EQ(world.faults()[0].count, 4u);
    EXPECT_TRUE(holds(world.fault_messages(), "deliveries"));
}

const char *const counter = "agent A { var n = 0; on tick { n = 0; repeat 1000000 { n += 1 } } }";

TEST_F(Limits, EachAgentHasItsOwnBudget) {
    def.limits.agent_work = 500;
    World world(counter, def);
    world.spawn("A", 3);
    world.step(2);
    for (etho_agent agent : world.agents("A")) EXPECT_NEAR(world.get(agent, "n").as.integer, 500, 1);
    EXPECT_EQ(world.faults().at(0).count, 6u);
}

TEST_F(Limits, ManyAgentsShareTheTotalWork) {
    def.limits.total_work = 100000;
    World world(counter, def);
    world.spawn("A", 100);
    world.step();
    for (etho_agent agent : world.agents("A")) EXPECT_NEAR(world.get(agent, "n").as.integer, 1000, 11);
}

// Each of more than 16,384 agents gets a budget of 128.
struct Runaways : Limits {
    Runaways() { def.limits.total_work = 16384 * 128; }
    const std::string loop = " repeat 1000 { n += 1 } ";
};

TEST_F(Runaways, TheyStopTheTickOnlyIfTheyPassTheTotalWork) {
    const char *source = R"(event Go
        world { var runaways = 0; var sends = false; on tick { if sends { send Go to all A } } }
        agent A {
            var n = 0
            on tick { if not world.sends and id < world.runaways { repeat 1000 { n += 1 } } else { repeat 60 { n += 1 } } }
            on Go { if id < world.runaways { repeat 1000 { n += 1 } } }
        })";
    for (uint32_t threads : {1u, 3u}) {
        for (bool in_handlers : {false, true}) {
            def.threads = threads;
            World world(source, def);
            world.spawn("A", 20000);
            world.set(etho_the_world(), "sends", etho_bool(in_handlers));
            world.set(etho_the_world(), "runaways", etho_int(16384));
            world.step(2);
            etho_snapshot *saved = nullptr;
            world.require(etho_world_save(world, &saved));
            world.set(etho_the_world(), "runaways", etho_int(16385));
            EXPECT_EQ(etho_world_step(world), ETHO_ERR_LIMIT);
            EXPECT_TRUE(holds(etho_world_error(world), "total_work"));
            EXPECT_EQ(etho_world_step(world), ETHO_ERR_STATE);
            world.require(etho_world_restore(world, saved));
            world.step();
            etho_snapshot_free(saved);
        }
    }
}

TEST_F(Runaways, TheErrorNamesTheLoopAmongOtherFaults) {
    World world("agent A { var n = 0; var items: list<int, 2>\n on tick { n = items[tick] }\n on tick {" + loop +
                    "}\n on tick { n = items[tick] } }",
                def);
    world.spawn("A", 20000);
    EXPECT_EQ(etho_world_step(world), ETHO_ERR_LIMIT);
    EXPECT_TRUE(holds(etho_world_error(world), "main.etho:3"));
}

TEST_F(Runaways, KindsThatShareATapeCount) {
    const int kinds = 16;
    std::string source = "agent A { var n = 0; on tick {" + loop + "} }\n";
    for (int i = 0; i < kinds; i++) {
        source += "agent Own" + std::to_string(i) +
                  " { var n = 0; var x = 0.5\n circuit { block a = " + repeated("sin(x + ", 20) + "1" +
                  repeated(")", 20) + "; x = a }\n on tick {" + loop + "} }\n";
    }
    World world(source, def);
    world.spawn("A", 16380);
    for (int i = 0; i < kinds; i++) world.spawn(("Own" + std::to_string(i)).c_str());
    EXPECT_EQ(etho_world_step(world), ETHO_ERR_LIMIT);
}

TEST_F(Runaways, TheReceiverOfALoneLetterCounts) {
    World world("event Go\nagent A { var n = 0; on tick { if id < 16384 {" + loop +
                    "} else if tick == 2 and id == 19000 { send Go to self } }\n on Go {" + loop + "} }",
                def);
    world.spawn("A", 20000);
    world.step();
    EXPECT_EQ(etho_world_step(world), ETHO_ERR_LIMIT);
}

TEST_F(Runaways, ADrawingIsRefusedAndTheWorldGoesOn) {
    World world("agent A { on draw { let n = 0\n if id < 16384 + tick % 2 {" + loop + "} } }", def);
    world.spawn("A", 20000);
    const etho_drawing *drawings;
    size_t count;
    world.step();
    EXPECT_EQ(etho_world_draw(world, &drawings, &count), ETHO_ERR_LIMIT);
    EXPECT_TRUE(holds(etho_world_error(world), "total_work), as at main.etho:2"));
    world.step();
    EXPECT_EQ(etho_world_draw(world, &drawings, &count), ETHO_OK);
}

TEST_F(Runaways, AReloadIsRefusedAndTheWorldGoesOn) {
    const std::string behaviours = "behaviour In { on attach { let n = 0\n" + loop +
                                   "} }\nbehaviour Out { on detach { let n = 0\n" + loop + "} }\n";
    const std::pair<std::string, std::string> edits[] = {
        {"agent A { }", "agent A { has In }"},
        {"agent A { has Out }", "agent A { }"},
        {"agent A { var n = 0; tree { do { idle } finally { repeat 200 { n += 1 } } } }",
         "agent A { var n = 0; tree { wait 1s } }"}};
    for (const auto &[before, after] : edits) {
        World world(behaviours + before, def);
        world.spawn("A", 20000);
        world.step();
        uint64_t hash = world.hash();
        Program edited = compile(behaviours + after);
        EXPECT_EQ(etho_world_reload(world, edited.get(), nullptr), ETHO_ERR_LIMIT) << before;
        EXPECT_TRUE(holds(etho_world_error(world), "limit total_work")) << before;
        EXPECT_EQ(world.hash(), hash);
        world.step();
    }
}

TEST_F(Limits, HandlersSpendTheSameBudget) {
    def.limits.agent_work = 500;
    World world(R"(event Work
        agent A { var n = 0; on tick { repeat 10 { send Work to self } }; on Work { repeat 400 { n += 1 } } })",
                def);
    etho_agent agent = world.spawn("A");
    world.step();
    EXPECT_NEAR(world.get(agent, "n").as.integer, 480, 20);
}

TEST_F(Limits, MemoryBoundsAgents) {
    def.limits.memory_bytes = 4 * megabyte;
    World world("agent A { var bag: list<int, 1000>; on tick { spawn 9 A } }", def);
    world.spawn("A");
    world.step(8);
    EXPECT_TRUE(holds(world.fault_messages(), "limit on memory"));
    EXPECT_LE(etho_world_population(world), 4 * megabyte / 4000);
    EXPECT_EQ(etho_spawn(world, world.kind("A"), 100, nullptr, 0, nullptr), ETHO_ERR_LIMIT);
    EXPECT_LT(memory.peak, 32 * megabyte);
}

TEST_F(Limits, MemoryBoundsText) {
    def.limits.memory_bytes = 4 * megabyte;
    World world("agent A { var bag: list<text, 100>; on tick { repeat 10 { push(bag, \"{id} {len(bag)}" +
                    repeated("x", 2000) + "\") } } }",
                def);
    world.spawn("A", 500);
    world.step(10);
    EXPECT_TRUE(holds(world.fault_messages(), "limit on memory"));
    EXPECT_LT(memory.peak, 32 * megabyte);
}

TEST_F(Limits, QueuesAndOutputAreBoundedTheSameOnAnyThreads) {
    const char *source = R"(event Ping(n: int)
        agent A { var got = 0; on tick { repeat 20 { send Ping(id) to self; log "{id}" } }; on Ping { got += 1 } })";
    def.limits.queue_bytes = 100000;
    World alone(source, def);
    def.threads = 3;
    World shared(source, def);
    alone.spawn("A", 10000);
    shared.spawn("A", 10000);
    Lines lines = alone.run();
    EXPECT_LT(lines.size(), 100000u);
    EXPECT_TRUE(holds(alone.fault_messages(), "queued messages"));
    EXPECT_TRUE(holds(alone.fault_messages(), "output"));
    EXPECT_TRUE(shared.run() == lines);
    EXPECT_EQ(shared.hash(), alone.hash());
}

// Sanitizers multiply time and memory, so debug builds run a scale model: these limits and the bound, divided by this.
#ifdef NDEBUG
constexpr uint32_t scale = 1;
#else
constexpr uint32_t scale = 64;
#endif

void expect_contained(const char *source, uint32_t agents) {
    CountingAllocator memory;
    etho_world_def def = memory.world_def();
    def.limits.agents /= scale;
    def.limits.deliveries /= scale;
    def.limits.queue_bytes /= scale;
    def.limits.memory_bytes /= scale;
    World world(source, def);
    world.spawn("A", agents);
    for (int tick = 0; tick < 4 && world.faults().empty(); tick++) world.step();
    EXPECT_TRUE(holds(world.fault_messages(), "limit"));
    EXPECT_LT(memory.peak, 1024 * megabyte / scale);
}

TEST(DefaultLimits, EndAnEventThatDoubles) {
    expect_contained("event E\nagent A { on spawn { send E to self }; on E { repeat 2 { send E to self } } }", 1);
}

TEST(DefaultLimits, EndABroadcastStorm) {
    expect_contained("event E\nagent A { on spawn { send E to all A }; on E { send E to all A } }", 200);
}

TEST(DefaultLimits, EndASpawnBomb) { expect_contained("agent A { on spawn { spawn 1000 A } }", 1); }

} // namespace
