// Saving, restoring and loading, and what damaged bytes, full disks and crashes do to them.
#include <filesystem>
#include <fstream>
#include <random>

#include "counting_allocator.h"
#include "saving.h"
#include "village.h"

#ifdef __unix__
#include <csignal>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace {

World busy_village(uint32_t count, int ticks, const etho_world_def &def = with_seed(7)) {
    World world(village, def);
    world.spawn("Villager", count);
    world.step(ticks);
    world.output();
    return world;
}

std::string read_file(const std::string &path) {
    std::ifstream stream(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

// Written from docs/snapshot-format.md.
void mend_checksum(std::string &bytes) {
    size_t size = bytes.size() - 8;
    uint64_t sum = size;
    for (size_t at = 0; at <= size; at += 8) {
        uint64_t word = 0;
        for (size_t i = at; i < std::min(at + 8, size); i++) word |= uint64_t(uint8_t(bytes[i])) << 8 * (i - at);
        sum = sum * 0x2545F4914F6CDD1Du + word + 0x9E3779B97F4A7C15u;
        sum = (sum ^ sum >> 30) * 0xBF58476D1CE4E5B9u;
        sum = (sum ^ sum >> 27) * 0x94D049BB133111EBu;
        sum ^= sum >> 31;
    }
    for (size_t i = 0; i < 8; i++) bytes[size + i] = char(sum >> 8 * i);
}

TEST(Snapshots, HoldAKindWhoseFirstBirthsWereRefused) {
    etho_world_def def = etho_world_def_default();
    def.limits.memory_bytes = 30000;
    World world("agent Big { var a: list<vec3, 4096> }\nworld { on start { spawn Big } }", def);
    EXPECT_EQ(load(bytes_of(save(world))).hash(), world.hash());
}

TEST(Snapshots, ALoadAfterAnyTickGoesOnAsTheUnbrokenRun) {
    World unbroken = busy_village(200, 0), broken = busy_village(200, 0);
    for (int tick = 0; tick < 25; tick++) {
        broken = load(bytes_of(save(broken)));
        ASSERT_EQ(broken.run(), unbroken.run());
        ASSERT_EQ(broken.hash(), unbroken.hash());
    }
    EXPECT_EQ(bytes_of(save(broken)), bytes_of(save(unbroken)));
}

TEST(Snapshots, TheBytesDoNotDependOnThreads) {
    etho_world_def def = with_seed(7);
    def.threads = 3;
    EXPECT_TRUE(bytes_of(save(busy_village(9000, 6, def))) == bytes_of(save(busy_village(9000, 6))));
}

TEST(Snapshots, RollingBackRepeatsTheSameTicks) {
    World world = busy_village(700, 3);
    etho_snapshot *reused = nullptr;
    for (int round = 0; round < 8; round++) {
        world.send(world.agents("Villager")[0], "Greet", {{nullptr, etho_text("hello")}, {nullptr, etho_float(1)}});
        world.require(etho_world_save(world, &reused));
        Lines first = world.run(6);
        uint64_t hash = world.hash();
        world.spawn("Villager", 900);
        world.require(etho_world_restore(world, reused));
        ASSERT_EQ(world.run(6), first);
        ASSERT_EQ(world.hash(), hash);
    }
    etho_snapshot_free(reused);
}

TEST(Snapshots, F36F37F44NestedStateRefsAndDrawsResume) {
    const char *source = R"(
        tree Count(ref total: int, friend: A) {
            repeat 3 { wait random_int(2, 4) ticks; total += 1; log "{total} {friend}" }
        }
        agent A { var n = 0
            machine { state One { when done -> Two; Count(n, self) } state Two { log "two {n}" } } })";
    for (int ticks = 0; ticks < 12; ticks++) {
        World world(source, with_seed(3));
        world.spawn("A", 2);
        world.run(ticks);
        World loaded = load(bytes_of(save(world)));
        std::srand(unsigned(ticks));
        ASSERT_EQ(loaded.run(14), world.run(14));
    }
}

TEST(Snapshots, HandlersThatTheHostStartsSeeWhatWasFrozen) {
    World world(R"(world { var n = 0; on tick { n += 1 } }
        agent A { var x = 0; on tick { x += 1; world.n += 10 } }
        agent B { var a: A; on spawn { log "{a.x} {world.n}" } })");
    etho_agent a = world.spawn("A");
    world.run(3);
    world.require(etho_destroy(world, a));
    World loaded = load(bytes_of(save(world)));
    for (World *each : {&world, &loaded}) {
        each->spawn("B", 1, {{"a", etho_reference(a)}});
        EXPECT_EQ(each->output(), Lines{"2 23"});
    }
}

TEST(Snapshots, AddonsKeepTheirHandlesAndGrants) {
    Program base = compile("event Ping; agent A { on Ping { log \"ping\" } }");
    const char *grants[] = {"Ping"};
    etho_compile_def def = etho_compile_def_default();
    def.base = base.get();
    def.grants = grants;
    def.grant_count = 1;
    Program mod = compile("agent M { tree { wait 3 ticks; send Ping to all A } }", def);
    World world(base.get());
    etho_addon dropped, kept;
    world.require(etho_world_add(world, mod.get(), nullptr, &dropped));
    world.require(etho_world_add(world, mod.get(), nullptr, &kept));
    world.require(etho_world_drop(world, dropped));
    world.spawn("A");
    world.spawn("M");
    world.step(2);
    World loaded = load(bytes_of(save(world)));
    reload(loaded, "event Ping; agent A { on Ping { log \"pong\" } }");
    EXPECT_EQ(loaded.run(2), Lines{"pong"});
    EXPECT_EQ(etho_world_drop(loaded, kept), ETHO_OK);
    EXPECT_EQ(etho_world_population(loaded), 1u);
}

TEST(Snapshots, VersionOneStillLoads) {
    etho_read_def def = etho_read_def_default();
    def.trusted = true; // It was saved with raised limits.
    Decoded read = try_decode(read_file(ETHO_SOURCE_DIR "/tests/snapshots/version-1.snapshot"), def);
    ASSERT_EQ(read.status, ETHO_OK) << read.reason.text;
    World loaded = load(read.snapshot);
    EXPECT_EQ(etho_world_tick(loaded), 9u);
    EXPECT_EQ(loaded.hash(), busy_village(40, 9).hash());
    EXPECT_EQ(loaded.run(20), busy_village(40, 9).run(20));
}

TEST(Snapshots, EveryTruncationAndChangedByteIsRefused) {
    std::string bytes = bytes_of(save(busy_village(6, 5)));
    for (size_t at = 0; at < bytes.size(); at++) {
        std::string changed = bytes;
        changed[at] = char(changed[at] ^ (1 + at % 255));
        ASSERT_EQ(try_decode(changed).status, ETHO_ERR_DATA) << at;
        ASSERT_EQ(try_decode(bytes.substr(0, at)).status, ETHO_ERR_DATA) << at;
    }
    EXPECT_TRUE(holds(try_decode(bytes.substr(0, 100)).reason.text, "cut short"));
}

TEST(Snapshots, F38ABadEntryIsNamed) {
    std::string bytes = bytes_of(save(busy_village(6, 5)));
    bytes.replace(bytes.rfind("\4news"), 5, "\4nuts");
    mend_checksum(bytes);
    EXPECT_TRUE(holds(try_decode(bytes).reason.text, "Villager.nuts"));
}

void expect_needs_trust(const World &world, const std::string &limit) {
    std::string bytes = bytes_of(save(world));
    Decoded refused = try_decode(bytes);
    EXPECT_EQ(refused.status, ETHO_ERR_LIMIT);
    EXPECT_TRUE(holds(refused.reason.text, "limit " + limit + " to"));
    etho_read_def def = etho_read_def_default();
    def.trusted = true;
    EXPECT_EQ(bytes_of(try_decode(bytes, def).snapshot), bytes);
}

TEST(Snapshots, EachRaisedLimitNeedsTrust) {
    using Raise = void (*)(etho_limits &, etho_compile_def &);
#define RAISED(of, name) \
    std::pair<const char *, Raise>(#name, [](auto &...defs) { std::get<of>(std::tie(defs...)).name++; })
    for (auto [name, raise] : {RAISED(0, agents), RAISED(0, agent_work), RAISED(0, total_work), RAISED(0, deliveries),
                               RAISED(0, queue_bytes), RAISED(0, memory_bytes), RAISED(1, max_source_bytes),
                               RAISED(1, max_nodes), RAISED(1, max_agent_bytes)}) {
        etho_world_def def = etho_world_def_default();
        etho_compile_def compiling = etho_compile_def_default();
        raise(def.limits, compiling);
        expect_needs_trust(World(try_compile("", compiling).program.get(), def), name);
    }
#undef RAISED
    World world("");
    etho_compile_def compiling = etho_compile_def_default();
    compiling.base = etho_addon_program(world, {});
    compiling.max_addon_nodes++;
    world.require(etho_world_add(world, try_compile("", compiling).program.get(), nullptr, nullptr));
    expect_needs_trust(world, "max_addon_nodes");
}

TEST(Snapshots, TheReaderMayAllowLessThanTheDefaults) {
    etho_read_def def = etho_read_def_default();
    def.limits.memory_bytes--;
    EXPECT_EQ(try_decode(bytes_of(save(World(""))), def).status, ETHO_ERR_LIMIT);
}

TEST(Snapshots, ASavedBudgetMayNotPassItsLimit) {
    etho_world_def def = etho_world_def_default();
    def.limits.agent_work = 127;
    std::string bytes = bytes_of(save(World("world { var n = 0; on tick { repeat n { n += 1 } } }", def)));
    bytes.at(bytes.find(char(127), bytes.find("PROG") + 12)) = 100;
    mend_checksum(bytes);
    EXPECT_TRUE(holds(try_decode(bytes).reason.text, "budget"));
}

TEST(Snapshots, ChangesUnderARightChecksumAreRefusedOrRun) {
    std::string bytes = bytes_of(save(busy_village(12, 7)));
    CountingAllocator counted;
    etho_read_def def = etho_read_def_default();
    def.allocator = counted.world_def().allocator;
    def.memory_bytes = 4 << 20;
    std::mt19937 random(1);
    size_t state = bytes.find("WRLD"), accepted = 0;
    for (int round = 0; round < 1500; round++) {
        std::string changed = bytes;
        size_t first = round % 10 ? state : 20;
        changed[first + random() % (bytes.size() - 8 - first)] = char(random() % 2 ? random() : random() % 5);
        mend_checksum(changed);
        Decoded result = try_decode(changed, def);
        etho_world *world;
        if (result.status || etho_world_load(result.snapshot.get(), nullptr, &world)) continue;
        for (int tick = 0; tick < 4; tick++) EXPECT_EQ(etho_world_step(world), ETHO_OK);
        etho_world_destroy(world);
        accepted++;
    }
    EXPECT_GT(accepted, 50u);
    EXPECT_LT(counted.peak, def.memory_bytes + 1000);
    def.memory_bytes = 10000;
    EXPECT_EQ(try_decode(bytes, def).status, ETHO_ERR_LIMIT);
}

TEST(Snapshots, ARestoreRevivesAWorldThatRanOutOfMemory) {
    for (size_t refused = 0; refused < 40; refused++) {
        CountingAllocator counted;
        World world = busy_village(60, 1, counted.world_def()), plain = busy_village(60, 1, with_seed(0));
        Snapshot snapshot = save(world);
        counted.refuse_from = counted.requests + refused * 3;
        while (!etho_world_step(world)) continue;
        counted.refuse_from = SIZE_MAX;
        world.require(etho_world_restore(world, snapshot.get()));
        ASSERT_EQ(world.run(8), plain.run(8));
        ASSERT_EQ(world.hash(), plain.hash());
    }
}

#ifdef __unix__
// A child writes over the file until it passes a limit on the size of files. That kills it, or else fails the write.
void interrupt_a_save(bool kills) {
    std::string folder = testing::TempDir() + "etho-save-" + std::to_string(getpid()), path = folder + "/world";
    std::filesystem::create_directory(folder);
    Snapshot small = save(busy_village(5, 2)), large = save(busy_village(2000, 2));
    ASSERT_EQ(etho_snapshot_write(small.get(), path.c_str(), nullptr), ETHO_OK);
    pid_t child = fork();
    if (!child) {
        rlimit limit = {10000, 10000};
        setrlimit(RLIMIT_FSIZE, &limit);
        std::signal(SIGXFSZ, kills ? +[](int) { std::raise(SIGKILL); } : SIG_IGN);
        _exit(etho_snapshot_write(large.get(), path.c_str(), nullptr));
    }
    int ending = 0;
    waitpid(child, &ending, 0);
    EXPECT_EQ(kills ? WTERMSIG(ending) : WEXITSTATUS(ending), kills ? SIGKILL : int(ETHO_ERR_FILE));
    EXPECT_EQ(read_file(path), bytes_of(small));
    EXPECT_EQ(std::filesystem::remove_all(folder), kills ? 3u : 2u);
}

TEST(Snapshots, AKillDuringASaveLeavesTheEarlierFile) { interrupt_a_save(true); }
TEST(Snapshots, AFullDiskLeavesTheEarlierFile) { interrupt_a_save(false); }
#endif

} // namespace
