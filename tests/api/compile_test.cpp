#include <map>
#include <set>

#include "c_host.h"
#include "support.h"

namespace {

struct Files {
    std::map<std::string, std::string> contents;
    Lines asked{};
    std::string lent{};

    etho_compile_def def() {
        etho_compile_def made = etho_compile_def_default();
        made.files = {read, this};
        return made;
    }

    // Each text lasts only until the next call, which is all that the compiler may count on.
    static bool read(void *context, const char *path, const char **text, size_t *length) {
        auto &self = *static_cast<Files *>(context);
        self.asked.emplace_back(path);
        self.lent.assign(self.lent.size(), '?');
        if (!self.contents.count(path)) return false;
        self.lent = self.contents[path];
        *text = self.lent.data();
        *length = self.lent.size();
        return true;
    }
};

Lines first_tick_of(etho_program *program) {
    World world(program);
    world.spawn("A");
    return world.run();
}

TEST(Headers, ServeAHostInC) { EXPECT_EQ(count_ticks_from_c(3), 3); }

TEST(Status, EachHasItsOwnText) {
    std::set<std::string> texts;
    for (int status = ETHO_OK; status <= ETHO_ERR_STATE; status++) texts.insert(etho_status_text(etho_status(status)));
    EXPECT_EQ(texts.size(), 9u);
}

TEST(Compile, ReadsOnlyTheGivenLengthAndNeedsNoDefOrDiagnostics) {
    std::string source = "agent A { on tick { log \"hi\" } }";
    size_t length = source.size();
    source += " and then nonsense";
    etho_program *made = nullptr;
    ASSERT_EQ(etho_compile_text(nullptr, "a.etho", source.data(), length, &made, nullptr), ETHO_OK);
    Program program(made);
    source.assign(source.size(), '?');
    EXPECT_EQ(first_tick_of(program.get()), Lines{"hi"});
}

TEST(Compile, AnEmptyProgramRuns) {
    Compiled made = try_compile("");
    ASSERT_EQ(made.status, ETHO_OK);
    EXPECT_EQ(made.diagnostics, nullptr);
    EXPECT_EQ(World(made.program.get()).run(2), Lines{});
}

TEST(Compile, ByteOrderMarkAndCrlfChangeNothing) {
    World clean("agent A {\n var x = 0.0\n on tick { x = random() }\n}\n");
    World marked("\xEF\xBB\xBF"
                 "agent A {\r\n\tvar x = 0.0\r\n\ton tick { x = random() }\r\n}\r\n");
    for (World *world : {&clean, &marked}) {
        world->spawn("A", 3);
        world->step();
    }
    EXPECT_EQ(clean.hash(), marked.hash());
}

TEST(Compile, ReadsAFileAndThoseThatItUses) {
    Compiled made = try_compile_file(ETHO_SOURCE_DIR "/tests/scripts/statements/use-file.etho");
    ASSERT_EQ(made.status, ETHO_OK) << made.report();
    EXPECT_EQ(first_tick_of(made.program.get()), (Lines{"imported", "local", "144"}));
}

TEST(Compile, NamesAFileThatCannotBeRead) {
    for (const char *path : {ETHO_SOURCE_DIR "/tests/absent.etho", ETHO_SOURCE_DIR "/tests"}) {
        Compiled made = try_compile_file(path);
        EXPECT_EQ(made.status, ETHO_ERR_PROGRAM);
        ASSERT_EQ(made.count(), 1u);
        EXPECT_STREQ(made.at(0).file, path);
        EXPECT_EQ(made.at(0).line + made.at(0).column + made.at(0).length, 0u);
    }
}

TEST(Compile, AsksTheHostForEachFileOnce) {
    Files files{{{"game/main.etho", "use \"parts/a.etho\"\nuse \"b.etho\"\nagent A { on tick { log \"{X + Y}\" } }"},
                 {"game/parts/a.etho", "use \"../b.etho\"\nconst X = 40"},
                 {"game/b.etho", "use \"main.etho\"\nconst Y = 2"}}};
    Compiled made = try_compile_file("game/main.etho", files.def());
    ASSERT_EQ(made.status, ETHO_OK) << made.report();
    EXPECT_EQ(files.asked, (Lines{"game/main.etho", "game/parts/a.etho", "game/b.etho"}));
    EXPECT_EQ(first_tick_of(made.program.get()), Lines{"42"});
}

TEST(Diagnostics, GivePlaceCauseAndSuggestion) {
    Compiled made = try_compile("agent A {\n    var health = 1\n    on tick { log \"é\"; helth = 2 }\n}\n");
    EXPECT_EQ(made.status, ETHO_ERR_PROGRAM);
    EXPECT_EQ(made.program, nullptr);
    ASSERT_EQ(made.count(), 1u) << made.report();
    const etho_diagnostic &error = made.at(0);
    EXPECT_TRUE(error.is_error);
    EXPECT_STREQ(error.file, "main.etho");
    EXPECT_EQ(error.line, 3u);
    EXPECT_EQ(error.column, 24u);
    EXPECT_EQ(error.length, 5u);
    EXPECT_TRUE(holds(error.message, "helth"));
    EXPECT_STREQ(error.suggestion, "health");
    std::string rendered = error.rendered;
    EXPECT_EQ(rendered.rfind(std::string("main.etho:3:24: error: ") + error.message, 0), 0u);
    EXPECT_TRUE(holds(rendered, "helth = 2 }"));
    EXPECT_EQ(rendered.back(), '\n');
    EXPECT_EQ(etho_diagnostics_at(made.diagnostics.get(), 1), nullptr);
}

TEST(Diagnostics, ComeByFileAndLine) {
    Files files{{{"other.etho", "\nconst B = qqqqq"}}};
    Compiled made = try_compile("use \"other.etho\"\nagent A { on tick { wwwww = 1 } }\nconst C = zzzzz", files.def());
    Lines places;
    for (uint32_t i = 0; i < made.count(); i++) {
        places.push_back(made.at(i).file + std::to_string(made.at(i).line));
        EXPECT_EQ(made.at(i).suggestion, nullptr);
    }
    EXPECT_EQ(places, (Lines{"main.etho2", "main.etho3", "other.etho2"}));
}

TEST(Diagnostics, AWarningStillGivesAProgram) {
    Compiled made = try_compile("agent A { on tick { cooldown 1s { log \"a\" }; log \"b\" } }");
    ASSERT_EQ(made.status, ETHO_OK);
    ASSERT_EQ(made.count(), 1u);
    EXPECT_FALSE(made.at(0).is_error);
    EXPECT_TRUE(holds(made.at(0).rendered, ": warning: "));
    EXPECT_EQ(first_tick_of(made.program.get()), (Lines{"a", "b"}));
}

TEST(Compile, KeepsToTheHostsLimits) {
    std::string source = "agent A { var bag: list<int, 100>; on tick { " + repeated("push(bag, 1); ", 50) + "} }";
    EXPECT_EQ(try_compile(source).status, ETHO_OK);
    for (auto limit :
         {&etho_compile_def::max_source_bytes, &etho_compile_def::max_nodes, &etho_compile_def::max_agent_bytes}) {
        etho_compile_def def = etho_compile_def_default();
        def.*limit = 40;
        Compiled made = try_compile(source, def);
        EXPECT_EQ(made.status, ETHO_ERR_PROGRAM);
        EXPECT_TRUE(holds(made.report(), "40"));
    }
}

TEST(Compile, AnAddonHasLowerLimitsUnlessTheyAreRaised) {
    Program base = compile("agent Base { }");
    std::string sources[] = {"#" + std::string(1 << 20, '-'),
                             "agent A { var n = 0; on tick { " + repeated("n += 1; ", 70000) + "} }"};
    for (const std::string &source : sources) {
        etho_compile_def def = etho_compile_def_default();
        def.base = base.get();
        EXPECT_TRUE(holds(try_compile(source, def).report(), source[0] == '#' ? "1048576 bytes" : "250000 nodes"));
        def.max_addon_source_bytes *= 2;
        def.max_addon_nodes *= 2;
        World world(base.get());
        etho_addon added;
        world.require(etho_world_add(world, compile(source, def).get(), nullptr, &added));
        EXPECT_EQ(etho_world_reload(world, base.get(), nullptr), ETHO_OK);
    }
}

TEST(Compile, RefusesBadArguments) {
    etho_program *program = nullptr;
    EXPECT_EQ(etho_compile_text(nullptr, "a", nullptr, 5, &program, nullptr), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_compile_text(nullptr, "a", "", 0, nullptr, nullptr), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_compile_file(nullptr, nullptr, &program, nullptr), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(program, nullptr);
    EXPECT_EQ(try_compile("", etho_compile_def{}).status, ETHO_ERR_ARGUMENT);
    etho_compile_def def = etho_compile_def_default();
    def.grant_count = 1;
    EXPECT_EQ(try_compile("", def).status, ETHO_ERR_ARGUMENT);
    def = etho_compile_def_default();
    def.allocator.allocate = [](void *, size_t) -> void * { return nullptr; };
    EXPECT_EQ(try_compile("", def).status, ETHO_ERR_ARGUMENT);

    etho_program_release(nullptr);
    etho_diagnostics_free(nullptr);
    EXPECT_EQ(etho_diagnostics_count(nullptr), 0u);
    EXPECT_EQ(etho_diagnostics_at(nullptr, 0), nullptr);
}

} // namespace
