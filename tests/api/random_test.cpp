// Draws depend on the seed, the agent, the tick, the place and the count of draws there, and on nothing else.
#include <cstdlib>
#include <map>
#include <set>

#include "support.h"

namespace {

Lines lines_of(const std::string &source, uint32_t agents, int ticks, uint64_t seed = 0) {
    World world(source, with_seed(seed));
    world.spawn("A", agents);
    return world.run(ticks);
}

std::string on_tick(const std::string &body) { return "agent A { on tick { " + body + " } }"; }
size_t distinct(const Lines &lines) { return std::set<std::string>(lines.begin(), lines.end()).size(); }

std::map<std::string, double> percentages(const std::string &body, uint32_t agents, int ticks) {
    std::map<std::string, double> shares;
    for (const std::string &line : lines_of(on_tick(body), agents, ticks)) shares[line] += 100.0 / agents / ticks;
    return shares;
}

const char *const drawing = R"(agent A {
    tree { log "{random()} {random_int(0, 999)}"; wait random(0, 0.2) seconds; chance 0.5 { log "heads" } }
    tree { choose { log "a"; log "b" }; shuffle sequence { log "c"; log "d"; log "e" } }
})";

TEST(Draws, RepeatWithTheSeedWhateverTheCLibraryDoes) {
    Lines first = lines_of(drawing, 5, 20, 7);
    std::srand(99);
    EXPECT_EQ(lines_of(drawing, 5, 20, 7), first);
    EXPECT_NE(lines_of(drawing, 5, 20, 8), first);
    EXPECT_NE(lines_of(drawing, 5, 20, 7 + (uint64_t(1) << 40)), first);
}

TEST(Draws, SurviveFormattingAndUnrelatedDeclarations) {
    const char *edited = R"(# A comment.
        const UNUSED = 1
        agent Before { var x = 0.0; on tick { x = random() } }
        agent A {
            var unused = 0
            tree {
                log "{ random() } { random_int(0,999) }"

                wait random(0,
                            0.2) seconds # Another.
                chance 0.5 { log "heads" }
            }
            tree {
                choose { log "a"
                         log "b" }
                shuffle sequence { log "c" ; log "d" ; log "e" }
            }
        })";
    EXPECT_EQ(lines_of(edited, 5, 20), lines_of(drawing, 5, 20));
}

TEST(Draws, DifferByAgentTickPlaceCallAndRound) {
    const char *source = R"(tree Roll() { log "{random_int(0, 2000000000)}" }
        event Again
        agent A {
            on tick {
                log "{random_int(0, 2000000000)}"; log "{random_int(0, 2000000000)}"
                Roll(); Roll()
                repeat 3 { log "{random_int(0, 2000000000)}" }
                send Again to self; send Again to self
            }
            on Again { log "{random_int(0, 2000000000)}" }
        })";
    EXPECT_EQ(distinct(lines_of(source, 10, 10)), 900u);
}

TEST(Draws, DoNotDependOnOtherAgents) {
    std::string source = on_tick("if id == 2 or id % 3 == 0 { let x = random(); if id == 2 { log \"{x}\" } }");
    EXPECT_EQ(lines_of(source, 5000, 3), lines_of(source, 3, 3));
}

// In each pair, agent 0 makes its first draw at that place in a different round, while agent 1 draws in all rounds.
TEST(Draws, SkippedOperandsDrawNothing) {
    for (const char *draw :
         {"i >= first and random() < 0.5", "i < first or random() < 0.5", "if i >= first then random() else 0.0"}) {
        auto from_round = [&](const std::string &round) {
            return lines_of(on_tick("let first = if id == 0 then " + round + " else 0\n for i in 0..4 { let x = " +
                                    draw + "; if id == 0 and i == first { log \"{x}\" } }"),
                            2, 40);
        };
        EXPECT_EQ(from_round("3"), from_round("0")) << draw;
    }
}

TEST(Choose, IsEvenAmongEquals) {
    auto shares = percentages(R"(choose { log "a"; log "b"; log "c"; log "d" })", 1000, 100);
    for (const char *branch : {"a", "b", "c", "d"}) EXPECT_NEAR(shares[branch], 25, 1) << branch;
}

TEST(Choose, GoesByWeight) {
    auto shares = percentages(
        R"(choose { weight 3 { log "a" }; weight -5 { log "never" }; log "b"; weight 0 { log "never" } })", 1, 100000);
    EXPECT_NEAR(shares["a"], 75, 1);
    EXPECT_NEAR(shares["b"], 25, 1);
    EXPECT_EQ(shares.count("never"), 0u);
}

TEST(Chance, DrawsAreIndependent) {
    auto shares = percentages(R"(chance 0.3 { chance 0.5 { log "both" } else { log "first" } })", 50000, 1);
    EXPECT_NEAR(shares["both"], 15, 1);
    EXPECT_NEAR(shares["first"], 15, 1);
}

std::string shuffled(const std::string &options) {
    return "let n = 0; shuffle sequence" + options +
           " { n = n * 10 + 1; n = n * 10 + 2; n = n * 10 + 3; n = n * 10 + 4 }; log \"{n}\"";
}

TEST(Shuffle, GivesEveryOrderEqually) {
    for (const char *options : {"", "(seed: id)", "(seed: 1, per_agent: true)"}) {
        auto shares = percentages(shuffled(options), 24000, 1);
        EXPECT_EQ(shares.size(), 24u) << options;
        for (const auto &[order, share] : shares) EXPECT_NEAR(share, 100.0 / 24, 0.6) << options << " " << order;
    }
}

TEST(Shuffle, ASeedAloneFixesTheOrder) {
    std::string body = shuffled("(seed: 5)");
    Lines orders = lines_of(on_tick("{ " + body + " }; { " + body + " }"), 10, 10);
    EXPECT_EQ(distinct(orders), 1u);
    EXPECT_EQ(lines_of(on_tick(body), 1, 1, 99)[0], orders[0]);
}

TEST(Shuffle, VariesByAgentOrTickOnlyIfAsked) {
    std::string by_agent = on_tick(shuffled("(seed: 5, per_agent: true, per_tick: false)"));
    EXPECT_GT(distinct(lines_of(by_agent, 30, 1)), 8u);
    EXPECT_EQ(distinct(lines_of(by_agent, 1, 30)), 1u);
    std::string by_tick = on_tick(shuffled("(seed: 5, per_tick: true)"));
    EXPECT_EQ(distinct(lines_of(by_tick, 30, 1)), 1u);
    EXPECT_GT(distinct(lines_of(by_tick, 1, 30)), 8u);
}

TEST(Take, TheWinnerChangesWithSeedAndTick) {
    const char *source = "world { var food = 0; on tick { food = 1 } }\n"
                         "agent A { tree { take 1 from world.food { log \"{id}\" } } }";
    Lines winners = lines_of(source, 20, 40);
    EXPECT_EQ(winners.size(), 20u);
    EXPECT_GT(distinct(winners), 6u);
    EXPECT_EQ(lines_of(source, 20, 40), winners);
    EXPECT_NE(lines_of(source, 20, 40, 1), winners);
}

} // namespace
