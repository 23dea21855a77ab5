#include <cmath>

#include "nodes.h"

namespace {

struct Pace : testing::Test, Nodes {
    etho_agent first = etho_agent_from_id(0), second = etho_agent_from_id(1);
};

const char *const timers = R"(event Poke
    agent A {
        tree { wait 7 ticks; log "waited"; wait 3 ticks; log "again" }
        tree { parallel all { timeout 9 ticks { idle } else { log "late" }; { wait 4 ticks; log "beside" } } }
        tree { cooldown 6 ticks { log "unnamed" } }
        tree { cooldown gun: 5 ticks { log "named" } }
        tree { timeline { at 3 ticks { log "three" }; at 2 ticks every 4 ticks times 3 { log "beat" } } }
        on late tick { log "late tick" }
    })";

TEST_F(Pace, APauseAtAnyTickLeavesTheAgentsOwnTicksAsTheyWere) {
    World steady = start(timers);
    std::vector<Lines> expected;
    for (int tick = 0; tick < 30; tick++) expected.push_back(steady.run());
    for (size_t pause_at = 0; pause_at < 15; pause_at++) {
        World world = start(timers);
        for (size_t tick = 0; tick < expected.size(); tick++) {
            if (tick == pause_at) {
                world.require(etho_set_paused(world, first, true));
                EXPECT_EQ(world.run(11), Lines{});
                world.require(etho_set_paused(world, first, false));
            }
            ASSERT_EQ(world.run(), expected[tick]) << "paused at " << pause_at << ", tick " << tick;
        }
    }
}

// F39
TEST_F(Pace, ARunningHostNodeIsToldOnceOfAPauseAndKeepsItsPlace) {
    add("Start", ETHO_ACTION, ETHO_SUCCESS);
    add("Drive", ETHO_ACTION, ETHO_RUNNING);
    World world = start("agent A { tree { Start(); Drive(); Start() } }");
    world.step();
    calls();
    for (bool paused : {true, true, false, false}) {
        world.require(etho_set_paused(world, first, paused));
        world.step();
    }
    EXPECT_EQ(calls(), (Lines{"Drive paused", "Drive resumed", "Drive update", "Drive update"}));
}

TEST_F(Pace, APausedAgentStillHandlesEventsWithItsCooldownsHeld) {
    World world =
        start("event Poke\nagent A { on Poke { cooldown 3 ticks { log \"{id} yes\" } else { log \"{id} no\" } } }", 2);
    auto poke = [&] { return world.send(first, "Poke"), world.send(second, "Poke"), world.run(); };
    EXPECT_EQ(poke(), (Lines{"0 yes", "1 yes"}));
    world.require(etho_set_paused(world, first, true));
    world.step(10);
    EXPECT_EQ(poke(), (Lines{"0 no", "1 yes"}));
}

TEST_F(Pace, PeriodsSpreadACrowdEvenlyAndLeaveLateTicksAlone) {
    World world = start("agent A { var thought = 0; var moved = 0; on tick { thought += 1; log \"\" }\n"
                        "on late tick { moved += 1 } }",
                        1000);
    for (etho_agent each : world.agents("A")) world.require(etho_set_period(world, each, 4));
    for (int tick = 0; tick < 12; tick++) EXPECT_EQ(world.run().size(), 250u);
    for (etho_agent each : world.agents("A")) ASSERT_EQ(world.show(each, "thought") + world.show(each, "moved"), "312");
}

TEST_F(Pace, ASlowAgentsTimersKeepTheWorldsTime) {
    World world = start(R"(agent A {
        tree { wait 10 ticks; log "waited {tick}"; idle }
        tree { timeout 13 ticks { idle } else { log "late {tick}"; idle } }
        tree { cooldown 12 ticks { log "shot {tick}" } }
        timeline { at 3 ticks { log "b {tick}" }; at 2 ticks { log "a {tick}" }; at 4 ticks every 1 tick times 3 { log "c {tick}" } }
    })");
    world.require(etho_set_period(world, first, 4));
    EXPECT_EQ(world.run(20), (Lines{"shot 4", "a 8", "b 8", "c 8", "c 8", "c 12", "waited 16", "shot 16", "late 20"}));
}

TEST_F(Pace, ASlowAgentMissesNoEvent) {
    World world = start("event Poke\nagent A { tree { loop { wait for Poke; log \"{tick}\" } } }");
    world.step();
    world.require(etho_set_period(world, first, 100));
    world.step(3);
    world.send(first, "Poke");
    EXPECT_EQ(world.run(3), Lines{"5"});
}

TEST_F(Pace, FollowsItsAgentThroughDeathsAndCountsInTheHash) {
    World world = start("agent A { on tick { if id < 900 { destroy } else { log \"{id}\" } } }", 903);
    uint64_t before = world.hash();
    etho_agent held = etho_agent_from_id(901);
    world.require(etho_set_paused(world, held, true));
    EXPECT_NE(world.hash(), before);
    world.step(3);
    EXPECT_EQ(world.run(), (Lines{"900", "902"}));
    etho_pace pace{};
    world.require(etho_get_pace(world, held, &pace));
    EXPECT_TRUE(pace.paused);
    EXPECT_EQ(pace.period, 1u);
    EXPECT_EQ(etho_set_paused(world, first, true), ETHO_ERR_GONE);
    EXPECT_EQ(etho_set_period(world, held, 0), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_set_period(world, held, ETHO_MAX_PERIOD + 1), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_get_pace(world, held, nullptr), ETHO_ERR_ARGUMENT);
}

TEST(Clock, GivesOneTickForEachFrameOfOneTick) {
    for (uint32_t rate : {30u, 49u, 60u, 144u}) {
        etho_clock clock{rate, 4, 0};
        for (int frame = 0; frame < 10000; frame++) ASSERT_EQ(etho_clock_advance(&clock, 1.0 / rate), 1u);
    }
}

TEST(Clock, LosesNoTimeOverUnevenFramesAndSurvivesWildOnes) {
    etho_clock clock{30, 4, 0};
    uint32_t ticks = 0;
    for (int frame = 0; frame < 3000; frame++) ticks += etho_clock_advance(&clock, 0.001 + 0.019 * (frame % 3));
    EXPECT_EQ(ticks, 1800u);
    for (double seconds : {-1.0, 0.0, double(NAN)}) EXPECT_EQ(etho_clock_advance(&clock, seconds), 0u);
    for (double seconds : {9.0, double(INFINITY)}) EXPECT_EQ(etho_clock_advance(&clock, seconds), 4u);
    EXPECT_EQ(clock.fraction, 0);
}

} // namespace
