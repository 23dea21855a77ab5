// Recording, seeking, and the first difference.
#include <cstdio>

#include "saving.h"
#include "village.h"

namespace {

Recording record(World &world) {
    etho_recording_def def = etho_recording_def_default();
    def.interval = 3;
    def.max_snapshots = 3;
    etho_recording *recording;
    world.require(etho_recording_start(world, &def, &recording));
    return Recording(recording);
}

void meddle(World &world, int tick) {
    etho_agent someone = world.spawn("Villager", 2, {{"news", etho_text("new")}});
    if (tick % 2) world.attach(someone, "Restless");
    world.send(someone, "Greet", {{nullptr, etho_text("hi")}, {"gift", etho_float(float(tick))}});
    world.set(someone, "news", etho_text("set"));
    world.require(etho_post(world, etho_the_world(), world.variable(etho_the_world(), "seats"), etho_int(tick)));
    etho_column column;
    world.require(etho_get_column(world, etho_world_kind(world), world.variable(etho_the_world(), "gifts"), &column));
    *static_cast<float *>(column.parts[0]) = float(tick);
    if (tick == 11) reload(world, replaced(village, "* 0.9", "* 0.5"));
}

TEST(Recordings, EveryTickCanBeSoughtFromAFile) {
    World world(village), other("agent Unrelated { }");
    Recording recording = record(world);
    std::vector<uint64_t> hashes{world.hash()};
    for (int tick = 0; tick < 20; tick++) {
        meddle(world, tick);
        world.step();
        hashes.push_back(world.hash());
    }
    std::string path = testing::TempDir() + "etho-" + std::to_string(uintptr_t(&world)) + ".recording";
    etho_recording *read;
    ASSERT_EQ(etho_recording_write(recording.get(), path.c_str(), nullptr), ETHO_OK);
    ASSERT_EQ(etho_recording_read(nullptr, path.c_str(), &read, nullptr), ETHO_OK);
    Recording owned(read);
    std::remove(path.c_str());
    for (size_t tick = hashes.size(); tick--;) {
        other.require(etho_recording_seek(read, tick, other));
        ASSERT_EQ(other.hash(), hashes[tick]) << tick;
    }
    world.require(etho_recording_seek(recording.get(), 5, world));
    world.step();
    EXPECT_EQ(etho_recording_last_tick(recording.get()), 6u);
}

etho_difference diff_after_setting(const char *name) {
    Recording recordings[2];
    for (int i = 0; i < 2; i++) {
        World world("agent A { var x = 0; var go = false\n tree { wait until go\n go = false; idle } }");
        world.spawn("A", 3);
        recordings[i] = record(world);
        world.step(4);
        if (i && name) world.set(etho_agent_from_id(1), name, *name == 'x' ? etho_int(2) : etho_bool(true));
        world.step(4);
    }
    etho_difference found;
    EXPECT_EQ(etho_recording_diff(recordings[0].get(), recordings[1].get(), &found, nullptr), ETHO_OK);
    return found;
}

TEST(Recordings, TheFirstDifferenceIsNamed) {
    EXPECT_FALSE(diff_after_setting(nullptr).found);
    etho_difference found = diff_after_setting("x");
    EXPECT_EQ(found.tick, 5u);
    EXPECT_EQ(etho_agent_id(found.agent), 1u);
    EXPECT_EQ((Lines{found.what, found.values[0], found.values[1]}), (Lines{"A.x", "0", "2"}));
    found = diff_after_setting("go");
    EXPECT_EQ((Lines{found.values[0], found.values[1]}), (Lines{"wait until at main.etho:2", "idle at main.etho:3"}));
}

} // namespace
