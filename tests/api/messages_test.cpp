// What consoles and debuggers use: typed messages, lists of declarations, and peeking at output.
#include "counting_allocator.h"
#include "etho/message.h"

namespace {

const char *const source = R"(event Tell(words: text, who: list<A, 4>, at: vec2)
behaviour Hat { var size = 1; var colour = 2 }
agent A { on Tell(words, who, at) { log "{words} {who} {at}" } }
agent B { })";
const char *const typed = R"(Tell("a, \"]\"", [A#1, A#9], at: (1e1, -.5)) to A#0)";

using Message = std::unique_ptr<etho_message, decltype(&etho_message_free)>;

Message read(const char *text) {
    etho_message *message;
    EXPECT_EQ(etho_message_read(nullptr, text, &message, nullptr), ETHO_OK);
    return {message, etho_message_free};
}

TEST(Messages, AgentsAreLookedUpWhenItIsSent) {
    World world(source);
    Message message = read(typed);
    world.spawn("A", 2);
    world.require(etho_message_send(message.get(), world));
    EXPECT_EQ(world.run(), Lines{"a, \"]\" [A#1, none] (10, -0.5)"});
    EXPECT_EQ(etho_message_send(read("Tell to B#0").get(), world), ETHO_ERR_TYPE);
}

TEST(Messages, OneThatIsCutShortSaysWhatWasExpected) {
    for (size_t length = 0; typed[length]; length++) {
        etho_message *message;
        etho_reason reason;
        ASSERT_EQ(etho_message_read(nullptr, std::string(typed, length).c_str(), &message, &reason), ETHO_ERR_DATA);
        EXPECT_EQ(message, nullptr);
        EXPECT_TRUE(holds(reason.text, "expected"));
    }
}

TEST(Messages, RefusedMemoryLeaksNothing) {
    std::string text = repeated("[A#1, \"words\"], ", 3000) + "1";
    etho_status status = ETHO_ERR_MEMORY;
    for (size_t allowed = 0; status == ETHO_ERR_MEMORY; allowed++) {
        CountingAllocator memory;
        memory.refuse_from = allowed;
        etho_allocator allocator = memory.world_def().allocator;
        etho_message *message;
        status = etho_message_read_arguments(&allocator, text.c_str(), &message, nullptr);
        EXPECT_EQ(status, memory.refusals ? ETHO_ERR_MEMORY : ETHO_OK);
        etho_message_free(message);
    }
}

TEST(Messages, PeekingLeavesTheOutputToBeTaken) {
    World world("world { on tick { log \"hello\" } }");
    world.step();
    const etho_output *lines;
    size_t count;
    world.require(etho_world_peek_output(world, &lines, &count));
    ASSERT_EQ(count, 1u);
    EXPECT_STREQ(lines->text, "hello");
    EXPECT_EQ(world.output(), Lines{"hello"});
    EXPECT_EQ(world.output(), Lines{});
}

TEST(Messages, AConsoleGetsOnlyTheNewestLines) {
    World world("agent A { on spawn { log \"born {id}\" }; on tick { log \"tick {id}\" } }");
    world.spawn("A", 2);
    world.step();
    const Lines all = {"born 0", "born 1", "tick 0", "tick 1"};
    for (size_t most = 0; most <= all.size() + 1; most++) {
        const etho_output *lines;
        size_t count, skipped;
        world.require(etho_probe_last_output(world, most, &lines, &count, &skipped));
        ASSERT_EQ(count, std::min(most, all.size()));
        ASSERT_EQ(skipped, all.size() - count);
        for (size_t i = 0; i < count; i++) EXPECT_EQ(lines[i].text, all[skipped + i]);
    }
    world.require(etho_probe_drop_output(world));
    EXPECT_EQ(world.output(), Lines{});
}

TEST(Messages, BehavioursAndEventsAreListed) {
    World world(source);
    etho_behaviour hat;
    etho_event tell;
    etho_variable size;
    ASSERT_EQ(etho_behaviours(world, &hat, 1), 1u);
    ASSERT_EQ(etho_events(world, &tell, 1), 1u);
    EXPECT_EQ(hat.bits, world.behaviour("Hat").bits);
    EXPECT_STREQ(etho_event_name(world, tell), "Tell");
    EXPECT_EQ(etho_event_name(world, etho_event{}), nullptr);
    ASSERT_EQ(etho_behaviour_variables(world, hat, &size, 1), 2u);
    EXPECT_EQ(size.index, world.variable("A", "Hat.size").index);
}

} // namespace
