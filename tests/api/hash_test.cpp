// What changes the hash of a world, and what must not.
#include "support.h"

#include <cmath>
#include <set>

namespace {

const char *const source = R"(
behaviour Hat { var size = 0 }
agent A {
    var n = 0
    var m = 0
    var flag = false
    var at: vec2
    var wide: double
    var name = ""
    var friend: agent
    var bag: list<float, 3>
})";

TEST(Hash, EveryValueOfEveryAgentCounts) {
    const etho_value zeros[] = {etho_float(0), etho_float(0)},
                     ordered[] = {etho_float(1), etho_float(2), etho_float(1)};
    const Arguments changes = {{"n", etho_int(INT32_MIN)},
                               {"m", etho_int(INT32_MIN)},
                               {"flag", etho_bool(true)},
                               {"at", etho_vec2(1, 0)},
                               {"at", etho_vec2(0, 1)},
                               {"at", etho_vec2(-0.0f, -0.0f)},
                               {"wide", etho_double(1)},
                               {"wide", etho_double(-1)},
                               {"name", etho_text("a")},
                               {"name", etho_text("b")},
                               {"friend", etho_reference(etho_agent_from_id(3))},
                               {"bag", etho_list(zeros, 1)},
                               {"bag", etho_list(zeros, 2)},
                               {"bag", etho_list(ordered, 2)},
                               {"bag", etho_list(ordered + 1, 2)}};
    World world(source), untouched(source);
    world.spawn("A", 1100);
    etho_agent plain = untouched.spawn("A", 1100);
    std::set<uint64_t> seen = {world.hash()};
    for (uint64_t id : {0, 511, 512, 1099}) {
        etho_agent agent = etho_agent_from_id(id);
        for (const etho_argument &change : changes) {
            world.set(agent, change.name, change.value);
            EXPECT_TRUE(seen.insert(world.hash()).second) << change.name << " of " << id;
            world.set(agent, change.name, untouched.get(plain, change.name));
        }
        world.attach(agent, "Hat");
        EXPECT_TRUE(seen.insert(world.hash()).second) << id;
        world.set(agent, "Hat.size", etho_int(9));
        EXPECT_TRUE(seen.insert(world.hash()).second) << id;
        world.require(etho_detach(world, agent, world.behaviour("Hat")));
    }
    // The lists and the detached hats have left stale words behind.
    EXPECT_EQ(world.hash(), untouched.hash());
}

TEST(Hash, AllNansAreOne) {
    auto hash_with = [](float nan) {
        World world(source);
        etho_value item = etho_float(nan);
        world.spawn("A", 1, {{"at", etho_vec2(nan, 1)}, {"wide", etho_double(nan)}, {"bag", etho_list(&item, 1)}});
        return world.hash();
    };
    EXPECT_EQ(hash_with(NAN), hash_with(-std::nanf("7")));
    EXPECT_NE(hash_with(NAN), hash_with(INFINITY));
}

} // namespace
