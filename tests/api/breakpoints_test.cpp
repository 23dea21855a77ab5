// Where breakpoints are hit, by whom, and what their conditions may do.
#include "saving.h"
#include "watching.h"

namespace {

const char *const village = R"(event Gift(coins: int, note: text)
func half(n: int) -> int = n // 2
tree Walk(steps: int) { let gone = steps + 1; wait 1s; idle }
agent A {
    var name = "Ann"
    var purse = 0
    var friend: A
    var secret = 1
    on Gift(coins, note) { purse += coins }
    tree { Walk(id * 2) }
    rule Rich when purse > 5 { friend = self }
    rule Envy when friend != none and friend.purse > 100 { log "envy" }
    machine {
        state Up { when tick == 2 -> Down; idle }
        state Down { idle }
    }
    circuit {
        block count: int = count + id
        let double = count * 2
    }
    on spawn { secret = id }
})";

enum Line { WALK = 3, GIFT = 9, RICH = 11, UP = 14, COUNT = 18, SPAWN = 21 };

struct Breakpoints : testing::Test {
    World world{village};
    Breakpoints() { world.spawn("A", 200); }

    void break_at(uint32_t line, const char *condition, uint32_t column = 0, bool selected_only = false) {
        set_breakpoints(world, {{"main.etho", line, column, condition, selected_only}});
    }

    void give(uint64_t id, int coins) {
        world.send(etho_agent_from_id(id), "Gift", {{"coins", etho_int(coins)}, {"note", etho_text("hi")}});
    }

    // As in "3 from #7 at 1"; or the problem.
    std::string after(int ticks) {
        world.step(ticks);
        etho_hits hits = take_hits(world).at(0);
        if (hits.problem || !hits.count) return hits.problem ? hits.problem : "none";
        return std::to_string(hits.count) + " from #" + std::to_string(etho_agent_id(hits.agent)) + " at " +
               std::to_string(hits.tick);
    }
};

TEST_F(Breakpoints, AreHitOnEntryAndSayByWhom) {
    break_at(WALK, "half(steps) >= 150 and name == \"Ann\" and name != \"unheard of\"");
    EXPECT_EQ(after(3), "50 from #150 at 1");
    EXPECT_EQ(after(3), "none");
}

TEST_F(Breakpoints, CanBeForTheSelectedAgentAlone) {
    world.require(etho_probe_select(world, etho_agent_from_id(9)));
    break_at(WALK, nullptr, 0, true);
    EXPECT_EQ(after(1), "1 from #9 at 1");
}

TEST_F(Breakpoints, SeeTheFieldsOfAnEvent) {
    break_at(GIFT, "coins > 3");
    for (int coins = 1; coins <= 6; coins++) give(7, coins);
    EXPECT_EQ(after(1), "3 from #7 at 1");
}

TEST_F(Breakpoints, OnARuleAreHitWhenItFires) {
    break_at(RICH, "friend.purse == 6");
    give(8, 6);
    EXPECT_EQ(after(2), "1 from #8 at 2");
    EXPECT_EQ(world.fault_messages(), "");
}

TEST_F(Breakpoints, OnATransitionAreHitWhenItIsTaken) {
    break_at(UP, "id % 100 == 1 and not done", 10);
    EXPECT_EQ(after(5), "2 from #1 at 2");
}

TEST_F(Breakpoints, InACircuitSeeItsWiresBeforeThePulse) {
    break_at(COUNT, "double == 2 * 199 * 3 and count == 199 * 3");
    EXPECT_EQ(after(5), "1 from #199 at 4");
}

TEST_F(Breakpoints, AreHitByWhatTheHostDoesAndLastThroughAReload) {
    break_at(SPAWN, "1 // (id - 200) == 1");
    reload(world, replaced(village, "secret = id", "secret = -id"));
    world.spawn("A", 3);
    EXPECT_EQ(after(0), "1 from #201 at 0");
    EXPECT_EQ(world.fault_messages(), "");
}

TEST_F(Breakpoints, ThatCannotWorkSayWhy) {
    const struct {
        uint32_t line, column;
        const char *condition, *problem;
    } cases[] = {
        {1, 0, nullptr, "no node"},
        {GIFT, 0, "pursse > 1", "unknown name 'pursse'; did you mean 'purse'?"},
        {GIFT, 0, "purse", "bool"},
        {GIFT, 0, "purse >", "expected"},
        {GIFT, 0, "true\nconst more = 1", "one expression"},
        {GIFT, 0, "random() < 0.5", "cannot draw random numbers"},
        {GIFT, 0, "count(o in A) > 1", "cannot search"},
        {GIFT, 0, "ready(rest)", "cannot use 'ready'"},
        {GIFT, 0, "heard(Gift)", "listens for"},
        {GIFT, 0, "note == \"hi\"", "'note' has no value here"},
        {GIFT, 0, "friend.secret == 1", "only if the program does too"},
        {WALK, 50, "gone > 1", "'gone' has no value here"},
    };
    for (const auto &each : cases) {
        break_at(each.line, each.condition, each.column);
        give(1, 1);
        EXPECT_TRUE(holds(after(1), each.problem));
    }
}

} // namespace
