// Programs added to a running world: what they can do, what they may not, and what is left when they go.
#include <sstream>

#include "counting_allocator.h"
#include "nodes.h"

namespace {

const char *const zoo = R"(
event Feed(amount: int)
event Alarm
extern instant action Roar
const RATION = 3
behaviour Belly { var food = 10 }
behaviour Collar { var tag = 0 }
tree Gorge() needs Belly { food += 100 }
world { var hay = 100; var fed = 0; on Feed(amount) { fed += amount } }
agent Keeper {
    has Belly
    var wage = 5
    var ticks = 0
    var pet: agent
    on tick { ticks += 1; send Alarm to pet }
})";

using Grants = std::vector<const char *>;

struct Addons : testing::Test {
    CountingAllocator memory;
    int roars = 0;
    Nodes nodes;
    Program base = compile(zoo);
    World world = open_zoo();
    etho_agent keeper = world.spawn("Keeper");

    World open_zoo() {
        nodes.add("Roar", ETHO_INSTANT_ACTION, [this](etho_call &) { return ++roars, ETHO_SUCCESS; });
        etho_world_def def = memory.world_def();
        def.nodes = nodes;
        return World(base.get(), def);
    }

    etho_compile_def def_with(const Grants &grants) {
        etho_compile_def def = memory.compile_def();
        def.base = base.get();
        def.grants = grants.data();
        def.grant_count = uint32_t(grants.size());
        return def;
    }

    etho_addon add(const std::string &source, const Grants &grants = {}, const etho_limits *limits = nullptr) {
        etho_addon addon{};
        world.require(etho_world_add(world, compile(source, def_with(grants)).get(), limits, &addon));
        return addon;
    }

    // The kind Beast must end in a fault, within bounded memory, and without harm to the world's own agent.
    void expect_contained(const std::string &source) {
        etho_addon addon = add(source);
        world.spawn("Beast");
        world.step(4);
        EXPECT_NE(world.fault_messages(), "");
        EXPECT_LE(etho_world_population(world), etho_addon_limits_default().agents + 1);
        EXPECT_LT(memory.peak, size_t(256) << 20);
        EXPECT_EQ(world.show(keeper, "ticks"), "4");
        ASSERT_EQ(etho_world_drop(world, addon), ETHO_OK);
        world.step();
        EXPECT_EQ(etho_world_population(world), 1u);
    }
};

TEST_F(Addons, AddAKindInMidGame) {
    world.step(2);
    add(R"(agent Beast {
        var keeper: Keeper
        on tick { log "{self} {RATION} {world.hay} {keeper.wage} {keeper.food}" }
        on Alarm { log "alarm from {sender}" } })");
    world.set(keeper, "pet", etho_reference(world.spawn("Beast", 1, {{"keeper", etho_reference(keeper)}})));
    EXPECT_EQ(world.run(), (Lines{"Beast#1 3 100 5 10", "alarm from Keeper#0"}));
    EXPECT_EQ(etho_kinds(world, nullptr, 0), 2u);
}

TEST_F(Addons, TheirBehavioursAttachToTheWorldsOwnAgents) {
    add("behaviour Hunger needs Belly { var pangs = 0; on tick { food -= 1; pangs += 1 } }", {"Belly"});
    world.attach(keeper, "Hunger");
    world.step(3);
    EXPECT_EQ(world.show(keeper, "food"), "7");
    EXPECT_EQ(world.show(keeper, "Hunger.pangs"), "3");
}

TEST_F(Addons, NamesMayRepeatAndEqualEventsAreShared) {
    etho_addon older = add(R"(event Howl(n: int)
        agent Beast { on Howl(n) { log "older hears {n}" } })");
    etho_addon newer = add(R"(event Howl(n: int)
        agent Beast { var other: agent; on tick { send Howl(7) to other } })");
    etho_kind older_kind{}, newer_kind{}, absent{};
    world.require(etho_addon_kind(world, older, "Beast", &older_kind));
    world.require(etho_addon_kind(world, newer, "Beast", &newer_kind));
    EXPECT_EQ(world.kind("Beast").bits, newer_kind.bits);
    EXPECT_EQ(etho_addon_kind(world, {}, "Beast", &absent), ETHO_ERR_NAME);
    EXPECT_EQ(etho_addon_kind(world, older, "Keeper", &absent), ETHO_ERR_NAME);
    etho_agent listener{};
    world.require(etho_spawn(world, older_kind, 1, nullptr, 0, &listener));
    world.spawn("Beast", 1, {{"other", etho_reference(listener)}});
    EXPECT_EQ(world.run(), Lines{"older hears 7"});

    world.require(etho_world_drop(world, newer));
    add("event Howl(words: text)\nagent Beast { var other: agent; on tick { send Howl(\"a\") to other } }");
    world.spawn("Beast", 1, {{"other", etho_reference(listener)}});
    EXPECT_EQ(world.run(), Lines{}) << "with other fields it is another event";
}

TEST_F(Addons, EachChangeToTheBaseNeedsItsGrant) {
    const std::pair<const char *, const char *> changes[] = {
        {"agent Beast { on tick { send Feed(1) to world } }", "Feed"},
        {"agent Beast { on tick { spawn Keeper } }", "Keeper"},
        {"agent Beast { var k: Keeper; on tick { destroy k } }", "Keeper"},
        {"agent Beast { on tick { attach Collar } }", "Collar"},
        {"agent Beast { on tick { Roar() } }", "Roar"},
        {"agent Beast { on tick { world.hay = 0 } }", "world.hay"},
        {"agent Beast { tree { take 1 from world.hay { } } }", "world.hay"},
        {"agent Beast { var k: Keeper; tree { claim k.wage { } } }", "Keeper.wage"},
        {"behaviour Curse needs Belly { on tick { food = 0 } }", "Belly"},
        {"behaviour Curse needs Belly { circuit { food = 0 } }", "Belly"},
        {"behaviour Curse needs Belly { tree { Gorge() } }", "Belly"},
        {"tree Zero(ref n: int) { n = 0 }\nbehaviour Curse needs Belly { tree { Zero(food) } }", "Belly"},
        {"behaviour Curse { on tick { detach Belly } }", "Belly"},
        {"behaviour Curse { on tick { destroy } }", "destroy"},
        {"behaviour Curse { on tick { clone() } }", "clone"},
    };
    for (const auto &[source, grant] : changes) {
        SCOPED_TRACE(source);
        Compiled refused = try_compile(source, def_with({"Alarm"}));
        EXPECT_EQ(refused.status, ETHO_ERR_PROGRAM);
        EXPECT_TRUE(holds(refused.report(), std::string("grant '") + grant));
        Compiled granted = try_compile(source, def_with({grant}));
        EXPECT_EQ(granted.status, ETHO_OK) << granted.report();
    }
}

TEST_F(Addons, GrantedChangesTakeEffect) {
    add("agent Beast { tree { send Feed(2) to world; Roar(); spawn Keeper; take 30 from world.hay { idle } } }",
        {"Feed", "Roar", "Keeper", "world.hay"});
    world.spawn("Beast");
    world.step(2);
    EXPECT_EQ(world.show(etho_the_world(), "fed"), "2");
    EXPECT_EQ(world.show(etho_the_world(), "hay"), "70");
    EXPECT_EQ(roars, 1);
    EXPECT_EQ(world.agents("Keeper").size(), 2u);
}

TEST_F(Addons, WaysAroundTheGrantsAreRefused) {
    const char *reads_a_file = "use \"" ETHO_SOURCE_DIR "/tests/scripts/statements/parts/units.etho\"";
    for (const char *source : {
             "agent Beast { on Alarm { destroy sender } }",
             "agent Beast { var k: Keeper; on tick { k.wage = 0 } }",
             "behaviour Curse { on tick { destroy self } }",
             "behaviour Curse { }\nagent Beast { var k: Keeper; on tick { attach Curse to k } }",
             "behaviour Curse needs Belly { on tick { Belly.food = 0 } }",
             "world { on tick { hay = 0 } }",
             "event Feed(amount: int)\nagent Beast { on tick { send Feed(1) to world } }",
             "extern instant action Roar\nagent Beast { on tick { Roar() } }",
             "event Cheat\nagent Beast { on tick { send Cheat to host } }",
             reads_a_file,
         })
        EXPECT_EQ(try_compile(source, def_with({})).status, ETHO_ERR_PROGRAM) << source;
    EXPECT_TRUE(holds(try_compile("", def_with({"Fead"})).report(), "Feed"));
}

TEST_F(Addons, AKeeperCannotBeDestroyedAsIfItWereABeast) {
    add("agent Beast { var prey: Beast; on Alarm { prey = sender; destroy prey } }");
    world.set(keeper, "pet", etho_reference(world.spawn("Beast")));
    world.step(2);
    EXPECT_TRUE(etho_alive(world, keeper));
}

TEST_F(Addons, MustFitTheWorld) {
    etho_addon addon{};
    EXPECT_EQ(etho_world_add(world, compile("agent Beast { }").get(), nullptr, &addon), ETHO_ERR_ARGUMENT);
    Program beast = compile("agent Beast { }", def_with({}));
    EXPECT_EQ(etho_world_add(World("agent Other { }"), beast.get(), nullptr, &addon), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_world_add(World(zoo), beast.get(), nullptr, &addon), ETHO_OK);
    etho_world *alone = nullptr;
    EXPECT_EQ(etho_world_create(beast.get(), nullptr, &alone), ETHO_ERR_ARGUMENT);
}

TEST_F(Addons, HaveLimitsOfTheirOwn) {
    etho_limits limits = etho_addon_limits_default();
    limits.agents = 5;
    limits.agent_work = 50;
    add("agent Beast { var n = 0; on tick { n = 0; spawn Beast; repeat 1000 { n += 1 } } }", {}, &limits);
    etho_agent beast = world.spawn("Beast");
    world.step(5);
    EXPECT_EQ(world.agents("Beast").size(), 5u);
    EXPECT_LE(world.get(beast, "n").as.integer, 50);
    EXPECT_EQ(etho_spawn(world, world.kind("Beast"), 1, nullptr, 0, nullptr), ETHO_ERR_LIMIT);
    EXPECT_EQ(etho_spawn(world, world.kind("Keeper"), 100, nullptr, 0, nullptr), ETHO_OK);
}

TEST_F(Addons, DroppingRunsHandlersAndLeavesStaleHandles) {
    etho_addon addon = add(R"(event Howl
        behaviour Fleas { var count = 1; tree { claim world.hay { idle } }; on detach { log "no fleas" } }
        agent Beast { on destroy { log "gone"; send Howl to all Beast; spawn Beast } })",
                           {"world.hay"});
    etho_kind kind = world.kind("Beast");
    etho_event howl = world.event("Howl");
    etho_behaviour fleas{};
    world.require(etho_addon_behaviour(world, addon, "Fleas", &fleas));
    etho_variable count = world.variable("Keeper", "Fleas.count");
    etho_agent beast = world.spawn("Beast");
    world.set(keeper, "pet", etho_reference(beast));
    world.attach(keeper, "Fleas");
    world.step(2);
    world.send(keeper, "Howl");
    world.require(etho_post(world, keeper, count, etho_int(2)));

    ASSERT_EQ(etho_world_drop(world, addon), ETHO_OK);
    EXPECT_EQ(world.output(), (Lines{"no fleas", "gone"}));
    add("event Growl\nbehaviour Ticks { var count = 1 }\nagent Other { }");
    world.step();
    EXPECT_EQ(etho_world_population(world), 1u);
    EXPECT_EQ(world.show(keeper, "pet"), "none");
    EXPECT_EQ(world.show(etho_the_world(), "hay"), "100");
    EXPECT_EQ(etho_agent_behaviours(world, keeper, nullptr, 0), 1u);

    etho_value value{};
    EXPECT_EQ(etho_kind_name(world, kind), nullptr);
    EXPECT_EQ(etho_world_drop(world, addon), ETHO_ERR_GONE);
    EXPECT_EQ(etho_spawn(world, kind, 1, nullptr, 0, nullptr), ETHO_ERR_GONE);
    EXPECT_EQ(etho_attach(world, keeper, fleas, nullptr, 0, nullptr), ETHO_ERR_GONE);
    EXPECT_EQ(etho_send(world, keeper, howl, nullptr, 0), ETHO_ERR_GONE);
    EXPECT_EQ(etho_get(world, keeper, count, &value), ETHO_ERR_GONE);
    EXPECT_EQ(etho_addon_kind(world, addon, "Beast", &kind), ETHO_ERR_GONE);
    EXPECT_EQ(etho_find_kind(world, "Beast", &kind), ETHO_ERR_NAME);
}

// Texts are collected in bulk, so each addon has a long one, and the peak is taken after the first collection.
TEST_F(Addons, MemoryStaysFlatAsTheyComeAndGo) {
    size_t settled = 0;
    for (int cycle = 0; cycle < 1000; cycle++) {
        std::string name = "Howl" + std::to_string(cycle);
        std::ostringstream source;
        source << "event " << name << "\nbehaviour Fleas { var name = \"" << name << repeated("z", 4000)
               << "\"; on tick { once bite { } } }\nagent Beast { has Fleas; on tick { send " << name
               << " to self; log \"{1 // (id - id)}\" } }";
        etho_addon addon = add(source.str());
        world.spawn("Beast", 20);
        world.attach(keeper, "Fleas");
        world.run(2);
        world.require(etho_world_drop(world, addon));
        if (cycle == 400) settled = memory.peak;
    }
    EXPECT_LE(memory.peak, settled + 8192);
}

TEST_F(Addons, EndlessLoopsAreContained) {
    expect_contained(R"(agent Beast { on tick { spawn 50 Beast }
        tree { do { retry 2147483647 { repeat 2147483647 { } } } finally { repeat 2147483647 { } } }
        on destroy { repeat 2147483647 { } } })");
}

TEST_F(Addons, SpawnBombsAreContained) {
    expect_contained("agent Beast { on spawn { spawn 2147483647 Beast }; on tick { repeat 9 { clone() } } }");
}

TEST_F(Addons, AgentsThatBreedAsTheyDieAreContained) {
    expect_contained("agent Beast { on spawn { destroy }; on destroy { spawn 3 Beast } }");
}

TEST_F(Addons, EventStormsAreContained) {
    expect_contained(R"(event E
        agent Beast { on tick { spawn 9 Beast; send E to self }; on E { repeat 9 { send E to all Beast } } })");
}

TEST_F(Addons, HugeTextIsContained) {
    expect_contained("agent Beast { var bag: list<text, 4096>\n on spawn { spawn 99 Beast }\n"
                     "on tick { repeat 4096 { push(bag, \"{id} {len(bag)} " +
                     repeated("x", 4000) + "\"); log \"{bag[0]}\" } } }");
}

TEST_F(Addons, HugeStateIsContained) {
    expect_contained("agent Beast { var a: list<vec3, 4096>; var b: list<vec3, 4096>; on spawn { spawn 99 Beast } }");
}

TEST_F(Addons, AnExplosionOfCallsIsRefusedBeforeItIsExpanded) {
    std::string source = "tree T0() { idle }\nagent Beast { tree { T60() } }\n";
    for (int depth = 0; depth < 60; depth++) {
        std::string call = "T" + std::to_string(depth) + "(); ";
        source += "tree T" + std::to_string(depth + 1) + "() { " + repeated(call, 2) + "}\n";
    }
    EXPECT_EQ(try_compile(source, def_with({})).status, ETHO_ERR_PROGRAM);
    EXPECT_LT(memory.peak, size_t(16) << 20);
}

} // namespace
