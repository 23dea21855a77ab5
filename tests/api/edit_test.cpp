// The structure of a source, and edits of its statements and members.
#include <set>

#include "counting_allocator.h"
#include "editing.h"
#include "nodes.h"

namespace {

std::string in_tree(const std::string &lines) {
    return "agent A {\n    var n = 0\n    tree {\n" + lines + "    }\n}\n";
}

std::string properties_of(const etho_part &part) {
    std::string all;
    for (uint32_t i = 0; i < part.property_count; i++)
        all +=
            std::string(part.properties[i].name) + "=" + (part.properties[i].text ? part.properties[i].text : "") + ";";
    return all;
}

TEST(Structure, GivesKindsLabelsPropertiesAndPlaces) {
    Edited source("\xEF\xBB\xBF" + in_tree("        # Slowly.\n        log \"é\"; cooldown rest: 2s { n += 1 }\n"));
    const etho_part &cooldown = source["cooldown"];
    EXPECT_STREQ(cooldown.label, "cooldown rest: 2s");
    EXPECT_EQ(properties_of(cooldown), "name=rest;pause=2s;");
    EXPECT_EQ(std::pair(cooldown.at.line, cooldown.at.column), std::pair(5u, 18u));
    EXPECT_EQ(source.text.substr(cooldown.at.start, 8), "cooldown");
    EXPECT_EQ(etho_part_property(&cooldown, "pause")->seconds, 2);
    EXPECT_FALSE(etho_part_slot(&cooldown, "else")->is_written);
    EXPECT_EQ(properties_of(etho_part_slot(&cooldown, "body")->parts[0]), "target=n;operator=+=;value=1;");
    EXPECT_STREQ(etho_part_property(&source["n +="], "value")->type, "int");
    EXPECT_STREQ(source["log"].comment, "Slowly.");
    EXPECT_EQ(cooldown.parent, &source["tree"]);
}

TEST(Structure, NamesArgumentsAndListsThoseLeftOut) {
    Edited source("tree Go(far: int, speed = 2.0) { }\n" + in_tree("Go(1)\n"));
    EXPECT_EQ(properties_of(source["Go(1)"]), "callee=Go;far=1;speed=;");
    EXPECT_EQ(source.edit(ETHO_EDIT_SET, "Go(1)", "speed", "n"), "");
    EXPECT_STREQ(source["Go("].label, "Go(1, speed: n)");
    EXPECT_EQ(source.edit(ETHO_EDIT_SET, "Go(", "speed"), "");
    EXPECT_EQ(source.edit(ETHO_EDIT_SET, "Go(1)", "far"), "'far' cannot be left out");
}

TEST(Structure, KeepsWhatParsesAndRefusesEditsUntilAllDoes) {
    Edited source(in_tree("wait )\nlog 1\n"));
    EXPECT_FALSE(etho_structure_is_whole(source.structure));
    EXPECT_NE(source.edit(ETHO_EDIT_DELETE, "log"), "");
}

TEST(Structure, OfAUsedFileKnowsTheWholeProgram) {
    etho_compile_def def = etho_compile_def_default();
    def.files.read = [](void *, const char *, const char **text, size_t *length) {
        *text = "use \"cat.etho\"\nconst FAR = 2.5\nfunc f(c: Cat) = c.shared";
        *length = strlen(*text);
        return true;
    };
    std::string cat = "agent Cat { var own = FAR; var shared = 0; on tick { own += 1 } }";
    etho_structure *structure = nullptr;
    ASSERT_EQ(etho_structure_read_used(&def, "main.etho", "cat.etho", cat.data(), cat.size(), &structure), ETHO_OK);
    EXPECT_STREQ(etho_part_property(etho_structure_part(structure, 2), "value")->type, "float");
    for (auto [part, outcome] : {std::pair(2u, "{ fresh += 1 }"), {3u, "'shared'"}}) {
        etho_edit edit = {ETHO_EDIT_SET, part, 0, 0, 0, "name", "fresh", {}, false};
        etho_change *change = nullptr;
        ASSERT_EQ(etho_structure_edit(structure, &edit, &change), ETHO_OK);
        EXPECT_TRUE(holds(change->refusal ? change->refusal : change->text, outcome));
        etho_change_free(change);
    }
    etho_structure_free(structure);
}

TEST(Edit, OpensUpOneLineBlocks) {
    Edited source("agent A { tree { log 1; timeout 1s { idle } } }");
    EXPECT_EQ(source.edit(ETHO_EDIT_INSERT, "timeout", "else", "log 2"), "");
    EXPECT_EQ(source.text, "agent A {\n    tree {\n        log 1\n        timeout 1s { idle } else {\n            log "
                           "2\n        }\n    }\n}");
    EXPECT_EQ(source.focus, source["log 2"].at.start);
    EXPECT_EQ(source.edit(ETHO_EDIT_DELETE, "timeout", "else"), "");
    EXPECT_NE(source.text.find("timeout 1s { idle }\n"), std::string::npos);
}

TEST(Edit, FollowsTheFilesLineEndsAndIndent) {
    Edited source("agent A {\r\n\ttree {\r\n\t\tlog 1\r\n\t}\r\n}\r\n");
    EXPECT_EQ(source.drop("select", "tree", "body"), "");
    EXPECT_EQ(source.text,
              "agent A {\r\n\ttree {\r\n\t\tlog 1\r\n\t\tselect {\r\n\t\t\twhen true { }\r\n\t\t}\r\n\t}\r\n}\r\n");
}

TEST(Edit, MovesWrapsAndUnwrapsWithComments) {
    Edited source(in_tree("        # First.\n        log 1 # one\n        try {\n            log 2\n        }\n"));
    EXPECT_EQ(source.edit(ETHO_EDIT_MOVE, "try", "body", nullptr, 1, source["log 1"].id), "");
    std::string moved =
        in_tree("        try {\n            log 2\n            # First.\n            log 1 # one\n        }\n");
    EXPECT_EQ(source.text, moved);
    EXPECT_EQ(source.edit(ETHO_EDIT_WRAP, "try", nullptr, "guard n > 0 { }"), "");
    EXPECT_NE(source.text.find("guard n > 0 {\n            try {\n                log 2\n"), std::string::npos);
    EXPECT_EQ(source.edit(ETHO_EDIT_MOVE, "try", "body", nullptr, 0, source["guard"].id),
              "nothing can be moved into itself");
    EXPECT_EQ(source.edit(ETHO_EDIT_UNWRAP, "guard"), "");
    EXPECT_EQ(source.text, moved);
}

TEST(Edit, GivesAnIfItsSecondBranch) {
    const std::string lone = in_tree("        if n == 1 {\n            log 1\n        } else { } # Rare.\n");
    Edited last(lone), first(lone);
    EXPECT_EQ(last.edit(ETHO_EDIT_INSERT, "if", "branches", "if true { }", UINT32_MAX), "");
    EXPECT_EQ(last.text,
              in_tree("        if n == 1 {\n            log 1\n        } else if true { } else { } # Rare.\n"));
    EXPECT_NE(first.edit(ETHO_EDIT_INSERT, "if", "branches", "log 2", 1), "");
    EXPECT_EQ(first.edit(ETHO_EDIT_INSERT, "if", "branches", "if true { }", 0), "");
    EXPECT_EQ(first.text,
              in_tree("        if true { } else if n == 1 {\n            log 1\n        } else { } # Rare.\n"));
}

TEST(Edit, AddsAndRemovesBranches) {
    Edited source(in_tree("        if n == 1 { } else if n == 2 { }\n        select { else { } }\n"));
    EXPECT_EQ(source.drop("else if", "if", "branches"), "");
    EXPECT_EQ(source.edit(ETHO_EDIT_DELETE, "if n == 1"), "");
    EXPECT_EQ(source.drop("when", "select", "branches"), "");
    EXPECT_EQ(source.edit(ETHO_EDIT_SET, "when", "latch", "latch"), "");
    EXPECT_EQ(source.text,
              in_tree("        if n == 2 { } else if true { }\n        select {\n            when true latch { }\n"
                      "            else { }\n        }\n"));
}

TEST(Edit, RefusesWithTheCompilersReason) {
    std::string before = in_tree("check true\n");
    Edited source(before);
    EXPECT_NE(source.edit(ETHO_EDIT_SET, "check", "test", "\"a\"").find("bool"), std::string::npos);
    EXPECT_EQ(source.edit(ETHO_EDIT_SET, "check", "test", "true; halt"), "this is not one value for 'test'");
    EXPECT_NE(source.edit(ETHO_EDIT_INSERT, "tree", "body", "state S { }"), "");
    EXPECT_EQ(source.text, before);
}

TEST(Edit, RenamesOnlyWhatTheNameMeans) {
    Edited source(
        "agent A { var n = 0; on tick { log \"{n}\"; spawn A(n: self.n) } }\nagent B { var n = 0; on tick { n = 1 } }");
    EXPECT_EQ(source.edit(ETHO_EDIT_SET, "var n", "name", "count"), "");
    EXPECT_EQ(source.text, "agent A { var count was n = 0; on tick { log \"{count}\"; spawn A(count: self.count) } }\n"
                           "agent B { var n = 0; on tick { n = 1 } }");
    EXPECT_NE(source.edit(ETHO_EDIT_SET, "var count", "name", "two words"), "");
}

TEST(Edit, KeepsTransitionsInStepWithStates) {
    Edited source("agent A { machine { state S { when done -> T }; state T { when done -> S } } }");
    const char *copied = nullptr;
    ASSERT_EQ(etho_structure_copy(source.structure, source["state T"].id, ETHO_NO_BLOCK, &copied), ETHO_OK);
    EXPECT_EQ(source.edit(ETHO_EDIT_INSERT, "machine", "states", copied, 9), "");
    EXPECT_EQ(source.edit(ETHO_EDIT_SET, "state S", "name", "Start"), "");
    EXPECT_EQ(source.edit(ETHO_EDIT_DELETE, "state T"), "");
    EXPECT_EQ(source.text,
              "agent A {\n    machine {\n        state Start { }\n        state T_2 { when done -> Start }\n    }\n}");
}

TEST(Offers, AllCompileWhereTheyCanStand) {
    Nodes nodes;
    nodes.add("Measure", ETHO_ACTION, [](etho_call &) { return ETHO_SUCCESS; },
              {parameter("far", "float"), parameter("into", "vec3", ETHO_OUT)});
    std::string text = "use space\nworld { size 9, 9; field heat; var chairs = 1 }\n"
                       "agent A { has Body; circuit { }; tree { machine { state S { } } } }\n";
    std::set<std::string> refused, offered;
    for (const auto &[label, slot] : {std::pair("state S", "body"), {"circuit", "lines"}, {"agent", "members"}}) {
        Edited listing(text, nodes);
        for (const etho_offer &each : listing.offers(listing[label].id)) {
            if (std::string(each.slot) != slot) continue;
            etho_edit edit = {ETHO_EDIT_INSERT, listing[label].id, 0, 0, 0, slot, each.text, each.extras, false};
            etho_change *change = nullptr;
            ASSERT_EQ(etho_structure_edit(listing.structure, &edit, &change), ETHO_OK);
            bool only_draws = change->refusal && holds(change->refusal, "'on draw'");
            if (!only_draws) (change->refusal ? refused : offered).insert(each.name);
            etho_change_free(change);
        }
    }
    EXPECT_EQ(refused, (std::set<std::string>{"break", "fill", "weight"}));
    for (const char *name : {"Measure", "Seek", "pid", "towards heat", "nearest A", "set vel", "goto"})
        EXPECT_TRUE(offered.count(name)) << name;
}

etho_status read_and_edit(CountingAllocator &memory, const std::string &text) {
    etho_compile_def def = memory.compile_def();
    etho_structure *structure = nullptr;
    etho_change *change = nullptr;
    const etho_offer *offers = nullptr;
    size_t count = 0;
    etho_edit edit = {ETHO_EDIT_INSERT, 2, 0, 0, 0, "lines", "let a = 2", {"use blocks", "var b = 0", nullptr}, false};
    etho_status status = etho_structure_read(&def, "a.etho", text.data(), text.size(), &structure);
    if (!status) status = etho_structure_offers(structure, 2, &offers, &count);
    if (!status) status = etho_structure_edit(structure, &edit, &change);
    EXPECT_TRUE(status || holds(change->text, "let a_2 = 2"));
    etho_change_free(change);
    etho_structure_free(structure);
    return status;
}

TEST(Edit, SurvivesEveryRefusalOfMemory) {
    for (size_t first = 0;; first++) {
        CountingAllocator memory;
        memory.refuse_from = first;
        etho_status status = read_and_edit(memory, "agent A { circuit { let a = abs(1 + 2) } }");
        if (!memory.refusals) break;
        EXPECT_EQ(status, ETHO_ERR_MEMORY) << first;
    }
}

} // namespace
