// Calls for many agents at once, against the same calls one by one.
#include "counting_allocator.h"
#include "etho/bulk.h"

namespace {

const char *const source = R"(
event Poke(amount: int)
behaviour Hat {
    var size = 1
    on attach { size += int(random(0, 9)); log "hat {size}" }
    on detach { send Poke(size) to self }
}
agent A {
    var n = 0
    var name = ""
    var friend: A
    var bag: list<int, 3>
    on Poke(amount) { n += amount }
    on destroy { if friend != none { send Poke(friend.n + 1) to friend } }
}
agent B { var m = 0 })";

const etho_argument size = {"size", etho_int(5)}, amount = {nullptr, etho_int(3)};

using Agents = std::vector<etho_agent>;

// Out of order, of two kinds, with repeats and one that is gone, and too many for one round.
Agents mixed_crowd(World &world, uint32_t count) {
    world.spawn("A", count);
    world.spawn("B", 10);
    for (uint32_t id = 0; id < count; id++)
        world.set(etho_agent_from_id(id), "friend", etho_reference(etho_agent_from_id((id + 1) % count)));
    world.require(etho_destroy(world, etho_agent_from_id(7)));
    world.step();
    Agents chosen;
    for (uint64_t i = 0; i < count + 20; i++) chosen.push_back(etho_agent_from_id(i * 7 % (count + 11)));
    return chosen;
}

etho_status treat_together(World &world, const Agents &all) {
    etho_status status = etho_attach_each(world, all.data(), all.size(), world.behaviour("Hat"), &size, 1);
    if (!status) status = etho_send_each(world, all.data(), all.size(), world.event("Poke"), &amount, 1);
    if (!status) status = etho_detach_each(world, all.data(), all.size() / 2, world.behaviour("Hat"));
    return status ? status : etho_destroy_each(world, all.data() + 2, all.size() * 2 / 3);
}

void treat_singly(World &world, const Agents &all) {
    auto each = [&](size_t first, size_t count, auto call) {
        for (size_t i = first; i < first + count; i++)
            if (etho_alive(world, all[i])) world.require(call(all[i]));
    };
    etho_behaviour hat = world.behaviour("Hat");
    each(0, all.size(), [&](etho_agent it) { return etho_attach(world, it, hat, &size, 1, nullptr); });
    each(0, all.size(), [&](etho_agent it) { return etho_send(world, it, world.event("Poke"), &amount, 1); });
    each(0, all.size() / 2, [&](etho_agent it) { return etho_detach(world, it, hat); });
    each(2, all.size() * 2 / 3, [&](etho_agent it) { return etho_destroy(world, it); });
}

TEST(Each, GivesTheRunThatSingleCallsGive) {
    World together(source), singly(source);
    together.require(treat_together(together, mixed_crowd(together, 5000)));
    treat_singly(singly, mixed_crowd(singly, 5000));
    EXPECT_EQ(together.hash(), singly.hash());
    Lines lines = together.output();
    EXPECT_GT(lines.size(), 4900u);
    EXPECT_EQ(lines, singly.output());
    together.step();
    singly.step();
    EXPECT_EQ(together.hash(), singly.hash());
    EXPECT_LT(etho_world_population(together), 2000u);
}

TEST(Each, IsRecorded) {
    World world(source), twin(source);
    Agents all = mixed_crowd(world, 50);
    etho_recording *recording;
    world.require(etho_recording_start(world, nullptr, &recording));
    etho_value name = etho_text("Ann");
    world.require(etho_set_each(world, world.agents("A").data(), 49, world.variable("A", "name"), &name, 0));
    world.require(treat_together(world, all));
    world.step();
    EXPECT_EQ(etho_recording_seek(recording, etho_world_tick(world), twin), ETHO_OK);
    EXPECT_EQ(twin.hash(), world.hash());
    etho_recording_free(recording);
}

TEST(Each, StopsAtTheFirstError) {
    World world(source);
    Agents all = {world.spawn("A"), etho_the_world(), world.spawn("A")};
    EXPECT_EQ(etho_destroy_each(world, all.data(), all.size()), ETHO_ERR_ARGUMENT);
    EXPECT_FALSE(etho_alive(world, all[0]));
    EXPECT_TRUE(etho_alive(world, all[2]));
    EXPECT_EQ(etho_destroy_each(world, nullptr, 1), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_destroy_each(world, nullptr, 0), ETHO_OK);
    EXPECT_EQ(etho_detach_each(world, all.data(), 3, etho_behaviour{}), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_send_each(world, all.data(), 3, world.event("Poke"), nullptr, 0), ETHO_ERR_ARGUMENT);
}

TEST(Each, SendingStopsAtTheLimit) {
    etho_world_def def = etho_world_def_default();
    def.limits.queue_bytes = 1000;
    World world(source, def);
    world.spawn("A", 100);
    EXPECT_EQ(etho_send_each(world, world.agents("A").data(), 100, world.event("Poke"), &amount, 1), ETHO_ERR_LIMIT);
}

TEST(Each, ReadsAndWritesTextsAndLists) {
    World world(source);
    world.spawn("A", 3);
    Agents all = world.agents("A");
    etho_variable name = world.variable("A", "name"), bag = world.variable("A", "bag");
    const char *ann = "Ann";
    etho_value names[] = {etho_text(ann), etho_text(ann), etho_text("Bo")}, items[] = {etho_int(4), etho_int(5)};
    etho_value bags[] = {etho_list(items, 2), etho_list(nullptr, 0), etho_list(items + 1, 1)}, read[9];
    uint32_t lengths[3];
    world.require(etho_set_each(world, all.data(), 3, name, names, 1));
    world.require(etho_set_each(world, all.data(), 3, bag, bags, 1));
    world.require(etho_get_each(world, all.data(), 3, name, read, nullptr));
    EXPECT_EQ(std::string(read[0].as.text) + read[1].as.text + read[2].as.text, "AnnAnnBo");
    world.require(etho_get_each(world, all.data(), 3, bag, read, lengths));
    EXPECT_EQ(std::vector<uint32_t>(lengths, lengths + 3), (std::vector<uint32_t>{2, 0, 1}));
    EXPECT_EQ(world.format(etho_list(read, 3)), "[4, 5, 5]");

    all.push_back(world.spawn("B"));
    EXPECT_EQ(etho_set_each(world, all.data(), 4, name, names + 2, 0), ETHO_ERR_TYPE);
    world.require(etho_destroy(world, all[2]));
    EXPECT_EQ(etho_set_each(world, all.data(), 3, name, names + 2, 0), ETHO_ERR_GONE);
    EXPECT_EQ(etho_get_each(world, all.data(), 3, name, read, nullptr), ETHO_ERR_GONE);
    EXPECT_EQ(world.show(all[0], "name"), "Ann");
}

TEST(Each, AnyRefusedAllocationIsReportedAndLeaksNothing) {
    for (size_t granted = 0, refusals = 1; refusals; granted++) {
        CountingAllocator allocator;
        World world(source, allocator.world_def());
        Agents all = mixed_crowd(world, 30);
        allocator.refuse_from = allocator.requests + granted;
        etho_status status = treat_together(world, all);
        refusals = allocator.refusals;
        EXPECT_EQ(status, refusals ? ETHO_ERR_MEMORY : ETHO_OK) << granted;
    }
}

} // namespace
