// Host nodes and pauses in snapshots, reloads and recordings.
#include "probe.h"
#include "saving.h"

namespace {

const etho_agent first = etho_agent_from_id(0);

etho_world_def def_with(const Nodes &nodes) {
    etho_world_def def = etho_world_def_default();
    def.nodes = nodes;
    return def;
}

// Counts in the last of its bytes, and succeeds at 5.
etho_node_def counter_of(uint32_t size) {
    etho_node_def def = node_def("Count", ETHO_ACTION);
    def.state_size = size;
    def.context = reinterpret_cast<void *>(uintptr_t(size)); // NOLINT(performance-no-int-to-ptr)
    def.update = [](etho_call *call) {
        return ++static_cast<unsigned char *>(call->state)[uintptr_t(call->context) - 1] < 5 ? ETHO_RUNNING
                                                                                             : ETHO_SUCCESS;
    };
    return def;
}

const char *const counting = "agent A { tree { Count(); log \"{tick}\" } }";

TEST(HostSaving, PlainStateOfAnySizeIsSavedAndHashed) {
    for (uint32_t size : {1u, 8u, 9u, 10u, 11u, uint32_t(ETHO_MAX_SAVED_STATE)}) {
        Nodes nodes;
        nodes.add(counter_of(size));
        World world = nodes.start(counting);
        world.step(3);
        Snapshot saved = save(world);
        World loaded = load(bytes_of(saved), def_with(nodes));
        EXPECT_EQ(loaded.hash(), world.hash());
        EXPECT_EQ(loaded.run(7), (Lines{"5", "10"})) << size;
        world.step(3);
        world.require(etho_world_restore(world, saved.get()));
        EXPECT_EQ(world.run(7), (Lines{"5", "10"})) << size;
    }
}

TEST(HostSaving, StateThatDoesNotFitItsNodeOrASnapshotIsAnError) {
    Nodes nodes, changed, bulky;
    nodes.add(counter_of(20));
    changed.add(counter_of(24));
    World world = nodes.start(counting);
    world.step();
    World loaded = load(bytes_of(save(world)), def_with(changed));
    loaded.step();
    EXPECT_TRUE(holds(loaded.fault_messages(), "'Count' could not load its saved state"));

    etho_node_def def = counter_of(20);
    def.save = [](void *, const void *, void *, size_t capacity) { return capacity + 1; };
    def.load = [](etho_call *, const void *, size_t) { return true; };
    bulky.add(def);
    World too_large = bulky.start(counting);
    too_large.step();
    etho_snapshot *snapshot = nullptr;
    EXPECT_EQ(etho_world_save(too_large, &snapshot), ETHO_ERR_LIMIT);
    EXPECT_TRUE(holds(etho_world_error(too_large), "'Count' has more than"));
}

TEST(HostSaving, ARestoreReleasesWithoutTerminatingAndStateWithNoSaveStartsAnew) {
    for (bool saves : {true, false}) {
        Probes probes(saves);
        World world = probes.start("agent A { tree { Probe(7); log \"{tick}\"; idle } }");
        world.step(2);
        world.require(etho_world_restore(world, save(world).get()));
        EXPECT_EQ(std::make_pair(+probes.releases, +probes.aborts), std::make_pair(1, 0));
        EXPECT_EQ(world.run(6), Lines{saves ? "4" : "6"});
        EXPECT_EQ(std::make_pair(+probes.entries, +probes.loads), saves ? std::make_pair(1, 1) : std::make_pair(2, 0));
    }
}

TEST(HostSaving, SuspensionWakesAndPausesAreSaved) {
    Nodes nodes;
    std::vector<etho_waker> wakers;
    nodes.add("Fetch", ETHO_ACTION, [&](etho_call &call) {
        return call.batch->entered ? (wakers.push_back(etho_call_waker(&call)), ETHO_SUSPENDED) : ETHO_SUCCESS;
    });
    World world = nodes.start("agent A { tree { Fetch(); log \"{id} fetched\"; idle }\n"
                              "tree { wait 4 ticks; log \"{id} waited {tick}\"; idle } }",
                              3);
    world.step();
    world.require(etho_set_paused(world, first, true));
    world.require(etho_set_period(world, etho_agent_from_id(2), 4));
    world.step(2);
    for (const etho_waker &each : wakers)
        if (etho_agent_id(each.agent) == 1) etho_wake(&each);
    World loaded = load(bytes_of(save(world)), def_with(nodes));
    loaded.require(etho_set_paused(loaded, first, false));
    EXPECT_EQ(loaded.run(6), (Lines{"1 fetched", "1 waited 5", "2 waited 6", "0 waited 7"}));
}

TEST(HostSaving, AReloadKeepsRunningNodesAndAbortsRemovedOnesOnce) {
    for (bool saves : {true, false}) {
        Probes probes(saves);
        const std::string source = "agent A { tree { Probe(7); log \"{tick}\"; idle }\ntree { Around(2) { idle } } }";
        World world = probes.start(source);
        world.step(2);
        Program edited = compile(replaced(source, "Around(2) { idle }", "idle"), probes.compile_def());
        world.require(etho_world_reload(world, edited.get(), nullptr));
        EXPECT_EQ(probes.aborts, 1);
        EXPECT_EQ(world.run(6), Lines{saves ? "4" : "6"});
        world.destroy();
        EXPECT_EQ(probes.aborts, 1);
    }
}

// F41
TEST(HostSaving, ANodeCannotReloadOrSaveItsOwnWorld) {
    Nodes nodes;
    etho_world *running = nullptr;
    Program other = compile("agent A { }");
    nodes.add("Meddle", ETHO_ACTION, [&](etho_call &) {
        etho_snapshot *snapshot = nullptr;
        EXPECT_EQ(etho_world_reload(running, other.get(), nullptr), ETHO_ERR_STATE);
        EXPECT_EQ(etho_world_save(running, &snapshot), ETHO_ERR_STATE);
        return ETHO_SUCCESS;
    });
    World world = nodes.start("agent A { tree { Meddle(); log \"on\" } }");
    running = world;
    EXPECT_EQ(world.run(), Lines{"on"});
}

TEST(HostSaving, AMovedAgentBringsItsStateAndItsPause) {
    Probes probes;
    const char *source = "agent A { tree { Probe(7); log \"done\"; idle }\ntimeline { at 4 ticks { log \"fired\" } } }";
    World from = probes.start(source), to = probes.start(source, 0);
    from.step(2);
    from.require(etho_set_paused(from, first, true));
    from.step(5);
    to.step(100);
    etho_snapshot *group = nullptr;
    from.require(etho_world_save_agents(from, &first, 1, &group));
    to.require(etho_world_insert(to, Snapshot(group).get(), nullptr, nullptr));
    EXPECT_EQ(to.run(5), Lines{});
    to.require(etho_set_paused(to, first, false));
    EXPECT_EQ(to.run(), Lines{});
    EXPECT_EQ(to.run(), (Lines{"done", "fired"}));
}

TEST(HostSaving, ANodeWithNoAbortCodeReplaysFromAFileThatKnowsNothingOfIt) {
    Nodes nodes;
    nodes.add(counter_of(8));
    World world =
        nodes.start("agent A { tree { select { when tick % 9 < 2 { Count() } else { Count(); log \"{tick}\" } } } }");
    etho_recording *started = nullptr, *read = nullptr;
    world.require(etho_recording_start(world, nullptr, &started));
    Recording recording(started);
    EXPECT_EQ(world.run(20), (Lines{"6", "15"}));
    std::string path = testing::TempDir() + "hosted-" + std::to_string(uintptr_t(started)) + ".journal";
    world.require(etho_recording_write(started, path.c_str(), nullptr));
    world.require(etho_recording_read(nullptr, path.c_str(), &read, nullptr));
    std::remove(path.c_str());
    World replayed("");
    replayed.require(etho_recording_seek(Recording(read).get(), 20, replayed));
    EXPECT_EQ(replayed.fault_messages(), "");
    EXPECT_EQ(replayed.hash(), world.hash());
}

TEST(HostSaving, ARecordingReplaysWithoutTheNodesAndCanGoOnWithThem) {
    Probes probes;
    std::vector<etho_waker> wakers;
    int rolls = 0;
    auto roll = [&](etho_call &call) {
        if (call.batch->entered) return wakers.push_back(etho_call_waker(&call)), ETHO_SUSPENDED;
        return etho_call_set(&call, 0, etho_text(std::to_string(rolls++).c_str())), ETHO_SUCCESS;
    };
    probes.add("Roll", ETHO_ACTION, roll, {parameter("result", "text", ETHO_OUT)});
    World world = probes.start("agent A { var rolled = \"\"; tree { Roll(rolled); log rolled }\n"
                               "tree { InTurn(id) { Probe(id + 1); Probe(7) }; log \"round\" } }",
                               5);
    etho_recording *started = nullptr;
    world.require(etho_recording_start(world, nullptr, &started));
    Recording recording(started);
    std::vector<std::pair<Lines, uint64_t>> ticks;
    for (int tick = 1; tick <= 14; tick++) {
        if (tick % 3 == 0)
            for (const etho_waker &each : std::exchange(wakers, {})) etho_wake(&each);
        if (tick == 4 || tick == 8) world.require(etho_set_paused(world, first, tick == 4));
        if (tick == 5) world.require(etho_set_period(world, etho_agent_from_id(1), 2));
        Lines lines = world.run();
        ticks.emplace_back(lines, world.hash());
    }
    world.require(etho_recording_stop(started));

    World replayed = probes.start("agent A { }", 0);
    int entries = probes.entries, rolled = rolls;
    replayed.require(etho_recording_seek(started, 0, replayed));
    for (const auto &[lines, hash] : ticks) {
        replayed.require(etho_recording_replay(started, replayed));
        ASSERT_EQ(replayed.output(), lines);
        ASSERT_EQ(replayed.hash(), hash);
    }
    EXPECT_EQ(std::make_pair(+probes.entries, rolls), std::make_pair(entries, rolled));
    EXPECT_EQ(replayed.run(8), world.run(8));
    EXPECT_EQ(replayed.hash(), world.hash());
}

} // namespace
