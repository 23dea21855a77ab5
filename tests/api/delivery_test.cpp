// Messages arrive in settling order however they are batched: crowds large enough for every way of delivering them.
#include "support.h"

namespace {

// Every agent folds what it receives into `sum`, so the result shows the order.
std::string post_office(int each, const std::string &handlers) {
    return "event Even(n: int)\nevent Odd(n: int)\nagent A {\nvar sum = 0\nvar friends: list<A, 2>\n"
           "on tick { for i in 0.." +
           std::to_string(each) +
           " {\nif (id + i) % 5 == 0 { send Odd(id + i) to friends[i % 2] }"
           " else { send Even(id + i) to friends[i % 2] } } }\n" +
           handlers + "\n}";
}

struct Traffic {
    const char *name;
    uint32_t agents;
    int each;
    uint32_t (*friend_of)(uint32_t id, int which, uint32_t agents);
};

const Traffic traffic[] = {
    {"scattered", 9000, 3, [](uint32_t id, int which, uint32_t agents) { return (id * id + 7 * which) % agents; }},
    {"one_receiver", 9000, 2, [](uint32_t, int, uint32_t) { return 5u; }},
    {"three_receivers", 9000, 8, [](uint32_t id, int which, uint32_t) { return (id + which) % 3; }},
    {"many_to_self", 70, 1000, [](uint32_t id, int, uint32_t) { return id; }},
    {"alone", 1, 300, [](uint32_t, int, uint32_t) { return 0u; }},
};

struct Delivery : testing::TestWithParam<Traffic> {
    void check(const std::string &handlers, uint32_t sender_weight, uint32_t threads) {
        const Traffic &it = GetParam();
        etho_world_def def = etho_world_def_default();
        def.threads = threads;
        World world(post_office(it.each, handlers), def);
        world.spawn("A", it.agents);
        std::vector<uint32_t> sums(it.agents);
        for (uint32_t id = 0; id < it.agents; id++) {
            etho_value friends[2], list = {};
            for (int which = 0; which < 2; which++) {
                friends[which].sort = ETHO_AGENT;
                friends[which].as.agent = etho_agent_from_id(it.friend_of(id, which, it.agents));
            }
            list.sort = ETHO_LIST;
            list.as.list.items = friends;
            list.as.list.count = 2;
            world.set(etho_agent_from_id(id), "friends", list);
            for (int i = 0; i < it.each; i++) {
                uint32_t &sum = sums[it.friend_of(id, i % 2, it.agents)];
                sum = (id + i) % 5 == 0 ? sum * 7 - (id + i) : sum * 31 + (id + i) + sender_weight * id;
            }
        }
        world.step();
        EXPECT_EQ(world.fault_messages(), "");
        for (uint32_t id = 0; id < it.agents; id++) {
            ASSERT_EQ(uint32_t(world.get(etho_agent_from_id(id), "sum").as.integer), sums[id]) << "agent " << id;
        }
    }
};

const std::string on_odd = "\non Odd(n) { sum = sum * 7 - n }";

TEST_P(Delivery, KeepsTheOrderOfSenders) { check("on Even(n) { sum = sum * 31 + n }" + on_odd, 0, 1); }
TEST_P(Delivery, TellsWhoSent) { check("on Even(n) { sum = sum * 31 + n + 3 * sender.id }" + on_odd, 3, 3); }

INSTANTIATE_TEST_SUITE_P(Crowds, Delivery, testing::ValuesIn(traffic), [](const auto &at) { return at.param.name; });

TEST(Replies, ReachASenderThatTheHandlerOnlyPassesOn) {
    World world("event Ask\nevent Answer\nagent A { var answers = 0\non tick { if id % 2 == 0 { send Ask to world } }\n"
                "on Answer { answers += 1 } }\nworld { on Ask { send Answer to sender } }");
    world.spawn("A", 1000);
    world.step();
    for (uint32_t id = 0; id < 1000; id++)
        ASSERT_EQ(world.get(etho_agent_from_id(id), "answers").as.integer, id % 2 == 0);
}

TEST(Litters, StopExactlyAtTheLimitOnAgents) {
    etho_world_def def = etho_world_def_default();
    def.limits.agents = 1000 + 1501;
    World world("agent Egg { var hen = 0 }\nagent Hen { on tick { spawn 2 Egg(hen: id) } }", def);
    world.spawn("Hen", 1000);
    world.step();
    std::vector<etho_agent> eggs = world.agents("Egg");
    ASSERT_EQ(eggs.size(), 1501u);
    for (size_t i = 0; i < eggs.size(); i++) {
        ASSERT_EQ(etho_agent_id(eggs[i]), 1000 + i);
        ASSERT_EQ(size_t(world.get(eggs[i], "hen").as.integer), i / 2);
    }
    ASSERT_EQ(world.faults().size(), 1u);
    EXPECT_EQ(world.faults()[0].count, 499u);
}

} // namespace
