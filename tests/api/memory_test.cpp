#include <functional>

#include "counting_allocator.h"
#include "etho/assist.h"
#include "village.h"

namespace {

// Runs the scenario with its first request refused, then its second, and so on until none is: first refusing that one
// request alone, then all that follow it too. The scenario gives the first status that is not ETHO_OK.
void refuse_each_request(const std::function<etho_status(CountingAllocator &)> &scenario, etho_status usual = ETHO_OK) {
    for (bool recovers : {true, false})
        for (size_t request = 0;; request++) {
            SCOPED_TRACE("request " + std::to_string(request) + (recovers ? " alone" : " and all later"));
            CountingAllocator memory;
            memory.refuse_from = request;
            memory.refuse_to = recovers ? request : SIZE_MAX;
            etho_status status = scenario(memory);
            ASSERT_EQ(memory.bytes, 0u);
            if (memory.refusals == 0) {
                ASSERT_EQ(status, usual);
                ASSERT_GT(request, 0u);
                break;
            }
            if (status != usual) {
                ASSERT_EQ(status, ETHO_ERR_MEMORY);
            }
        }
}

// Makes the calls in turn, as far as the first that fails.
etho_status until_failure(std::initializer_list<std::function<etho_status()>> calls) {
    for (const auto &call : calls)
        if (etho_status status = call()) return status;
    return ETHO_OK;
}

etho_status step_and_read(etho_world *world, int ticks) {
    const etho_output *lines = nullptr;
    const etho_fault *faults = nullptr;
    size_t count = 0;
    for (int tick = 0; tick < ticks; tick++) {
        if (etho_status status = etho_world_step(world)) {
            EXPECT_EQ(etho_world_step(world), ETHO_ERR_STATE);
            return status;
        }
        if (etho_status status = etho_world_take_output(world, &lines, &count)) return status;
    }
    return etho_world_faults(world, &faults, &count);
}

uint64_t village_hash(const Program &program) {
    World world(program.get());
    world.spawn("Villager", 20);
    world.step(5);
    return world.hash();
}

TEST(OutOfMemory, CompilingFailsCleanlyOrGivesTheSameProgram) {
    uint64_t usual = village_hash(compile(village));
    refuse_each_request([&](CountingAllocator &memory) {
        Compiled made = try_compile(village, memory.compile_def());
        EXPECT_EQ(made.program != nullptr, made.status == ETHO_OK);
        if (made.program) {
            EXPECT_EQ(village_hash(made.program), usual);
        }
        return made.status;
    });
}

TEST(OutOfMemory, SoDoReadingFilesAndReportingErrors) {
    refuse_each_request([](CountingAllocator &memory) {
        return try_compile_file(ETHO_SOURCE_DIR "/tests/scripts/statements/use-file.etho", memory.compile_def()).status;
    });
    for (const char *source : {"agent A { on tick { x = } }", "agent A { var health = 1; on tick { helth = true } }"})
        refuse_each_request([&](CountingAllocator &memory) { return try_compile(source, memory.compile_def()).status; },
                            ETHO_ERR_PROGRAM);
}

TEST(OutOfMemory, AWorldFailsCleanlyOrRunsTheSame) {
    Program program = compile(village);
    etho_compile_def addon_def = etho_compile_def_default();
    addon_def.base = program.get();
    Program extra = compile("behaviour Hat { var label = \"\"; on tick { label = \"hat {tick}\" } }", addon_def);
    std::vector<uint64_t> hashes;
    refuse_each_request([&](CountingAllocator &memory) {
        etho_world_def def = memory.world_def();
        def.threads = 2;
        etho_world *world = nullptr;
        etho_kind kind{};
        etho_event greet{};
        etho_behaviour hat{};
        etho_variable news{};
        etho_agent first{};
        etho_addon addon{};
        etho_argument words{"news", etho_text("hello")};
        etho_argument fields[] = {{nullptr, etho_text("hi")}, {nullptr, etho_float(1)}};
        etho_status status = until_failure({
            [&] { return etho_world_create(program.get(), &def, &world); },
            [&] { return etho_find_kind(world, "Villager", &kind); },
            [&] { return etho_find_event(world, "Greet", &greet); },
            [&] { return etho_find_variable(world, kind, "news", &news); },
            [&] { return etho_spawn(world, kind, 60, &words, 1, &first); },
            [&] { return etho_set(world, first, news, etho_text("set")); },
            [&] { return etho_post(world, first, news, etho_text("posted")); },
            [&] { return etho_send_all(world, kind, greet, fields, 2); },
            [&] { return etho_world_add(world, extra.get(), nullptr, &addon); },
            [&] { return etho_find_behaviour(world, "Hat", &hat); },
            [&] { return etho_attach(world, first, hat, nullptr, 0, nullptr); },
            [&] { return etho_destroy(world, etho_agent_from_id(1)); },
            [&] { return step_and_read(world, 4); },
            [&] { return etho_world_drop(world, addon); },
            [&] { return step_and_read(world, 1); },
        });
        memory.refuse_from = SIZE_MAX;
        if (status == ETHO_OK) hashes.push_back(etho_world_hash(world));
        etho_world_destroy(world);
        return status;
    });
    EXPECT_EQ(hashes, std::vector<uint64_t>(hashes.size(), hashes.at(0)));
}

TEST(OutOfMemory, ARefusedSpawnLeavesTheWorldAsItWas) {
    CountingAllocator memory;
    World world("agent A { var n = 0; on tick { n += 1 } }", memory.world_def());
    world.spawn("A", 10);
    uint64_t before = world.hash();
    memory.ceiling = memory.bytes + 100000;
    EXPECT_EQ(etho_spawn(world, world.kind("A"), 1000000, nullptr, 0, nullptr), ETHO_ERR_MEMORY);
    EXPECT_EQ(world.hash(), before);
    EXPECT_EQ(etho_world_step(world), ETHO_OK);
}

TEST(Memory, AProgramLivesAsLongAsItsWorld) {
    CountingAllocator for_program, for_world;
    World world(compile(village, for_program.compile_def()).get(), for_world.world_def());
    size_t requests = for_program.requests;
    world.spawn("Villager", 100);
    world.run(3);
    EXPECT_GT(for_program.bytes, 0u);
    EXPECT_EQ(for_program.requests, requests);
    world.destroy();
    EXPECT_EQ(for_program.bytes + for_world.bytes, 0u);
}

TEST(Memory, AWarmedUpStepAllocatesNothing) {
    CountingAllocator memory;
    World world(R"(event Ping(n: int)
        world { var pings = 0; var seats = 10 }
        behaviour Hat { var age = 0; on tick { age += 1 } }
        agent Spark { on tick { destroy } }
        agent A {
            var name = ""
            on tick { send Ping(tick) to self; name = "{id} {tick % 10}"; log "{name}"; spawn Spark }
            on Ping(n) { world.pings += n + count(o in A where o.id > 9) }
            tree { attach Hat; wait for Ping; detach Hat; try { claim world.seats { } } }
        })",
                memory.world_def());
    world.spawn("A", 300);
    world.step(150);
    size_t requests = memory.requests;
    world.step(150);
    EXPECT_EQ(memory.requests, requests);
}

TEST(Memory, StaysFlatOverBirthsDeathsAndNewTexts) {
    CountingAllocator memory;
    World world(R"(agent Elder { }
        agent Fly { var name = ""; on tick { spawn Fly(name: "child of {id}"); destroy } })",
                memory.world_def());
    world.spawn("Elder");
    world.spawn("Fly", 1000);
    world.step(50);
    size_t early_peak = memory.peak;
    world.step(250);
    EXPECT_EQ(etho_world_population(world), 1001u);
    EXPECT_LE(memory.peak, early_peak + early_peak / 10);
}

} // namespace

TEST(OutOfMemory, HelpForEditorsSurvivesEachRefusal) {
    const std::string sound = "use space\nagent A { has Body; on tick { log pos.x } }";
    const std::string broken = sound + "\nconst B = 1 +\nconst C = vec2(";
    refuse_each_request([&](CountingAllocator &memory) {
        etho_compile_def def = memory.compile_def();
        etho_analysis *analysis = nullptr;
        etho_completions completions;
        etho_text_range word;
        etho_term term;
        const etho_heading *headings = nullptr;
        size_t count = 0;
        etho_status status = until_failure({
            [&] { return etho_analyse(&def, "a", broken.data(), broken.size(), &analysis); },
            [&] { return etho_analysis_complete(analysis, nullptr, uint32_t(broken.size()), &completions); },
            [&] { return etho_analysis_explain(analysis, nullptr, uint32_t(sound.find("pos")), &word, &term); },
            [&] { return etho_analysis_headings(analysis, nullptr, &headings, &count); },
            [&] {
                return etho_highlight(
                    &def.allocator, broken.data(), broken.size(), [](void *, etho_text_range, etho_style) {}, nullptr);
            },
            [&] {
                return etho_format_source(
                    &def.allocator, "a", sound.data(), sound.size(), [](void *, const char *, size_t) {}, nullptr,
                    nullptr);
            },
        });
        etho_analysis_free(analysis);
        return status;
    });
}
