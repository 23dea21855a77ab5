// Variables one at a time, as columns, and posted from other threads.
#include <atomic>
#include <thread>

#include "support.h"

namespace {

const char *const every_type = R"(
enum Mood { calm, angry }
behaviour Tank { var fuel = 4 }
agent Other { }
agent A {
    has Tank
    var flag = false; var whole = 0; var real = 0.0; var wide: double; var flat: vec2; var point: vec3
    var name = ""; var mood: Mood; var friend: A; var model: handle; var words: list<text, 2>
    on tick { if flag { log "{whole} {real} {wide} {flat} {point} {name} {mood} {friend} {words} {fuel}" } }
})";

struct Variables : testing::Test {
    World world{every_type};
    etho_agent agent = world.spawn("A");

    etho_status try_set(const char *name, etho_value value) {
        return etho_set(world, agent, world.variable("A", name), value);
    }

    etho_column column(const char *name) {
        etho_column found{};
        world.require(etho_get_column(world, world.kind("A"), world.variable("A", name), &found));
        return found;
    }

    template <typename Item> Item *items(const char *name, etho_sort sort, int part = 0) {
        EXPECT_EQ(column(name).sort, sort) << name;
        return static_cast<Item *>(column(name).parts[part]);
    }
};

TEST_F(Variables, EveryTypeGoesInAndComesOut) {
    etho_value words[] = {etho_text("x"), etho_text("y")};
    const etho_argument values[] = {
        {"flag", etho_bool(true)},         {"whole", etho_int(INT32_MIN)},
        {"real", etho_float(0.1f)},        {"wide", etho_double(1e300)},
        {"flat", etho_vec2(1, 2)},         {"point", etho_vec3(3, 4, 5)},
        {"name", etho_text("Zoë")},        {"mood", etho_member("angry")},
        {"friend", etho_reference(agent)}, {"model", etho_handle(0xFEDCBA9876543210)},
        {"words", etho_list(words, 2)},
    };
    for (const etho_argument &given : values) world.set(agent, given.name, given.value);
    EXPECT_EQ(world.run(), Lines{"-2147483648 0.1 1e300 (1, 2) (3, 4, 5) Zoë angry A#0 [x, y] 4"});
    for (const etho_argument &given : values) {
        EXPECT_EQ(world.get(agent, given.name).sort, given.value.sort) << given.name;
        EXPECT_EQ(world.show(agent, given.name), world.format(given.value)) << given.name;
    }
    EXPECT_EQ(world.get(agent, "model").as.handle, 0xFEDCBA9876543210);
    EXPECT_EQ(world.get(agent, "mood").as.member.index, 1);
}

TEST_F(Variables, NumbersFitAnyNumericTypeButANarrowerInt) {
    EXPECT_EQ(try_set("real", etho_int(3)), ETHO_OK);
    EXPECT_EQ(world.get(agent, "real").as.real, 3.0f);
    EXPECT_EQ(try_set("real", etho_double(0.1)), ETHO_OK);
    EXPECT_EQ(world.get(agent, "real").as.real, 0.1f);
    EXPECT_EQ(try_set("wide", etho_int(16777217)), ETHO_OK);
    EXPECT_EQ(world.get(agent, "wide").as.wide, 16777217.0);
    EXPECT_EQ(try_set("whole", etho_float(1.5f)), ETHO_ERR_TYPE);
}

TEST_F(Variables, AMemberMayGoByItsIndex) {
    etho_value member = etho_member(nullptr);
    member.as.member.index = 1;
    EXPECT_EQ(try_set("mood", member), ETHO_OK);
    EXPECT_EQ(world.show(agent, "mood"), "angry");
    for (int index : {2, -1}) {
        member.as.member.index = index;
        EXPECT_EQ(try_set("mood", member), ETHO_ERR_TYPE);
    }
}

TEST_F(Variables, AValueThatDoesNotFitChangesNothing) {
    etho_agent other = world.spawn("Other");
    std::string too_long(5000, 'x');
    etho_value three[] = {etho_text("a"), etho_text("b"), etho_text("c")}, mixed[] = {etho_text("a"), etho_int(1)};
    uint64_t before = world.hash();
    const etho_argument misfits[] = {
        {"flag", etho_int(1)},          {"whole", etho_bool(true)},       {"whole", etho_value{}},
        {"flat", etho_vec3(1, 2, 3)},   {"name", etho_text(nullptr)},     {"name", etho_text(too_long.c_str())},
        {"name", etho_list(three, 1)},  {"mood", etho_member("sleepy")},  {"friend", etho_reference(other)},
        {"model", etho_int(1)},         {"words", etho_text("a")},        {"words", etho_list(three, 3)},
        {"words", etho_list(mixed, 2)}, {"words", etho_list(nullptr, 1)},
    };
    for (const etho_argument &given : misfits)
        EXPECT_NE(try_set(given.name, given.value), ETHO_OK) << "misfit " << &given - misfits;
    EXPECT_EQ(world.hash(), before);
}

TEST_F(Variables, AValueThatCameOutMayGoStraightBackIn) {
    etho_agent second = world.spawn("A");
    etho_variable words = world.variable("A", "words");
    etho_value given[] = {etho_text("x"), etho_text("y")};
    world.set(agent, "words", etho_list(given, 2));
    ASSERT_EQ(etho_set(world, second, words, world.get(agent, "words")), ETHO_OK);
    EXPECT_EQ(world.show(second, "words"), "[x, y]");
}

TEST_F(Variables, AReferenceToTheDestroyedComesOutAsNone) {
    etho_agent second = world.spawn("A");
    world.set(agent, "friend", etho_reference(second));
    world.require(etho_destroy(world, second));
    world.step();
    EXPECT_EQ(world.get(agent, "friend").as.agent.bits, 0u);
}

TEST_F(Variables, TheWorldAsAReferenceIsNone) {
    world.set(agent, "friend", etho_reference(etho_the_world()));
    EXPECT_EQ(world.show(agent, "friend"), "none");
}

TEST_F(Variables, ColumnsOfEverySortAreWrittenInPlace) {
    world.spawn("A", 2);
    items<int32_t>("flag", ETHO_BOOL)[2] = 1;
    items<int32_t>("whole", ETHO_INT)[2] = -7;
    items<float>("real", ETHO_FLOAT)[2] = 0.5f;
    items<double>("wide", ETHO_DOUBLE)[2] = 0.1;
    items<float>("flat", ETHO_VEC2, 1)[2] = 2;
    items<float>("point", ETHO_VEC3, 2)[2] = 3;
    items<int32_t>("mood", ETHO_ENUM)[2] = 1;
    items<uint64_t>("model", ETHO_HANDLE)[2] = UINT64_MAX - 5;
    items<int32_t>("fuel", ETHO_INT)[2] += 1;
    EXPECT_EQ(world.run(), Lines{"-7 0.5 0.1 (0, 2) (0, 0, 3)  angry none [] 5"});
    EXPECT_EQ(world.get(etho_agent_from_id(2), "model").as.handle, UINT64_MAX - 5);
}

TEST_F(Variables, AColumnAndSingleCallsSeeEachOther) {
    double *wide = items<double>("wide", ETHO_DOUBLE);
    wide[0] = 0.25;
    EXPECT_EQ(world.show(agent, "wide"), "0.25");
    world.set(agent, "wide", etho_double(0.75));
    EXPECT_EQ(wide[0], 0.75);
}

TEST_F(Variables, AColumnIsInIdOrderWithoutTheDestroyed) {
    world.spawn("A", 9999);
    for (int id = 0; id < 10000; id++) items<int32_t>("whole", ETHO_INT)[id] = id;
    for (int id = 0; id < 10000; id += 7) world.require(etho_destroy(world, etho_agent_from_id(id)));
    std::vector<etho_agent> alive = world.agents("A");
    ASSERT_EQ(alive.size(), 8571u);
    ASSERT_EQ(column("whole").count, alive.size());
    const int32_t *wholes = items<int32_t>("whole", ETHO_INT);
    for (size_t i = 0; i < alive.size(); i++) ASSERT_EQ(uint64_t(wholes[i]), etho_agent_id(alive[i]));
}

TEST_F(Variables, SomeHaveNoColumn) {
    etho_column found{};
    for (const char *name : {"name", "friend", "words"})
        EXPECT_EQ(etho_get_column(world, world.kind("A"), world.variable("A", name), &found), ETHO_ERR_TYPE) << name;
    EXPECT_EQ(etho_get_column(world, world.kind("Other"), world.variable("A", "whole"), &found), ETHO_ERR_TYPE);
    world.require(etho_destroy(world, agent));
    EXPECT_EQ(column("whole").count, 0u);
}

TEST_F(Variables, AColumnHoldingNoMemberDoesNoHarm) {
    items<int32_t>("flag", ETHO_BOOL)[0] = 1;
    items<int32_t>("mood", ETHO_ENUM)[0] = 1000000;
    EXPECT_EQ(world.run().size(), 1u);
    EXPECT_EQ(world.get(agent, "mood").sort, ETHO_ENUM);
}

TEST(Frozen, OthersSeeWhatTheHostWrote) {
    World world("agent A { var n = 0; var other: A; on tick { if other != none { log \"{other.n}\" } } }");
    etho_agent first = world.spawn("A");
    world.spawn("A", 1, {{"other", etho_reference(first)}});
    world.set(first, "n", etho_int(5));
    EXPECT_EQ(world.run(), Lines{"5"});
    etho_column column{};
    world.require(etho_get_column(world, world.kind("A"), world.variable("A", "n"), &column));
    static_cast<int32_t *>(column.parts[0])[0] = 6;
    EXPECT_EQ(world.run(), Lines{"6"});
}

TEST_F(Variables, APostIsCopiedAndSetBeforeTheNextTick) {
    etho_agent doomed = world.spawn("A");
    etho_variable name = world.variable("A", "name");
    std::string text = "posted";
    EXPECT_EQ(etho_post(world, agent, name, etho_text("earlier")), ETHO_OK);
    EXPECT_EQ(etho_post(world, agent, name, etho_text(text.c_str())), ETHO_OK);
    EXPECT_EQ(etho_post(world, doomed, name, etho_text("lost")), ETHO_OK);
    text = "??????";
    world.require(etho_destroy(world, doomed));
    world.step();
    EXPECT_EQ(world.show(agent, "name"), "posted");
    EXPECT_EQ(world.fault_messages(), "");

    EXPECT_EQ(etho_post(world, agent, name, etho_int(1)), ETHO_OK);
    world.step();
    EXPECT_EQ(world.show(agent, "name"), "posted");
    EXPECT_EQ(world.faults().size(), 1u);
}

TEST(Post, GivesOnlyWholeValuesBetweenSteps) {
    World world(R"(agent A {
        var word = "short"; var seen = ""; var torn = 0
        on tick { seen = word; if word != "short" and word != "a much longer text" { torn += 1 } }
        on late tick { if seen != word { torn += 1 } } })");
    etho_agent agent = world.spawn("A");
    etho_variable word = world.variable("A", "word");
    std::atomic<bool> finished{false};
    std::thread poster([&] {
        for (int i = 0; i < 100000; i++)
            EXPECT_EQ(etho_post(world, agent, word, etho_text(i % 2 ? "a much longer text" : "short")), ETHO_OK);
        finished = true;
    });
    while (!finished) EXPECT_EQ(etho_world_step(world), ETHO_OK);
    poster.join();
    world.step();
    EXPECT_EQ(world.show(agent, "seen"), "a much longer text");
    EXPECT_EQ(world.show(agent, "torn"), "0");
}

} // namespace
