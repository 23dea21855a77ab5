#include "nodes.h"

namespace {

struct HostRefs : testing::Test, Nodes {};

TEST_F(HostRefs, AnItemKeepsTheIndexThatItHadOnEntry) {
    auto count = [](etho_call &call) { return ++*etho_call_int(&call, 0) == 3 ? ETHO_SUCCESS : ETHO_RUNNING; };
    add("Count", ETHO_ACTION, count, {parameter("n", "int", ETHO_OUT)});
    World world = start(R"(agent A { var all = [0, 0, 0, 0]; tree { Count(all[tick]); log "{all}" } })");
    EXPECT_EQ(world.run(3), Lines{"[0, 3, 0, 0]"});
}

TEST_F(HostRefs, OneThatIsLeftAloneDoesNotUndoAWriteToItsAlias) {
    auto raise = [](etho_call &call) { return *etho_call_int(&call, 0) += 1, ETHO_SUCCESS; };
    Parameters parameters{parameter("a", "int", ETHO_OUT), parameter("b", "int", ETHO_OUT),
                          parameter("c", "int", ETHO_LIVE)};
    add("Now", ETHO_INSTANT_ACTION, raise, parameters);
    add("Slowly", ETHO_ACTION, raise, parameters);
    for (std::string call : {"Now", "Slowly"}) {
        World world =
            start("agent A { var all = [1]; var w = 5; tree { let n = 8; " + call + "(all[0], all[id], all[0]); " +
                  call + "(w, w, w); " + call + "(n, n, n); log \"{all} {w} {n}\" } }");
        EXPECT_EQ(world.run(), Lines{"[2] 6 9"}) << call;
    }
}

TEST_F(HostRefs, BitsThatAreNoValueAreClearedWithAFault) {
    auto spoil = [](etho_call &call) { return *etho_call_int(&call, 0) = *etho_call_int(&call, 1), ETHO_SUCCESS; };
    for (auto [name, type] :
         {std::pair{"Flag", "bool"}, {"Feel", "Mood"}, {"Say", "text"}, {"Aim", "B"}, {"Fill", "list<int, 2>"}})
        add(name, ETHO_ACTION, spoil, {parameter("it", type, ETHO_OUT), parameter("bits", "int")});
    World world = start(R"(enum Mood { calm, angry }
        agent B { }
        agent A {
            var flag = false; var mood: Mood; var name = "a"; var foe: B; var bag: list<int, 2> = [1]
            tree {
                let empty = ""; Flag(flag, 2); Feel(mood, 1)
                fallback { Feel(mood, 2); Say(name, 9999); Aim(foe, 1); Aim(foe, 50); Fill(bag, 9999); succeed }
                log "{flag == true} {int(mood)} {name == empty} {foe == none} {bag}"
            }
        })");
    EXPECT_EQ(world.run(), Lines{"true 0 true true []"});
    EXPECT_EQ(world.faults().size(), 5u);
    EXPECT_TRUE(holds(world.fault_messages(), "'Feel' wrote bits that are no value of its type to it"));
}

// F54
TEST_F(HostRefs, AFaultNamesTheCallsAndStatesThatLedToIt) {
    add("Open", ETHO_ACTION, ETHO_NODE_ERROR);
    add("Around", ETHO_DECORATOR, ETHO_TICK_CHILD);
    World world = start("tree Enter { Around() { Open() } }\nagent A { machine {\nstate Raid {\nEnter() } } }");
    world.step();
    ASSERT_EQ(world.faults().size(), 1u);
    EXPECT_STREQ(world.faults()[0].message,
                 "the host node 'Open' reported an error, in A > Raid (line 3) > Enter (line 4) > Around (line 1)");
}

} // namespace
