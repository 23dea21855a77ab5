// A world as a whole: its life, output, faults and hash.
#include <functional>
#include <set>

#include "support.h"

namespace {

TEST(World, StartsAtTickZeroWithItsStartSettled) {
    World world("world { rate 50; on start { spawn 2 A } }\nagent A { on spawn { log \"born\" } }");
    EXPECT_EQ(etho_world_tick(world), 0u);
    EXPECT_EQ(etho_world_rate(world), 50u);
    EXPECT_EQ(etho_world_threads(world), 1u);
    EXPECT_EQ(etho_world_population(world), 2u);
    EXPECT_TRUE((std::set<std::string>{"scalar", "sse", "avx2", "avx512", "neon"}.count(etho_world_simd(world))));
    EXPECT_EQ(world.output(), (Lines{"born", "born"}));
    world.step(3);
    EXPECT_EQ(etho_world_tick(world), 3u);
}

TEST(World, NeedsNoDef) {
    etho_world *world = nullptr;
    ASSERT_EQ(etho_world_create(compile("").get(), nullptr, &world), ETHO_OK);
    EXPECT_EQ(etho_world_rate(world), 30u);
    etho_world_destroy(world);
}

TEST(World, RefusesBadDefs) {
    Program program = compile("");
    etho_world *world = nullptr;
    EXPECT_EQ(etho_world_create(nullptr, nullptr, &world), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_world_create(program.get(), nullptr, nullptr), ETHO_ERR_ARGUMENT);
    std::function<void(etho_world_def &)> spoilers[] = {
        [](auto &def) { def = {}; },
        [](auto &def) { def.size += 8; },
        [](auto &def) { def.allocator.allocate = [](void *, size_t) -> void * { return nullptr; }; },
        [](auto &def) { def.jobs.enqueue = [](void *, etho_job *, void *) -> void * { return nullptr; }; },
    };
    for (const auto &spoil : spoilers) {
        etho_world_def def = etho_world_def_default();
        spoil(def);
        EXPECT_EQ(etho_world_create(program.get(), &def, &world), ETHO_ERR_ARGUMENT) << &spoil - spoilers;
        EXPECT_EQ(world, nullptr);
    }
}

TEST(World, SettlingShowsResultsBeforeTheNextTick) {
    const char *source = "agent Hen { on spawn { spawn Egg } }\nagent Egg { var age = 0; on tick { age += 1 } }";
    World settled(source), plain(source);
    settled.spawn("Hen");
    plain.spawn("Hen");
    EXPECT_EQ(etho_world_population(settled), 1u);
    ASSERT_EQ(etho_world_settle(settled), ETHO_OK);
    EXPECT_EQ(etho_world_population(settled), 2u);
    EXPECT_EQ(etho_world_tick(settled), 0u);
    settled.step();
    plain.step();
    EXPECT_EQ(settled.hash(), plain.hash());
}

TEST(Output, ComesByWriterWithTheFieldsOfEvents) {
    World world(R"(event Score(points: int, name: text, spot: vec2)
        agent A { on tick { log "first"; send Score(id + 9, "n{id}", vec2(1, 2)) to host } }
        world { on late tick { log "last" } })");
    etho_agent first = world.spawn("A", 2);
    world.step();
    const etho_output *lines = nullptr;
    size_t count = 0;
    ASSERT_EQ(etho_world_take_output(world, &lines, &count), ETHO_OK);
    ASSERT_EQ(count, 5u);
    EXPECT_STREQ(lines[0].kind, "world");
    EXPECT_EQ(lines[0].writer.bits, etho_the_world().bits);
    EXPECT_EQ(lines[1].writer.bits, first.bits);
    EXPECT_STREQ(lines[1].text, "first");
    EXPECT_EQ(lines[1].event, nullptr);
    EXPECT_EQ(lines[1].field_count, 0u);

    const etho_output &score = lines[4];
    EXPECT_EQ(score.tick, 1u);
    EXPECT_EQ(etho_agent_id(score.writer), 1u);
    EXPECT_STREQ(score.kind, "A");
    EXPECT_STREQ(score.event, "Score");
    EXPECT_TRUE(holds(score.text, "Score(10, "));
    ASSERT_EQ(score.field_count, 3u);
    EXPECT_STREQ(score.fields[0].name, "points");
    EXPECT_EQ(score.fields[0].value.as.integer, 10);
    EXPECT_EQ(score.fields[2].value.sort, ETHO_VEC2);
    world.step(2);
    EXPECT_STREQ(score.fields[1].value.as.text, "n1") << "it lasts until the next take";
}

TEST(Output, IsTakenOnceAndDroppedByTheNextStep) {
    World world("world { on tick { log \"line\\n{tick}\" } }");
    world.step(3);
    EXPECT_EQ(world.output(), Lines{"line\n3"});
    EXPECT_EQ(world.output(), Lines{});
}

TEST(Output, WithoutLogsKeepsEventsFaultsAndTheHash) {
    const char *source = R"(event Done(n: int)
        agent A {
            var rounds = 0
            on tick { send Done(1) to host; log "{random()} {1 // id}"; rounds += 1 }
            on tick { repeat 1000 { log "spends the budget"; rounds += 1 } }
        })";
    etho_world_def def = etho_world_def_default();
    def.limits.agent_work = 100;
    World loud(source, def);
    def.logs = false;
    World quiet(source, def);
    loud.spawn("A", 2);
    quiet.spawn("A", 2);
    EXPECT_GT(loud.run().size(), 2u);
    EXPECT_EQ(quiet.run(), (Lines{"Done(1)", "Done(1)"}));
    EXPECT_EQ(quiet.hash(), loud.hash());
    EXPECT_EQ(quiet.fault_messages(), loud.fault_messages());
}

TEST(Faults, AreListedOnceForEachPlaceWithTheFirstAndACount) {
    World world("agent A {\n"
                "    on tick { if tick >= 3 { log \"{1 % (tick - tick)}\" } }\n"
                "    on tick { if tick >= 2 and id % 5000 == 4999 { log \"{1 // (tick - tick)}\" } }\n"
                "}");
    world.spawn("A", 10000);
    world.step();
    EXPECT_EQ(world.faults().size(), 0u);
    world.step(3);
    std::vector<etho_fault> faults = world.faults();
    ASSERT_EQ(faults.size(), 2u);
    EXPECT_EQ(faults[0].tick, 2u);
    EXPECT_EQ(faults[0].count, 6u);
    EXPECT_EQ(etho_agent_id(faults[0].agent), 4999u);
    EXPECT_EQ(faults[0].line, 3u);
    EXPECT_GT(faults[0].column, 0u);
    EXPECT_STREQ(faults[0].kind, "A");
    EXPECT_STREQ(faults[0].file, "main.etho");
    EXPECT_TRUE(holds(faults[0].message, "by zero"));
    EXPECT_EQ(faults[1].tick, 3u);
    EXPECT_EQ(faults[1].count, 20000u);
    EXPECT_EQ(etho_agent_id(faults[1].agent), 0u);
}

TEST(Faults, OnePlaceInACalledTreeIsOnePlace) {
    World world("tree Divide(n: int) { log \"{1 // n}\" }\n"
                "agent A { on tick { Divide(0) }; on tick { Divide(id - id) } }\nagent B { on tick { Divide(0) } }");
    world.spawn("B");
    world.spawn("A");
    world.step();
    ASSERT_EQ(world.faults().size(), 1u);
    EXPECT_EQ(world.faults()[0].count, 3u);
    EXPECT_STREQ(world.faults()[0].kind, "B");
}

TEST(Faults, SkippedOperandsRaiseNone) {
    World world(R"(agent A {
        var bag: list<int, 2>
        var other: A
        var n = 0
        on tick {
            if id % 2 == 1 and 1 // (id % 2) > 0 { n += 1 }
            if len(bag) == 0 or bag[0] > 0 { n += 1 }
            n += if other == none then 1 else other.n
        } })");
    world.spawn("A", 100);
    world.step();
    EXPECT_EQ(world.fault_messages(), "");
}

TEST(Format, WritesAsLogWouldAndCutsToFit) {
    World world("agent A { }");
    etho_value items[] = {etho_vec2(1, 2.5f), etho_vec2(-0.0f, 1e21f)};
    EXPECT_EQ(world.format(etho_list(items, 2)), "[(1, 2.5), (-0, 1e21)]");
    EXPECT_EQ(world.format(etho_double(0.1)), "0.1");
    EXPECT_EQ(world.format(etho_bool(true)), "true");
    EXPECT_EQ(world.format(etho_member("calm")), "calm");
    EXPECT_EQ(world.format(etho_reference(world.spawn("A"))), "A#0");
    EXPECT_EQ(world.format(etho_reference({})), "none");
    char text[] = "??????";
    EXPECT_EQ(etho_world_format(world, etho_int(-123456), text, 4), 7u);
    EXPECT_STREQ(text, "-12");
    EXPECT_EQ(text[4], '?');
    EXPECT_EQ(etho_world_format(world, etho_text("four"), nullptr, 0), 4u);
}

// The statement runs only if the host sets `go`, which it clears again, so any change in the hash is the statement's.
uint64_t hash_after(const std::string &statement, bool go) {
    World world(R"(event Ring
        event Echo(n: int)
        behaviour Hat { }
        world { var total = 0 }
        agent Spark { on spawn { destroy } }
        agent A {
            var go = false; var n = 0; var wide: double; var spot: vec3; var name = ""
            var bag: list<int, 2>; var friend: A
            on Echo(n) { send Echo(n) to self }
            tree { wait for Ring }
            tree { )" +
                statement + " } }");
    etho_agent agent = world.spawn("A");
    world.set(agent, "go", etho_bool(go));
    world.step();
    world.set(agent, "go", etho_bool(false));
    return world.hash();
}

TEST(Hash, ChangesWithEachSortOfState) {
    for (const char *statement : {"if go { n = 1 }",
                                  "if go { wide = 1e-300 }",
                                  "if go { spot.z = 1 }",
                                  "if go { name = \"x\" }",
                                  "if go { push(bag, 0) }",
                                  "if go { friend = self }",
                                  "if go { world.total += 1 }",
                                  "if go { attach Hat }",
                                  "if go { spawn Spark }",
                                  "if go { send Ring to self }",
                                  "if go { send Echo(1) to self }",
                                  "send Echo(if go then 1 else 2) to self",
                                  "if go { idle }",
                                  "if go { idle } else { idle }",
                                  "wait if go then 5 else 6 ticks",
                                  "let kept = go; wait 1s; check kept",
                                  "if go { once { } }",
                                  "if go { once gift { } }",
                                  "if go { cooldown 1s { } }",
                                  "if go { cooldown gun: 1s { } }",
                                  "repeat if go then 5 else 6 { wait 1s }",
                                  "circuit { block held = go; n = if held then 1 else 0 }",
                                  "machine { state S { when go -> T }; state T { } }"}) {
        EXPECT_EQ(hash_after(statement, true), hash_after(statement, true)) << statement;
        EXPECT_NE(hash_after(statement, true), hash_after(statement, false)) << statement;
    }
}

TEST(Hash, IgnoresWhatNoLaterTickDependsOn) {
    for (const char *statement :
         {"if go { log \"hello\" }", "if go { push(bag, 7); remove(bag, 0) }", "let gone = go; check gone or true",
          "if go { race { wait 1s; succeed } }", "if go { name = \"{n}\" } else { name = \"0\" }",
          "spot.x = if go then 0.0 / float(n) else -(0.0 / float(n))"})
        EXPECT_EQ(hash_after(statement, true), hash_after(statement, false)) << statement;
}

TEST(Hash, CoversTickSeedAndQueuedInput) {
    const char *source = "event Pick(n: int)\nagent A { var n = 0; on Pick { n = random_int(0, 9) } }";
    std::set<uint64_t> hashes;
    for (int variant = 0; variant < 5; variant++) {
        World world(source, with_seed(variant == 1));
        etho_agent agent = world.spawn("A");
        if (variant == 2) world.step();
        if (variant >= 3) world.send(agent, "Pick", {{"n", etho_int(variant)}});
        hashes.insert(world.hash());
    }
    EXPECT_EQ(hashes.size(), 5u);
}

TEST(Hash, CoversValuesThatWerePosted) {
    World world("agent A { var n = 0 }");
    etho_agent agent = world.spawn("A");
    uint64_t before = world.hash();
    world.require(etho_post(world, agent, world.variable("A", "n"), etho_int(1)));
    EXPECT_NE(world.hash(), before);
}

} // namespace
