#include <atomic>
#include <map>
#include <set>
#include <thread>

#include "nodes.h"

namespace {

struct HostNodes : testing::Test, Nodes {
    etho_agent first = etho_agent_from_id(0);
};

TEST_F(HostNodes, AnActionKeepsItsStateForOneEntry) {
    std::vector<uint64_t> states;
    constexpr uint64_t stride = (uint64_t(1) << 40) + 1;
    add("Walk", ETHO_ACTION, [&](etho_call &call) {
        states.push_back(state_of<uint64_t>(call) / stride);
        return (state_of<uint64_t>(call) += stride) == 2 * stride ? ETHO_SUCCESS : ETHO_RUNNING;
    });
    World world = start("agent A { tree { Walk(); log \"arrived at {tick}\" } }");
    EXPECT_EQ(world.run(3), Lines{"arrived at 2"});
    EXPECT_EQ(calls(), (Lines{"Walk initialize", "Walk update", "Walk update", "Walk success", "Walk initialize",
                              "Walk update"}));
    EXPECT_EQ(states, (std::vector<uint64_t>{0, 1, 0}));
}

TEST_F(HostNodes, ConditionsAndInstantActionsServeHandlers) {
    add("IsOdd", ETHO_CONDITION,
        [](etho_call &call) { return etho_agent_id(etho_call_agent(&call)) % 2 ? ETHO_SUCCESS : ETHO_FAILURE; });
    add("Beep", ETHO_INSTANT_ACTION, ETHO_SUCCESS);
    EXPECT_EQ(start("agent A { on tick { IsOdd(); Beep(); log \"{id}\" } }", 4).run(), (Lines{"1", "3"}));
}

TEST_F(HostNodes, ValuesAreReadOnEntryLiveOnesAnewAndRefsWritten) {
    std::vector<int> seen;
    auto aim = [&](etho_call &call) {
        EXPECT_STREQ(etho_call_get(&call, 3).as.text, "name 1");
        EXPECT_EQ(*etho_call_float(&call, 4), 2.5f);
        for (uint32_t i = 0; i < 3; i++) seen.push_back(*etho_call_int(&call, i));
        *etho_call_int(&call, 2) += 1;
        return ETHO_RUNNING;
    };
    add("Aim", ETHO_ACTION, aim,
        {parameter("fixed", "int"), parameter("moving", "int", ETHO_LIVE), parameter("shots", "int", ETHO_OUT),
         parameter("name", "text"), parameter("pace", "float", ETHO_IN, "2.5")});
    World world = start(R"(agent A {
            var shots = 0
            on tick { shots += 100 }
            tree { Aim(shots, shots: shots, moving: tick * 10, name: "name {tick}") }
        })");
    world.step(2);
    EXPECT_EQ(seen, (std::vector<int>{100, 10, 100, 100, 20, 201}));
    EXPECT_EQ(world.show(first, "shots"), "202");
}

TEST_F(HostNodes, ARefMayBeALocalAPartOrAnItem) {
    auto bump = [](etho_call &call) {
        *etho_call_float(&call, 0) += 1;
        *etho_call_float(&call, 0) += *etho_call_float(&call, 1);
        return ETHO_SUCCESS;
    };
    Parameters parameters{parameter("x", "float", ETHO_OUT), parameter("by", "float")};
    add("Bump", ETHO_INSTANT_ACTION, bump, parameters);
    add("Slowly", ETHO_ACTION, bump, parameters);
    for (std::string call : {"Bump", "Slowly"}) {
        World world = start("agent A { var v = vec2(1, 2); var w = 5.0; var all: list<float, 2> = [1, 2]\n"
                            "tree { let n = 1.0; " +
                            call + "(n, 1); " + call + "(v.y, 2); " + call + "(all[1], 3); " + call +
                            "(w, w); log \"{n} {v} {all} {w}\" } }");
        EXPECT_EQ(world.run(), Lines{"3 (1, 5) [1, 6] 11"}) << call;
    }
}

TEST_F(HostNodes, RefsOfAnyTypeAreWrittenAndChecked) {
    etho_value items[] = {etho_int(4), etho_int(5)};
    auto fill = [&](etho_call &call) {
        EXPECT_EQ(etho_call_get(&call, 1).as.list.items[0].as.integer, 9);
        etho_call_set(&call, 0, etho_text("from the host"));
        etho_call_set(&call, 1, etho_list(items, 2));
        etho_call_set(&call, 2, etho_member("angry"));
        return ETHO_SUCCESS;
    };
    auto spoil = [](etho_call &call) { return etho_call_set(&call, 0, etho_int(1)), ETHO_SUCCESS; };
    add("Fill", ETHO_ACTION, fill,
        {parameter("name", "text", ETHO_OUT), parameter("bag", "list<int,2>", ETHO_OUT),
         parameter("mood", "Mood", ETHO_OUT)});
    add("Spoil", ETHO_ACTION, spoil, {parameter("name", "text", ETHO_OUT)});
    add("Overstep", ETHO_ACTION, spoil, {parameter("n", "int")});
    World world = start(R"(enum Mood { calm, angry }
        agent A {
            var bag: list<int, 2> = [9]
            var mood: Mood
            tree {
                let name = ""
                Fill(name, bag, mood); invert { Spoil(name) }; invert { Overstep(2) }
                log "{name} {bag} {mood}"
            }
        })");
    EXPECT_EQ(world.run(), Lines{"from the host [4, 5] angry"});
    EXPECT_TRUE(holds(world.fault_messages(), "'Spoil' wrote a value that does not fit: 'name' needs a text"));
    EXPECT_TRUE(holds(world.fault_messages(), "'Overstep' wrote to a parameter that is not 'ref'"));
}

TEST_F(HostNodes, ADecoratorDrivesItsChildAndIsAbortedAfterIt) {
    add("Around", ETHO_DECORATOR, ETHO_TICK_CHILD);
    add("Walk", ETHO_ACTION, ETHO_RUNNING);
    World world = start("agent A { tree { guard tick < 3 { Around() { Walk() } } } }");
    world.step();
    EXPECT_EQ(calls(), (Lines{"Around initialize", "Around update", "Walk initialize", "Walk update", "Around child"}));
    world.step();
    EXPECT_EQ(calls(), (Lines{"Around update", "Walk update", "Around child"}));
    world.step(2);
    world.destroy();
    EXPECT_EQ(calls(), (Lines{"Walk aborted", "Around aborted"}));
}

TEST_F(HostNodes, ADecoratorWithNoHooksPassesItsChildThrough) {
    add(node_def("Plain", ETHO_DECORATOR));
    EXPECT_EQ(
        start("agent A { tree { Plain() { wait 1 tick }; log \"{tick}\"; Plain() { fail }; log \"no\" } }").run(3),
        Lines{"2"});
}

TEST_F(HostNodes, ACompositeTicksChildrenInItsOwnOrderAndEndsAfterThem) {
    std::vector<etho_outcome> outcomes;
    auto from_last = [](etho_call &call) { return call.child = call.batch->child_count - 1, ETHO_TICK_CHILD; };
    add("Backwards", ETHO_COMPOSITE, from_last).child_updated = [&](etho_call &call, etho_outcome of) {
        outcomes.push_back(of);
        if (of == ETHO_FAILURE) return ETHO_SUCCESS;
        return call.child == 0 ? ETHO_RUNNING : (call.child--, ETHO_TICK_CHILD);
    };
    add("Walk", ETHO_ACTION, ETHO_RUNNING);
    World world = start("agent A { tree { Backwards() { Walk(); { wait 1 tick; fail }; log \"c\" }; log \"over\" } }");
    EXPECT_EQ(world.run(2), (Lines{"c", "c", "over"}));
    EXPECT_EQ(outcomes, (std::vector{ETHO_SUCCESS, ETHO_RUNNING, ETHO_RUNNING, ETHO_SUCCESS, ETHO_FAILURE}));
    Lines all = calls();
    EXPECT_EQ(Lines(all.end() - 2, all.end()), (Lines{"Walk aborted", "Backwards success"}));
}

TEST_F(HostNodes, ACompositeCanAbortOneChild) {
    auto update = [](etho_call &call) {
        return call.child = 0, call.batch->entered ? ETHO_TICK_CHILD : ETHO_ABORT_CHILD;
    };
    add("Restart", ETHO_COMPOSITE, update).child_updated = [](etho_call &call, etho_outcome of) {
        if (of == ETHO_ABORTED) return ETHO_TICK_CHILD;
        return ++call.child < 2 ? ETHO_TICK_CHILD : ETHO_RUNNING;
    };
    World world = start(R"(tree Part(name: text) { log "{name} in"; do { idle } finally { log "{name} out" } }
        agent A { tree { Restart() { Part("a"); Part("b") } } })");
    EXPECT_EQ(world.run(2), (Lines{"a in", "b in", "a out", "a in"}));
}

TEST_F(HostNodes, ASuspendedCompositeIsCalledOnlyWhenAChildEnds) {
    add("All", ETHO_COMPOSITE, ETHO_TICK_CHILD).child_updated = [](etho_call &call, etho_outcome of) {
        if (call.batch->tick == 1) return ++call.child < 3 ? ETHO_TICK_CHILD : ETHO_SUSPENDED;
        EXPECT_EQ(of, ETHO_SUCCESS);
        return ++state_of<int>(call) == 3 ? ETHO_SUCCESS : ETHO_SUSPENDED;
    };
    World world = start(R"(agent A { var n = 0; tree {
        All() { wait 3 ticks; until tick == 6 { n += 1 }; wait 3 ticks }
        log "{tick} {n}"
    } })");
    world.step();
    calls();
    EXPECT_EQ(world.run(5), Lines{"6 5"});
    EXPECT_EQ(calls(), (Lines{"All child", "All child", "All child", "All success"}));
}

TEST_F(HostNodes, ASuspendedActionSleepsUntilAnyThreadWakesIt) {
    std::vector<etho_waker> wakers;
    add("Fetch", ETHO_ACTION, [&](etho_call &call) {
        if (!call.batch->entered) return ETHO_SUCCESS;
        wakers.push_back(etho_call_waker(&call));
        return ETHO_SUSPENDED;
    });
    World world = start("agent A { tree { Fetch(); log \"{id}\"; idle } }", 3000);
    world.step();
    calls();
    world.step(5);
    EXPECT_EQ(calls(), Lines{});
    world.require(etho_destroy(world, etho_agent_from_id(7)));
    std::atomic<bool> done = false;
    std::thread other([&] {
        for (const etho_waker &each : wakers) EXPECT_EQ(etho_wake(&each), ETHO_OK);
        done = true;
    });
    size_t woken = 0;
    while (!done) woken += world.run().size();
    other.join();
    EXPECT_EQ(woken + world.run().size(), 2999u);
}

TEST_F(HostNodes, EveryWayOfBeingDroppedAbortsOnceWithTheState) {
    std::map<uint64_t, int> aborts;
    auto walk = [](etho_call &call) { return state_of<uint64_t>(call) = etho_call_agent(&call).bits, ETHO_RUNNING; };
    add("Walk", ETHO_ACTION, walk).terminate = [&](etho_call &call, etho_outcome) {
        aborts[state_of<uint64_t>(call) - 1]++;
    };
    World world = start(R"(behaviour Legs { tree {
            parallel any { parallel all { Walk(); idle }; wait until id == 0 and tick == 2 }
            idle
        } }
        agent A { has Legs; on tick { if id == 1 { destroy }; if id == 2 { detach Legs } } })",
                        6);
    world.step(2);
    world.require(etho_detach(world, etho_agent_from_id(3), world.behaviour("Legs")));
    world.require(etho_destroy(world, etho_agent_from_id(4)));
    world.step();
    EXPECT_EQ(aborts, (std::map<uint64_t, int>{{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}}));
    world.destroy();
    EXPECT_EQ(aborts, (std::map<uint64_t, int>{{0, 1}, {1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}}));
}

// F49
TEST_F(HostNodes, RemovalAbortsInnermostFirstWhileVariablesCanBeRead) {
    add("Around", ETHO_DECORATOR, ETHO_TICK_CHILD);
    add("Beep", ETHO_INSTANT_ACTION, ETHO_SUCCESS);
    add("Walk", ETHO_ACTION, ETHO_RUNNING, {parameter("goal", "text"), parameter("hp", "int", ETHO_OUT)}).terminate =
        [](etho_call &call, etho_outcome) {
            EXPECT_STREQ(etho_call_get(&call, 0).as.text, "home 0");
            EXPECT_EQ(*etho_call_int(&call, 1), 7);
        };
    for (bool by_itself : {false, true}) {
        World world = start(R"(agent A {
            var hp = 0; var doomed = false
            tree { do { Around() { parallel all { Walk("home {id}", hp); { hp = 7; if doomed { destroy } } } } }
                   finally { Beep() } }
        })");
        world.set(first, "doomed", etho_bool(by_itself));
        world.step();
        world.destroy();
        Lines all = calls(), ending(all.begin() + 5, all.end());
        Lines expected{"Walk aborted", "Around aborted"};
        if (by_itself) expected.insert(expected.end(), {"Beep initialize", "Beep update", "Beep success"});
        EXPECT_EQ(ending, expected);
    }
}

// F54
TEST_F(HostNodes, AnErrorNamesItsAgentAndPlaceAndSparesTheOthers) {
    auto open = [](etho_call &call) {
        bool jammed = *etho_call_int(&call, 0) == 2 && etho_agent_id(etho_call_agent(&call)) == 1;
        return jammed ? etho_call_error(&call, "the door is jammed") : ETHO_SUCCESS;
    };
    add("Open", ETHO_ACTION, open, {parameter("door", "int")});
    World world = start("agent A { tree { Open(1)\nfallback { Open(2); log \"{id} climbs\" }\nOpen(3) } }", 3);
    EXPECT_EQ(world.run(), Lines{"1 climbs"});
    ASSERT_EQ(world.faults().size(), 1u);
    etho_fault fault = world.faults()[0];
    EXPECT_STREQ(fault.message, "the host node 'Open' reported an error: the door is jammed, in A");
    EXPECT_EQ(etho_agent_id(fault.agent), 1u);
    EXPECT_STREQ(fault.file, "main.etho");
    EXPECT_EQ(std::make_pair(fault.line, fault.column), std::make_pair(2u, 12u));
}

TEST_F(HostNodes, ImpossibleAnswersAreFaultsThatFailTheNode) {
    add("Broken", ETHO_ACTION, ETHO_NODE_ERROR);
    add("Lingers", ETHO_CONDITION, ETHO_SUSPENDED);
    add("Childless", ETHO_ACTION, ETHO_TICK_CHILD);
    add("Babbles", ETHO_ACTION, ETHO_ABORTED);
    add("Endless", ETHO_DECORATOR, ETHO_TICK_CHILD).child_updated = [](auto &, auto) { return ETHO_TICK_CHILD; };
    add("Strays", ETHO_DECORATOR, [](etho_call &call) { return call.child = 1, ETHO_TICK_CHILD; });
    etho_world_def def = etho_world_def_default();
    def.limits.agent_work = 100;
    World world = start(R"(extern action Absent
        agent A { var recovered = false; tree { fallback {
            Broken(); Lingers(); Childless(); Babbles(); Strays() { succeed }; Absent(); Endless() { succeed }
            recovered = true
        } } })",
                        1, def);
    world.step();
    EXPECT_EQ(world.show(first, "recovered"), "true");
    for (const char *cause : {"Broken", "Lingers", "Childless", "Babbles", "Strays", "Absent", "budget"})
        EXPECT_TRUE(holds(world.fault_messages(), cause));
    EXPECT_EQ(calls().back(), "Endless aborted");
}

TEST_F(HostNodes, AFaultInAnArgumentAbortsTheNodeOnce) {
    add("Aim", ETHO_ACTION, ETHO_RUNNING, {parameter("n", "int", ETHO_LIVE)});
    add("Hold", ETHO_ACTION, ETHO_RUNNING, {parameter("n", "int", ETHO_OUT)});
    World aiming = start("agent A { tree { try { Aim(1 // (2 - tick)) }; idle } }");
    aiming.step(3);
    EXPECT_EQ(calls(), (Lines{"Aim initialize", "Aim update", "Aim aborted"}));
    World holding = start("agent A { var all = [1]; tree { try { Hold(all[0]) }; idle }\n"
                          "on late tick { all = [] } }");
    holding.step(3);
    EXPECT_EQ(calls(), (Lines{"Hold initialize", "Hold update", "Hold aborted"}));
}

TEST_F(HostNodes, MayPostButNotCallIntoTheWorld) {
    etho_world *running = nullptr;
    etho_kind kind{};
    etho_variable n{};
    add("Meddle", ETHO_ACTION, [&](etho_call &) {
        etho_value value{};
        EXPECT_EQ(etho_world_step(running), ETHO_ERR_STATE);
        EXPECT_EQ(etho_world_settle(running), ETHO_ERR_STATE);
        EXPECT_EQ(etho_spawn(running, kind, 1, nullptr, 0, nullptr), ETHO_ERR_STATE);
        EXPECT_EQ(etho_destroy(running, first), ETHO_ERR_STATE);
        EXPECT_EQ(etho_get(running, first, n, &value), ETHO_ERR_STATE);
        EXPECT_EQ(etho_set(running, first, n, etho_int(1)), ETHO_ERR_STATE);
        EXPECT_EQ(etho_set_paused(running, first, true), ETHO_ERR_STATE);
        EXPECT_EQ(etho_post(running, first, n, etho_int(7)), ETHO_OK);
        return ETHO_RUNNING;
    });
    World world = start("agent A { var n = 0; tree { Meddle() }; on tick { log \"{n}\" } }");
    running = world;
    kind = world.kind("A");
    n = world.variable("A", "n");
    EXPECT_EQ(world.run(2), (Lines{"0", "7"}));
}

TEST_F(HostNodes, TheBatchFormGetsTheVariablesOwnColumn) {
    struct Seen {
        const uint32_t *column;
        uint32_t calls, rows;
    } seen{};
    Parameters parameters{parameter("n", "int", ETHO_OUT), parameter("by", "int")};
    etho_node_def def = node_def("Count", ETHO_ACTION, parameters);
    def.context = &seen;
    def.update_batch = [](const etho_batch *batch) {
        auto &into = *static_cast<Seen *>(batch->context);
        into = {batch->ports[0].words, into.calls + 1, into.rows + batch->count};
        EXPECT_EQ(batch->ports[1].step, 0u);
        for (uint32_t i = 0; i < batch->count; i++) {
            uint32_t row = batch->rows[i];
            batch->ports[0].words[row] += batch->ports[1].words[0];
            batch->outcomes[row] = ++batch->state[0][row] < 3 ? ETHO_RUNNING : ETHO_SUCCESS;
        }
    };
    add(def);
    World world = start("agent A { var n = 0; tree { Count(n, 5); idle } }", 200);
    world.step(5);
    etho_column column;
    world.require(etho_get_column(world, world.kind("A"), world.variable("A", "n"), &column));
    EXPECT_EQ(seen.column, column.parts[0]);
    EXPECT_EQ(std::make_pair(seen.calls, seen.rows), std::make_pair(3u, 600u));
    EXPECT_EQ(world.show(etho_agent_from_id(199), "n"), "15");
}

TEST_F(HostNodes, RunOnTheSteppingThreadUnlessThreadSafe) {
    for (bool thread_safe : {false, true}) {
        // Each job runs to its end on a thread of its own, before the stepping thread can take its work.
        etho_world_def threaded = etho_world_def_default();
        threaded.threads = 4;
        threaded.jobs.enqueue = [](void *, etho_job *job, void *argument) -> void * {
            return std::thread(job, argument).join(), nullptr;
        };
        threaded.jobs.finish = [](void *, void *) {};
        std::set<std::thread::id> threads;
        etho_node_def def = node_def("Where", ETHO_CONDITION);
        def.context = &threads;
        def.thread_safe = thread_safe;
        def.update = [](etho_call *call) {
            return static_cast<std::set<std::thread::id> *>(call->context)->insert(std::this_thread::get_id()),
                   ETHO_SUCCESS;
        };
        Nodes own;
        own.add(def);
        own.start("agent A { var n = 0; on tick { Where(); n += 1; n *= 3 } }", 40000, threaded).step();
        EXPECT_EQ(threads != std::set{std::this_thread::get_id()}, thread_safe);
    }
}

} // namespace
