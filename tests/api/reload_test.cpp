// Editing the program of a running world, and moving agents between worlds.
#include "counting_allocator.h"
#include "saving.h"
#include "village.h"

namespace {

// The lines of one agent from a reload after two ticks, and of the ticks after that.
Lines after_edit(const std::string &body, const std::string &old, const std::string &fresh, int ticks) {
    std::string source = "agent A { var n = 1; tree { " + body + " } }";
    World world(source);
    world.spawn("A");
    world.run(2);
    reload(world, replaced(source, old, fresh));
    Lines lines = world.output();
    world = load(bytes_of(save(world)));
    for (const std::string &line : world.run(ticks)) lines.push_back(line);
    return lines;
}

TEST(Reload, CommentsAndUnrelatedDeclarationsChangeNothing) {
    World plain(village), edited(village);
    plain.spawn("Villager", 300);
    edited.spawn("Villager", 300);
    for (int tick = 0; tick < 15; tick++) {
        std::string before = tick % 2 ? "# note\n\nevent Other; agent Extra { on tick { log \"{random()}\" } }\n" : "";
        EXPECT_EQ(reload(edited, before + village).restarted, 0u);
        ASSERT_EQ(edited.hash(), plain.hash());
        ASSERT_EQ(edited.run(), plain.run());
    }
}

TEST(Reload, AWaitKeepsItsTimerWhenAnotherIsPutBeforeIt) {
    EXPECT_EQ(after_edit("let k = n; wait 3 ticks; log \"{tick} {k}\"; idle", "wait", "wait 9 ticks; wait", 9),
              Lines{"4 1"});
}

TEST(Reload, F40OnlyTheLostBranchIsAbortedUnderTheOldProgram) {
    const char *body = R"(log "start"; do { timeout 5 ticks { parallel all {
        { do { wait 3 ticks; log "kept {tick}" } finally { log "a" } }
        { log "b"; do { idle } finally { log "old" } } } } } finally { log "outer {tick}" }; idle)";
    EXPECT_EQ(after_edit(body, "do { idle } finally { log \"old\" }", "wait 9 ticks", 4),
              (Lines{"old", "b", "kept 4", "a", "outer 6"}));
}

TEST(Reload, ABlockThatGainsALetStartsAgain) {
    EXPECT_EQ(after_edit("log \"outer\"; if true { log \"inner\"; idle }", "idle", "let k = n; idle", 2),
              Lines{"inner"});
}

TEST(Reload, AnEditedTimelineGoesOnAsIfItHadAlwaysBeenSo) {
    auto level = [](const std::string &entries) {
        return "agent A { tree { wait 1 tick; timeline { " + entries + " }; log \"over {tick}\"; idle } }";
    };
    const std::string once = "at 0s { log \"a {tick}\" }; at 11 ticks { log \"b {tick}\" }; ";
    for (std::string added : {"at 6 ticks", "at 0.5s", "at 0s every 3 ticks times 5", "at 2 ticks every 4 ticks",
                              "at 0s every 1 tick times 7", "at 5 ticks every 2 ticks times 0"}) {
        std::string edited = level(added + " { log \"new {tick}\" }; " + once);
        for (int ticks = 2; ticks < 11; ticks++) {
            World world(level(once + "at 1 tick every 2 ticks times 9 { log \"gone\" }")), always(edited);
            for (World *each : {&world, &always}) {
                each->spawn("A");
                each->run(ticks);
            }
            EXPECT_EQ(reload(world, edited).restarted, 0u);
            ASSERT_EQ(world.run(20), always.run(20)) << added << " after " << ticks;
        }
    }
}

TEST(Reload, ATimelineThatCannotTellItsAgeStartsAgain) {
    EXPECT_EQ(after_edit("log \"in\"; timeline { at 1 tick every 5 ticks { log \"{tick}\" } }", "5", "4", 6),
              (Lines{"3", "7"}));
}

TEST(Reload, AMachineStaysInItsState) {
    EXPECT_EQ(after_edit("machine { state One { when true -> Two } state Two { log \"two\"; idle } }",
                         "state Two { log \"two\"; idle }", "state New { } state Two { log \"new\"; wait 9 ticks }", 2),
              Lines{"new"});
}

TEST(Reload, AParallelCountsItsNewChildren) {
    EXPECT_EQ(after_edit("parallel all { wait 1 tick; wait 3 ticks }; log \"{tick}\"; idle", "3 ticks",
                         "3 ticks; wait 4 ticks", 9),
              Lines{"7"});
}

TEST(Reload, ARemovedClaimGivesBack) {
    World world("world { var seats = 1 } agent A { tree { claim world.seats { idle } } }");
    world.spawn("A");
    world.step(3);
    reload(world, "world { var seats = 1 } agent A { }");
    EXPECT_EQ(world.show(etho_the_world(), "seats"), "1");
}

TEST(Reload, VariablesGoByNameAndLossesAreNamed) {
    World world("enum M { a, b } agent A { var hp = 5; var speed = 1.5; var gone = 1; var m = M.b }");
    etho_agent a = world.spawn("A");
    const char *edited = R"(enum M { b, c } behaviour B { var x = 2; on attach { x += 1 } }
        agent A { has B; var fresh = 7; var life was hp = 0.0; var speed = 0; var m = M.c })";
    uint64_t hash = world.hash();
    EXPECT_EQ(etho_world_reload(world, compile(edited).get(), nullptr), ETHO_ERR_LOSS);
    EXPECT_TRUE(holds(etho_world_error(world), "A.speed (float to int), A.gone (removed)"));
    EXPECT_EQ(world.hash(), hash);
    EXPECT_EQ(reload(world, edited, true).loss_count, 2u);
    reload(world, edited);
    std::string shown;
    for (const char *name : {"fresh", "life", "speed", "m", "x"}) shown += world.show(a, name) + " ";
    EXPECT_EQ(shown, "7 5 1 b 3 ");
}

TEST(Reload, F42AFailureChangesNothing) {
    CountingAllocator counted;
    World world(village, counted.world_def());
    world.spawn("Villager", 20);
    world.step(4);
    Program edited = compile(replaced(village, "claim world.seats { wait 2 ticks }", "timeout 1s { idle }"));
    EXPECT_EQ(etho_world_reload(world, try_compile("agent {").program.get(), nullptr), ETHO_ERR_ARGUMENT);
    std::string before = bytes_of(save(world));
    etho_status status = ETHO_ERR_MEMORY;
    for (size_t refused = 0; status; refused++) {
        ASSERT_EQ(status, ETHO_ERR_MEMORY);
        ASSERT_EQ(bytes_of(save(world)), before) << refused;
        counted.refuse_from = counted.requests + refused;
        status = etho_world_reload(world, edited.get(), nullptr);
        counted.refuse_from = SIZE_MAX;
    }
    world.step(4);
}

TEST(Groups, TimersAndReferencesMoveToAnotherWorld) {
    std::string source = "agent A { var friend: A; tree { wait 5 ticks; log \"{self} {friend} {tick}\"; idle } }";
    World from(source), to("agent B { }\n" + source);
    etho_agent left = from.spawn("A"), one = from.spawn("A", 1, {{"friend", etho_reference(left)}});
    etho_agent group[] = {from.spawn("A", 1, {{"friend", etho_reference(one)}}), one}, first;
    from.step(3);
    etho_snapshot *snapshot = nullptr;
    from.require(etho_world_save_agents(from, group, 2, &snapshot));
    to.spawn("B", 10);
    to.step(100);
    to.require(etho_world_insert(to, decode(bytes_of(Snapshot(snapshot))).get(), nullptr, &first));
    EXPECT_EQ(etho_agent_id(first), 10u);
    EXPECT_EQ(to.run(5), (Lines{"A#10 none 103", "A#11 A#10 103"}));
}

TEST(Reload, AnEditThatAddsTheFirstLogLineHasABudgetForIt) {
    std::string source = "agent A { var n = 2; on tick { repeat n { n = 2 } } }\n";
    World world(source);
    etho_agent last{world.spawn("A", 1000).bits + 999};
    world.step();
    reload(world, source + "behaviour Loud { var times = 2; on attach { repeat times { log \"hi\" } } }");
    world.attach(last, "Loud");
    EXPECT_EQ(world.output(), (Lines{"hi", "hi"}));
    EXPECT_EQ(world.fault_messages(), "");
}

} // namespace
