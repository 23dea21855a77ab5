// The hooks of host nodes under every built-in node, on threads, and when memory is refused.
#include <random>
#include <thread>

#include "counting_allocator.h"
#include "probe.h"
#include "saving.h"

namespace {

// A random tree, twice: with probes, and with built-in statements that behave as they do.
struct TwinTrees {
    std::string hosted, native;
    std::mt19937 random;

    explicit TwinTrees(uint32_t seed) : random(seed) { grow(4); }

    void write(const std::string &both) { write(both, both); }
    void write(const std::string &for_hosted, const std::string &for_native) {
        hosted += for_hosted, native += for_native;
    }

    // In a form, @ is a child and ? a condition that varies with agent and tick.
    void grow(int depth) {
        static const char *const forms[] = {
            "{ @; @ }",
            "fallback { @; @ }",
            "parallel all { @; @ }",
            "parallel any { @; @; @ }",
            "race { @; @ }",
            "reactive sequence { check ?; @; @ }",
            "reactive fallback { @; @ }",
            "select { when ? { @ } else { @ } }",
            "utility { score tick % 5 { @ } score id % 5 { @ } }",
            "guard not (?) { @ }",
            "until ? { @ }",
            "timeout 2 ticks { @ } else { @ }",
            "cooldown 3 ticks { @ }",
            "repeat 2 { @ }",
            "retry 2 { @ }",
            "invert { @ }",
            "try { @ }",
            "once { @ }",
            "loop { @ }",
            "do { @ } finally { n += 1 }",
            "if ? { @ } else { @ }",
            "machine { state A { when ? -> B; @ } state B { when done -> succeed; when failed -> A; @ } }"};
        std::string number = "id + " + std::to_string(random() % 12);
        uint32_t choice = random() % (std::size(forms) + 8);
        if (depth == 0 || choice >= std::size(forms) + 6) {
            write("{ Probe(" + number + "); n = n * 3 + tick }", "{ Plain(" + number + "); n = n * 3 + tick }");
            return;
        }
        const char *form = choice < std::size(forms) ? forms[choice] : "{ @; @ }";
        if (choice >= std::size(forms)) write((choice % 2 ? "Around(" : "InTurn(") + number + ") ", "");
        for (; *form; form++) {
            if (*form == '@') grow(depth - 1);
            if (*form == '?') write("(tick + id) % " + std::to_string(2 + random() % 6) + " == 0");
            if (*form != '@' && *form != '?') write(std::string(1, *form));
        }
    }
};

std::string agent_with(const std::string &tree) {
    return "tree Plain(n: int) { wait n % 4 ticks; check n % 3 != 0 }\n"
           "behaviour B { var n = 0; tree { " +
           tree +
           " } }\n"
           "agent A { has B; on late tick { log \"{n}\"; if (id + tick) % 61 == 0 { destroy }\n"
           "    if (id + tick) % 17 == 0 { detach B; attach B } } }";
}

// F02 to F05: each entry has one ending and one release, whatever is above it.
TEST(HostProbes, RandomTreesRunAsBuiltInOnesDoAndEndEachEntryOnce) {
    int aborts = 0;
    for (uint32_t seed = 0; seed < 150; seed++) {
        TwinTrees trees(seed);
        SCOPED_TRACE(trees.hosted);
        Probes probes;
        uint32_t agents = seed % 10 ? 7 : 300;
        World hosted = probes.start(agent_with(trees.hosted), agents),
              native = probes.start(agent_with(trees.native), agents);
        for (int tick = 0; tick < 24; tick++) {
            ASSERT_EQ(hosted.run(), native.run());
            ASSERT_EQ(probes.releases, probes.finishes + probes.aborts);
        }
        ASSERT_EQ(hosted.fault_messages(), "");
        hosted.destroy();
        ASSERT_EQ(probes.running(), 0);
        aborts += probes.aborts;
    }
    EXPECT_GT(aborts, 10000);
}

TEST(HostProbes, RandomTreesGoOnFromASnapshotAtAnyTick) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        TwinTrees trees(seed);
        SCOPED_TRACE(trees.hosted);
        Probes probes;
        etho_world_def def = etho_world_def_default();
        def.nodes = probes;
        World world = probes.start(agent_with(trees.hosted), 12);
        world.run(1 + int(seed % 7));
        World loaded = load(bytes_of(save(world)), def);
        ASSERT_EQ(loaded.hash(), world.hash());
        ASSERT_EQ(loaded.run(9), world.run(9));
        ASSERT_EQ(loaded.hash(), world.hash());
    }
}

// F03
TEST(HostProbes, UndoStepsRunAfterTheAbortInnermostFirst) {
    Nodes nodes;
    nodes.add("Drive", ETHO_ACTION, ETHO_RUNNING);
    for (const char *name : {"Outer", "Inner", "Unused"}) nodes.add(name, ETHO_DECORATOR, ETHO_TICK_CHILD);
    World world =
        nodes.start("agent A { tree { guard tick < 2 { Outer() { Inner() { Drive() }; Unused() { idle } } } } }");
    world.step();
    nodes.calls();
    world.step(2);
    EXPECT_EQ(nodes.calls(), (Lines{"Drive aborted", "Inner aborted", "Outer aborted"}));
}

// F04
TEST(HostProbes, AnAbortReachesThroughEveryDecoratorAndTheNextEntryStartsAfresh) {
    for (std::string decorator : {"cooldown 1 tick", "timeout 9s", "repeat 2", "retry 2", "invert", "try", "once",
                                  "loop", "while true", "guard true", "until false", "chance 1", "Around()"}) {
        Nodes nodes;
        nodes.add("X", ETHO_ACTION, ETHO_FAILURE);
        nodes.add("Act", ETHO_ACTION, ETHO_RUNNING);
        nodes.add(node_def("Around", ETHO_DECORATOR));
        World world =
            nodes.start("agent A { tree { guard tick != 2 { " + decorator + " { fallback { X(); Act() } } } } }");
        world.step();
        Lines entry = nodes.calls();
        world.step();
        EXPECT_EQ(nodes.calls(), Lines{"Act aborted"}) << decorator;
        world.step();
        EXPECT_EQ(nodes.calls(), entry) << decorator;
    }
}

// F46
TEST(HostProbes, ATimeoutAbortsOnceWithinAStepAndNothingRunsAfterTheWorld) {
    Probes probes;
    World world = probes.start("agent A { tree { timeout 2 ticks { Probe(3) } else { log \"late\" } } }");
    EXPECT_EQ(world.run(2), Lines{});
    EXPECT_EQ(probes.aborts, 0);
    EXPECT_EQ(world.run(2), Lines{"late"});
    world.destroy();
    EXPECT_EQ(std::vector<int>({probes.entries, probes.aborts, probes.releases}), std::vector<int>({2, 2, 2}));
}

// F47
TEST(HostProbes, WorldsOnAnyThreadsShareARegistryAndAgree) {
    Probes probes;
    auto hash_with = [&](uint32_t threads) {
        etho_world_def def = etho_world_def_default();
        def.threads = threads;
        def.logs = false;
        World world =
            probes.start(agent_with("race { InTurn(id) { Probe(id + 1); Probe(id + 2) }; wait 3 ticks }"), 3000, def);
        world.step(6);
        return world.hash();
    };
    uint64_t hashes[3];
    std::vector<std::thread> threads;
    for (uint32_t i = 0; i < 3; i++) threads.emplace_back([&, i] { hashes[i] = hash_with(i + 1); });
    for (std::thread &each : threads) each.join();
    for (uint64_t each : hashes) EXPECT_EQ(each, hash_with(1));
}

// F48
TEST(HostProbes, ANodeSeesOnlyWholeValuesThatAnotherThreadPosts) {
    Nodes nodes;
    std::string last;
    auto read = [&](etho_call &call) {
        last = etho_call_get(&call, 0).as.text;
        EXPECT_EQ(last.substr(0, last.size() / 2), last.substr(last.size() / 2));
        return ETHO_RUNNING;
    };
    nodes.add("Read", ETHO_ACTION, read, {parameter("news", "text", ETHO_LIVE)});
    World world = nodes.start("agent A { var news = \"\"; tree { Read(news) } }");
    etho_variable news = world.variable("A", "news");
    std::atomic<bool> done = false;
    std::thread other([&] {
        for (int i = 1; i <= 100000; i++)
            etho_post(world, etho_agent_from_id(0), news, etho_text(repeated(std::to_string(i), 2).c_str()));
        done = true;
    });
    while (!done) world.step(), nodes.calls();
    other.join();
    world.step();
    EXPECT_EQ(last, "100000100000");
}

TEST(HostProbes, EveryRefusedAllocationIsAnErrorThatReleasesAllState) {
    const std::string source = agent_with("InTurn(1) { Probe(id + 1); Around(id) { Probe(7) } }");
    for (size_t refused = 0;; refused++) {
        CountingAllocator memory;
        Probes probes;
        Program program = compile(source, probes.compile_def());
        etho_world_def def = memory.world_def();
        memory.refuse_from = memory.refuse_to = refused;
        try {
            World world(program.get(), def);
            etho_agent first = world.spawn("A", 4);
            world.step(2);
            world.require(etho_set_paused(world, first, true));
            Snapshot saved = save(world);
            world.step(2);
            world.require(etho_world_restore(world, saved.get()));
            world.step(2);
        } catch (const std::runtime_error &) {
            ASSERT_EQ(memory.refusals, 1u);
        }
        if (!memory.refusals) break;
    }
}

TEST(HostProbes, AWarmWorldNeedsNoMemoryForBlocks) {
    CountingAllocator memory;
    Probes probes;
    World world = probes.start("agent A { tree { Around(id) { Probe(id) } } }", 50, memory.world_def());
    world.step(24);
    size_t requests = memory.requests;
    world.step(24);
    EXPECT_EQ(memory.requests, requests);
}

} // namespace
