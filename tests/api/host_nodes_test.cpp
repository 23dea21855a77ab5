#include <functional>
#include <list>
#include <map>
#include <thread>
#include <utility>

#include "support.h"

namespace {

// Host nodes that record each call, as in "Walk entered".
class HostNodes : public testing::Test {
  protected:
    using Update = std::function<etho_outcome(etho_call &)>;
    etho_world_def def = etho_world_def_default();

    void supply(const char *name, Update update) {
        nodes.push_back({this, name, std::move(update)});
        table.push_back({name, forward, &nodes.back()});
    }
    void supply(const char *name, etho_outcome outcome) {
        supply(name, [=](etho_call &) { return outcome; });
    }

    World start(const std::string &source, uint32_t agents = 1) {
        def.host_nodes = table.data();
        def.host_node_count = uint32_t(table.size());
        World world(source, def);
        table.assign(table.size(), {});
        world.spawn("A", agents);
        return world;
    }

    Lines calls() { return std::exchange(recorded, {}); }

  private:
    struct Node {
        HostNodes *test;
        std::string name;
        Update update;
    };
    std::list<Node> nodes;
    std::vector<etho_host_node> table;
    Lines recorded;

    static etho_outcome forward(void *context, etho_call *call) {
        static const char *const moments[] = {" entered", " resumed", " updated", " aborted"};
        auto &node = *static_cast<Node *>(context);
        node.test->recorded.push_back(node.name + moments[call->moment]);
        return node.update(*call);
    }
};

etho_outcome pass_through(etho_call &call) {
    call.child = 0;
    return call.moment == ETHO_CHILD_UPDATED ? call.child_outcome : ETHO_TICK_CHILD;
}

TEST_F(HostNodes, AnActionKeepsItsStateForOneEntry) {
    std::vector<uint64_t> states;
    constexpr uint64_t stride = (uint64_t(1) << 40) + 1;
    supply("Walk", [&](etho_call &call) {
        states.push_back(call.state / stride);
        call.state += stride;
        return call.state == 3 * stride ? ETHO_SUCCESS : ETHO_RUNNING;
    });
    World world = start("extern action Walk\nagent A { tree { Walk(); log \"arrived at {tick}\" } }");
    EXPECT_EQ(world.run(4), Lines{"arrived at 3"});
    EXPECT_EQ(calls(), (Lines{"Walk entered", "Walk resumed", "Walk resumed", "Walk entered"}));
    EXPECT_EQ(states, (std::vector<uint64_t>{0, 1, 2, 0}));
}

TEST_F(HostNodes, ConditionsAndInstantActionsServeHandlers) {
    supply("IsOdd", [](etho_call &call) { return etho_agent_id(call.agent) % 2 ? ETHO_SUCCESS : ETHO_FAILURE; });
    supply("Beep", ETHO_SUCCESS);
    World world = start("extern condition IsOdd\nextern instant action Beep\n"
                        "agent A { on tick { IsOdd(); Beep(); log \"{id}\" } }",
                        4);
    EXPECT_EQ(world.run(), (Lines{"1", "3"}));
}

TEST_F(HostNodes, ValuesAreReadOnEntryLiveOnesAnewAndRefsWritten) {
    std::vector<int> seen;
    supply("Aim", [&](etho_call &call) {
        EXPECT_EQ(call.argument_count, 5u);
        EXPECT_STREQ(call.arguments[3].as.text, "name 1");
        EXPECT_EQ(call.arguments[4].as.real, 2.5f);
        for (int i = 0; i < 3; i++) seen.push_back(call.arguments[i].as.integer);
        call.arguments[0].as.integer = -1;
        call.arguments[2].as.integer += 1;
        return ETHO_RUNNING;
    });
    World world = start(R"(extern action Aim(fixed: int, live moving: int, ref shots: int, name: text, pace = 2.5)
        agent A {
            var shots = 0
            on tick { shots += 100 }
            tree { Aim(tick, shots: shots, moving: tick * 10, name: "name {tick}") }
        })");
    world.step(2);
    EXPECT_EQ(seen, (std::vector<int>{1, 10, 100, 1, 20, 201}));
    EXPECT_EQ(world.show(etho_agent_from_id(0), "shots"), "202");
}

TEST_F(HostNodes, RefsOfAnyTypeAreWrittenAndChecked) {
    etho_value items[] = {etho_int(4), etho_int(5)};
    supply("Fill", [&](etho_call &call) {
        call.arguments[0] = etho_text("from the host");
        call.arguments[1] = etho_list(items, 2);
        return ETHO_SUCCESS;
    });
    supply("Spoil", [](etho_call &call) {
        call.arguments[0] = etho_int(1);
        return ETHO_SUCCESS;
    });
    World world = start(R"(extern action Fill(ref name: text, ref bag: list<int, 2>)
        extern action Spoil(ref name: text)
        agent A {
            var bag: list<int, 2>
            tree { let name = ""; Fill(name, bag); invert { Spoil(name) }; log "{name} {bag}" }
        })");
    EXPECT_EQ(world.run(), Lines{"from the host [4, 5]"});
    EXPECT_TRUE(holds(world.fault_messages(), "Spoil"));
}

TEST_F(HostNodes, ADecoratorDrivesItsChildAndIsAbortedAfterIt) {
    supply("Around", pass_through);
    supply("Walk", ETHO_RUNNING);
    World world = start("extern decorator Around\nextern action Walk\n"
                        "agent A { tree { guard tick < 3 { Around() { Walk() } } } }");
    world.step();
    EXPECT_EQ(calls(), (Lines{"Around entered", "Walk entered", "Around updated"}));
    world.step();
    EXPECT_EQ(calls(), (Lines{"Around resumed", "Walk resumed", "Around updated"}));
    world.step(2);
    world.destroy();
    EXPECT_EQ(calls(), (Lines{"Walk aborted", "Around aborted"}));
}

TEST_F(HostNodes, ACompositeTicksChildrenInItsOwnOrder) {
    std::vector<etho_outcome> outcomes;
    supply("Backwards", [&](etho_call &call) {
        if (call.moment != ETHO_CHILD_UPDATED) {
            call.child = call.child_count;
        } else {
            outcomes.push_back(call.child_outcome);
            if (call.child_outcome == ETHO_FAILURE) return ETHO_SUCCESS;
        }
        return call.child-- == 0 ? ETHO_RUNNING : ETHO_TICK_CHILD;
    });
    World world = start(R"(extern composite Backwards
        agent A { tree {
            Backwards() { do { idle } finally { log "a aborted" }; { wait 1 tick; fail }; log "c" }
            log "over"
        } })");
    EXPECT_EQ(world.run(2), (Lines{"c", "c", "a aborted", "over"}));
    EXPECT_EQ(outcomes,
              (std::vector<etho_outcome>{ETHO_SUCCESS, ETHO_RUNNING, ETHO_RUNNING, ETHO_SUCCESS, ETHO_FAILURE}));
}

TEST_F(HostNodes, EveryWayOfBeingDroppedAbortsOnceWithTheState) {
    std::map<uint64_t, int> aborts;
    supply("Walk", [&](etho_call &call) {
        if (call.moment == ETHO_ENTERED) call.state = call.agent.bits + 100;
        if (call.moment == ETHO_ABORTED) aborts[call.state - 101]++;
        return ETHO_RUNNING;
    });
    World world = start(R"(extern action Walk
        behaviour Legs { tree {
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

TEST_F(HostNodes, DestroyingTheWorldAbortsInnermostFirstAndRunsNoEthoCode) {
    supply("Around", pass_through);
    supply("Beep", ETHO_SUCCESS);
    supply("Walk", [](etho_call &call) {
        EXPECT_STREQ(call.arguments[0].as.text, "home 0");
        return ETHO_RUNNING;
    });
    World world = start(R"(extern decorator Around
        extern action Walk(goal: text)
        extern instant action Beep
        agent A { tree { do { Around() { Walk("home {id}") } } finally { Beep() } }; on destroy { Beep() } })");
    world.step();
    calls();
    world.destroy();
    EXPECT_EQ(calls(), (Lines{"Walk aborted", "Around aborted"}));
}

TEST_F(HostNodes, ErrorsAndImpossibleAnswersAreFaultsThatFailTheNode) {
    supply("Broken", ETHO_NODE_ERROR);
    supply("Lingers", ETHO_RUNNING);
    supply("Childless", ETHO_TICK_CHILD);
    supply("Endless", ETHO_TICK_CHILD);
    supply("Strays", [](etho_call &call) {
        call.child = 1;
        return ETHO_TICK_CHILD;
    });
    def.limits.agent_work = 100;
    World world = start(R"(extern action Broken; extern condition Lingers; extern action Childless
        extern decorator Strays; extern action Absent; extern decorator Endless
        agent A { var recovered = false; tree { fallback {
            Broken(); Lingers(); Childless(); Strays() { succeed }; Absent(); Endless() { succeed }
            recovered = true
        } } })");
    world.step();
    EXPECT_EQ(world.show(etho_agent_from_id(0), "recovered"), "true");
    for (const char *cause : {"Broken", "Lingers", "Childless", "Strays", "Absent", "budget"})
        EXPECT_TRUE(holds(world.fault_messages(), cause));
}

TEST_F(HostNodes, AFaultInALiveArgumentAbortsTheNode) {
    supply("Aim", ETHO_RUNNING);
    World world = start("extern action Aim(live n: int)\nagent A { tree { try { Aim(1 // (2 - tick)) }; idle } }");
    world.step(3);
    EXPECT_EQ(calls(), (Lines{"Aim entered", "Aim aborted"}));
}

TEST_F(HostNodes, MayPostButNotCallIntoTheWorld) {
    etho_world *running = nullptr;
    etho_kind kind{};
    etho_variable n{};
    supply("Meddle", [&](etho_call &call) {
        etho_value value{};
        EXPECT_EQ(etho_world_step(running), ETHO_ERR_STATE);
        EXPECT_EQ(etho_world_settle(running), ETHO_ERR_STATE);
        EXPECT_EQ(etho_spawn(running, kind, 1, nullptr, 0, nullptr), ETHO_ERR_STATE);
        EXPECT_EQ(etho_destroy(running, call.agent), ETHO_ERR_STATE);
        EXPECT_EQ(etho_get(running, call.agent, n, &value), ETHO_ERR_STATE);
        EXPECT_EQ(etho_set(running, call.agent, n, etho_int(1)), ETHO_ERR_STATE);
        EXPECT_EQ(etho_post(running, call.agent, n, etho_int(7)), ETHO_OK);
        return ETHO_RUNNING;
    });
    World world = start("extern action Meddle\nagent A { var n = 0; tree { Meddle() }; on tick { log \"{n}\" } }");
    running = world;
    kind = world.kind("A");
    n = world.variable("A", "n");
    EXPECT_EQ(world.run(2), (Lines{"0", "7"}));
    world.destroy();
    EXPECT_EQ(calls().back(), "Meddle aborted");
}

TEST_F(HostNodes, RunOnTheSteppingThread) {
    std::thread::id stepping = std::this_thread::get_id();
    supply("Where", [&](etho_call &) { return std::this_thread::get_id() == stepping ? ETHO_FAILURE : ETHO_SUCCESS; });
    def.threads = 4;
    World world = start("extern condition Where\nagent A { on tick { Where(); log \"elsewhere\" } }", 20000);
    EXPECT_EQ(world.run(2).size(), 0u);
    EXPECT_EQ(calls().size(), 40000u);
}

} // namespace
