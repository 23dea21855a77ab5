// What the debugger tells of one agent and of the crowd.
#include "counting_allocator.h"
#include "nodes.h"
#include "saving.h"
#include "watching.h"

namespace {

const char *const guard = R"(
event Hit(damage: int)
tree Flee(live speed: int) { wait speed ticks }
agent Guard {
    var hp = 10
    var seen = false
    on Hit(damage) { hp -= damage }
    tree {
        select {
            when hp < 5 and not seen { Flee(hp + 1) }
            else { check hp > 0; idle }
        }
    }
})";

struct Watching : testing::Test {
    World world{guard};
    etho_agent first = world.spawn("Guard", 100), chosen = etho_agent_from_id(70);
    Watching() { world.require(etho_probe_select(world, chosen)); }
};

World selected_alone(const std::string &source, int ticks = 1) {
    World world(source);
    world.require(etho_probe_select(world, world.spawn("A")));
    world.step(ticks);
    return world;
}

TEST(Forms, TellWhatEachPointIs) {
    World world = selected_alone(R"(
event Go
tree timeouts() { wait until tick > 9 }
agent A {
    var n = 0
    on late tick { n max= count(o in A); let m = n; if m > 0 { n -= 1 } else { n = 2 } }
    on Go { destroy }
    rule Rest when n > 3 { log n }
    timeline { at 1s { n += 1 } }
    tree { utility { score 1 { timeouts() } } }
})");
    const std::pair<const char *, const char *> forms[] = {{"on late tick", "on late tick"},
                                                           {"n max= count(o in A)", "max="},
                                                           {"count(o in A)", "query"},
                                                           {"m > 0", ""},
                                                           {"let m = n", "let"},
                                                           {"if m > 0", "if"},
                                                           {"n -= 1", "-="},
                                                           {"n = 2", "="},
                                                           {"on Go", "on"},
                                                           {"destroy", "destroy"},
                                                           {"rule Rest when n > 3", "rule"},
                                                           {"timeline", "timeline"},
                                                           {"at 1s", "at"},
                                                           {"tree", "tree"},
                                                           {"score 1", "score"},
                                                           {"timeouts()", "call"},
                                                           {"wait until tick > 9", "wait until"}};
    for (auto [text, form] : forms) EXPECT_STREQ(point_named(world, text).form, form) << text;
    EXPECT_STREQ(point_named(world, "rule Rest when n > 3").name, "Rest");
}

TEST_F(Watching, TellsThePathAndTheGuards) {
    world.step();
    EXPECT_EQ(visited_nodes(world), (Lines{"tree: running", "select: running", "when hp < 5 and not seen: refused",
                                           "else: running", "check hp > 0: succeeded", "idle: running"}));
    EXPECT_EQ(traced_value(world, "hp < 5 and not seen"), "false");
    EXPECT_EQ(traced_value(world, "not seen"), "no value");
    world.step();
    EXPECT_EQ(point_named(world, "check hp > 0").outcome, ETHO_POINT_UNVISITED);
    EXPECT_EQ(point_named(world, "select").visits, 0u);
}

TEST_F(Watching, FollowsHandlersCallsAndAborts) {
    world.step();
    world.send(chosen, "Hit", {{"damage", etho_int(7)}});
    world.send(first, "Hit", {{"damage", etho_int(1)}});
    world.step();
    EXPECT_EQ(visited_nodes(world),
              (Lines{"tree: running", "select: running", "when hp < 5 and not seen: running", "Flee(hp + 1): running",
                     "tree Flee(live speed: int): running", "wait speed ticks: running", "else: aborted",
                     "idle: aborted", "on Hit(damage): succeeded", "hp -= damage: succeeded"}));
    EXPECT_EQ(traced_value(world, "damage"), "7");
    EXPECT_EQ(traced_value(world, "speed"), "4");
    EXPECT_EQ(traced_value(world, "hp + 1"), "4");
    etho_point test = point_named(world, "hp < 5");
    EXPECT_EQ((std::vector<uint32_t>{test.line, test.column, test.end_line, test.end_column}),
              (std::vector<uint32_t>{10, 18, 10, 24}));
    EXPECT_STREQ(test.name, "<");
}

TEST_F(Watching, ANewSelectionHasItsPathButNoValues) {
    world.step();
    world.require(etho_probe_select(world, first));
    etho_probe_report report;
    world.require(etho_probe_read(world, &report));
    EXPECT_FALSE(report.is_traced);
    EXPECT_EQ(visited_nodes(world), (Lines{"tree: running", "select: running", "else: running", "idle: running"}));
}

TEST_F(Watching, GoesOnAfterAReload) {
    world.step();
    reload(world, replaced(guard, "hp < 5", "hp < 50"));
    world.step();
    EXPECT_EQ(traced_value(world, "hp < 50"), "true");
    EXPECT_EQ(point_named(world, "wait speed ticks").outcome, ETHO_POINT_RUNNING);
}

TEST_F(Watching, RewindingShowsTheEarlierTick) {
    etho_recording *started;
    world.require(etho_recording_start(world, nullptr, &started));
    Recording recording(started);
    world.step(2);
    Lines before = visited_nodes(world);
    Snapshot saved = save(world);
    world.set(chosen, "hp", etho_int(1));
    world.step();
    ASSERT_NE(visited_nodes(world), before);
    world.require(etho_recording_seek(started, 2, world));
    EXPECT_EQ(visited_nodes(world), before);
    world.require(etho_world_restore(world, saved.get()));
    EXPECT_EQ(traced_value(world, "hp < 5"), "no value");
}

TEST(Traces, GiveEveryWireOfACircuit) {
    World world = selected_alone(R"(
circuit twice(x: int) -> int = held { block held = x * 2 }
agent A {
    var out = 0
    var broken = 0
    var names: list<text, 20> = ["a", "b"]
    circuit {
        block count: int = count + 1
        let sum = twice(count) + len(names)
        out = sum
        broken = 1 // (count - 3)
    }
})",
                                 4);
    EXPECT_EQ(traced_value(world, "count + 1"), "4");
    EXPECT_EQ(traced_value(world, "x * 2"), "6");
    EXPECT_EQ(traced_value(world, "twice(count)"), "4");
    EXPECT_EQ(traced_value(world, "sum"), "6");
    EXPECT_EQ(traced_value(world, "names"), "[a, b]");
    EXPECT_STREQ(point_named(world, "out = sum").name, "out");
    EXPECT_EQ(point_named(world, "broken = 1 // (count - 3)").outcome, ETHO_POINT_FAILED);
}

TEST(Traces, GiveScoresRulesAndStates) {
    World world = selected_alone(R"(
agent A {
    rule Never when tick > 100 { log "late" }
    tree { utility { score tick * 0.25 { succeed }; score 0.6 { fail } } }
    machine {
        state Shut { when tick == 2 -> Open; idle }
        state Open { when tick == 9 -> Shut; log "open" }
    }
})",
                                 2);
    EXPECT_EQ(visited_nodes(world),
              (Lines{"rule Never when tick > 100: refused", "tree: failed", "utility: failed",
                     "score tick * 0.25: refused", "score 0.6: failed", "fail: failed", "machine: running",
                     "state Shut: aborted", "when tick == 2 -> Open: succeeded", "idle: aborted", "state Open: running",
                     "log \"open\": succeeded"}));
    EXPECT_EQ(traced_value(world, "tick * 0.25"), "0.5");
}

TEST(Traces, OfTheWorldAndOfAnAddon) {
    Program base = compile("world { var n = 0; on tick { n += 2 } }\ntree Rest() { idle }");
    World world(base.get());
    world.require(etho_probe_select(world, etho_the_world()));
    world.step();
    EXPECT_EQ(point_named(world, "n += 2").outcome, ETHO_POINT_SUCCEEDED);

    etho_compile_def def = etho_compile_def_default();
    def.base = base.get();
    etho_addon addon;
    world.require(etho_world_add(world, compile("agent Guest { tree { check world.n > 3; Rest() } }", def).get(),
                                 nullptr, &addon));
    etho_kind guest;
    etho_agent agent;
    world.require(etho_addon_kind(world, addon, "Guest", &guest));
    world.require(etho_spawn(world, guest, 1, nullptr, 0, &agent));
    world.require(etho_probe_select(world, agent));
    world.step();
    EXPECT_EQ(traced_value(world, "world.n"), "4");
    EXPECT_EQ(point_named(world, "idle").outcome, ETHO_POINT_RUNNING);
    world.require(etho_world_drop(world, addon));
    EXPECT_THROW(point_named(world, "idle"), std::runtime_error);
}

TEST(Profile, CountsEachAgentOnceInEachNodeOnAnyThreads) {
    etho_world_def def = etho_world_def_default();
    def.threads = 3;
    World world("agent A { tree { if id % 4 == 0 { parallel all { idle; wait 9s } } else { check id < 10 } } }", def);
    world.require(etho_probe_select(world, world.spawn("A", 40000)));
    world.require(etho_probe_profile(world, counting_clock));
    world.step(2);
    for (const char *text : {"tree", "parallel all", "idle", "wait 9s"})
        EXPECT_EQ(point_named(world, text).running, 10000u) << text;
    etho_point check = point_named(world, "check id < 10");
    EXPECT_EQ((std::vector<uint64_t>{check.running, check.entries, check.successes, check.failures}),
              (std::vector<uint64_t>{0, 30000, 7, 29993}));
}

uint64_t &host_time() {
    static uint64_t time;
    return time;
}

TEST(Profile, ChargesAHostNodeWithItsTimeAndRunsItOnce) {
    Nodes nodes;
    nodes.add("Think", ETHO_ACTION, [](etho_call &) { return host_time() += 5, ETHO_RUNNING; });
    etho_compile_def def = etho_compile_def_default();
    def.nodes = nodes;
    World world(compile("agent A { tree { guard id >= 0 { Think() } } }", def).get());
    world.spawn("A", 50);
    world.require(etho_probe_profile(world, [] { return host_time(); }));
    world.step(2);
    EXPECT_EQ(point_named(world, "Think()").time, 250u);
    EXPECT_EQ(point_named(world, "guard id >= 0").time, 0u);
    world.require(etho_probe_select(world, etho_agent_from_id(3)));
    world.step();
    EXPECT_EQ(host_time(), 750u);
    EXPECT_EQ(point_named(world, "Think()").time, 250u);
}

TEST(Probe, RefusedMemoryLeavesTheWorldUnwatchedOrBrokenAndLeaksNothing) {
    Program program = compile(guard);
    for (size_t granted = 0, refusals = 1; refusals; granted++) {
        CountingAllocator memory;
        World world(program.get(), memory.world_def());
        etho_agent agent = world.spawn("Guard");
        memory.refuse_from = memory.refuse_to = memory.requests + granted;
        etho_breakpoint breakpoint{"main.etho", 9, 0, "hp == 10", false};
        etho_probe_report report;
        bool is_ready = !etho_probe_select(world, agent) && !etho_probe_break(world, &breakpoint, 1) &&
                        !etho_probe_read(world, &report) && !etho_world_step(world);
        refusals = memory.refusals;
        EXPECT_EQ(is_ready, !refusals) << granted;
    }
}

} // namespace
