// What a snapshot must keep besides the agents: what queries see, spare rows, images and writes to fields.
#include "saving.h"

namespace {

const char *const pond = R"(use space
    world { size 40, 40 wrap }
    event Cull
    behaviour Glow { var watts = 1; on tick { watts += 1 } }
    agent Fish { has Body(radius: 3); var age = 0
        on spawn { pos = vec2(random(0, 40), random(0, 40)); vel = vec2(random(-90, 90), 60) }
        on Cull { if id % 5 == 0 { destroy } }
        on tick { age += 1
            chance 0.2 { destroy }
            chance 0.3 { spawn Fish }
            chance 0.3 { attach Glow } else { detach Glow } }
        tree { do { idle } finally { log "{sum(o.age for o in Fish within 9)}" } } }
    agent Probe { has Body(radius: 6)
        on spawn { log "{count(o in Fish)} {mean(o.pos for o in Fish within 15)} {sum(o.watts for o in Glow)}"
            for o in Fish touching { log "{o}" } }
        on draw { draw circle(pos, count(o in Fish within 12 of vec2(20, 20))) } })";

Lines probe(World &world) {
    const etho_drawing *drawings;
    size_t count;
    world.require(etho_world_draw(world, &drawings, &count));
    Lines seen;
    for (size_t i = 0; i < count; i++) {
        if (drawings[i].figure != ETHO_DRAW_DOT) seen.push_back(std::to_string(drawings[i].radius));
    }
    world.spawn("Probe");
    world.require(etho_destroy(world, world.agents("Fish").back()));
    for (const std::string &line : world.output()) seen.push_back(line);
    return seen;
}

TEST(SavedSpace, QueriesReadFieldsAfterAReloadThatHasFilledOne) {
    const std::string source = R"(use space
world { size 10, 10; field walls = if here.x > 5 then 1 else 0 }
agent A {
    has Body(pos: vec2(1, 1))
    on tick { log "{count(o in A within 9 where clear(walls, pos, o.pos))} {sum(o.id for o in A)}" }
})";
    World world(source);
    world.spawn("A", 2);
    Lines before = world.run();
    reload(world, replaced(source, "size 10, 10;", "size 10, 10; field fresh = here.y;"));
    EXPECT_EQ(before, (Lines{"1 1", "1 0"}));
    EXPECT_EQ(world.run(), before);
}

TEST(SavedSpace, QueriesBetweenTicksSeeTheLastFreeze) {
    World world(pond), rolled_back(pond);
    world.spawn("Fish", 100);
    for (int tick = 0; tick < 12; tick++) {
        for (etho_agent each : world.agents("Fish")) world.send(each, "Cull");
        world.run();
        etho_column column;
        if (tick % 2) world.require(etho_get_column(world, world.kind("Fish"), world.variable("Fish", "age"), &column));
        world.spawn("Fish", 15);
        Snapshot saved = save(world);
        World loaded = load(bytes_of(saved)), edited = load(bytes_of(saved));
        reload(edited, std::string(pond) + "\nagent Unrelated { }");
        rolled_back.require(etho_world_restore(rolled_back, saved.get()));
        Lines expected = probe(world);
        for (World *each : {&loaded, &edited, &rolled_back}) ASSERT_EQ(probe(*each), expected) << tick;
    }
}

TEST(SavedSpace, TheLimitOnMemoryIsReachedAtTheSameBirth) {
    const std::string source = R"(
        world { on tick { if tick < 4 { spawn 300 Fly } else { spawn 70 Ant; spawn 40 Fly } } }
        agent Fly { var wings: vec3; on tick { chance 0.15 { destroy } } }
        agent Ant { var legs: list<int, 6> })";
    etho_world_def def = etho_world_def_default();
    def.limits.memory_bytes = 60000;
    World world(source, def), loaded(source, def), edited(source, def);
    for (int tick = 0; tick < 30; tick++) {
        loaded = load(bytes_of(save(loaded)));
        reload(edited, source + "\n# " + std::to_string(tick));
        for (World *each : {&world, &loaded, &edited}) each->step();
        ASSERT_EQ(loaded.hash(), world.hash()) << tick;
        ASSERT_EQ(edited.hash(), world.hash()) << tick;
    }
    EXPECT_TRUE(holds(world.fault_messages(), "memory_bytes"));
}

TEST(SavedSpace, AnEditCannotAddFieldsBeyondTheLimitOnMemory) {
    etho_world_def def = etho_world_def_default();
    def.limits.memory_bytes = 100000;
    World world("world { size 200, 200 }", def);
    Program larger = compile("world { size 200, 200; field grass = 1.0 }");
    EXPECT_EQ(etho_world_reload(world, larger.get(), nullptr), ETHO_ERR_LIMIT);
    EXPECT_TRUE(holds(etho_world_error(world), "memory_bytes"));
    EXPECT_EQ(etho_field_count(world), 0u);
}

std::vector<float> cells_of(const World &world) {
    etho_field field;
    world.require(etho_get_field(world, 0, &field));
    const float *cells = static_cast<const float *>(field.cells);
    return {cells, cells + field.columns * field.rows};
}

TEST(SavedSpace, ASnapshotBringsItsImages) {
    etho_compile_def def = etho_compile_def_default();
    def.images.read = [](void *, const char *, etho_image *image) {
        static const uint8_t pixels[] = {255, 255, 255, 255, 51, 51, 51, 255};
        *image = {2, 1, pixels};
        return true;
    };
    World world(compile("world { size 2, 1; field a = image(\"./maps/a.png\"); on tick { fill a = 7 } }", def).get());
    world.step();
    Snapshot read = decode(bytes_of(save(world)));
    EXPECT_EQ(cells_of(load(bytes_of(read))), (std::vector<float>{7, 7}));
    EXPECT_EQ(cells_of(World(etho_snapshot_describe(read.get()).program)), (std::vector<float>{1, 0.2f}));
}

TEST(SavedSpace, TheHostsWritesToFieldsAreReplayed) {
    const char *source = R"(world { size 2, 1; field goal = 0.0; field way = distance_to(goal)
        on tick { fill goal = goal[here] * 2 } })";
    World world(source), replayed(source);
    etho_recording *started;
    world.require(etho_recording_start(world, nullptr, &started));
    Recording recording(started);
    std::vector<uint64_t> hashes;
    for (int tick = 0; tick < 4; tick++) {
        const float cells[] = {float(tick % 2), float(tick / 2)};
        world.require(etho_set_field(world, 0, cells, 2));
        world.step();
        hashes.push_back(world.hash());
    }
    for (size_t tick = hashes.size(); tick; tick--) {
        replayed.require(etho_recording_seek(started, tick, replayed));
        EXPECT_EQ(replayed.hash(), hashes[tick - 1]);
    }
    EXPECT_EQ(cells_of(world), (std::vector<float>{2, 2}));
}

} // namespace
