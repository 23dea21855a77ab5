#include "counting_allocator.h"
#include "nodes.h"

namespace {

struct Registries : testing::Test, Nodes {
    Parameters walking{parameter("goal", "vec2", ETHO_LIVE), parameter("pace", "float", ETHO_IN, "2")};
    Registries() { add("Walk", ETHO_ACTION, ETHO_SUCCESS, walking); }
    std::string errors(const std::string &source) { return try_compile(source, compile_def()).report(); }
};

TEST_F(Registries, ADeclarationMustMatch) {
    EXPECT_EQ(errors("extern action Walk(live goal: vec2, pace = 9.0)"), "");
    for (std::string other : {"condition Walk(live goal: vec2, pace: float)", "action Walk(goal: vec2, pace: float)",
                              "action Walk(live goal: vec3, pace: float)", "action Walk(live to: vec2, pace: float)",
                              "action Walk(live goal: vec2)"}) {
        EXPECT_TRUE(holds(errors("\nextern " + other),
                          "'Walk' is registered differently, as 'action Walk(live goal: vec2, pace: float)'"));
    }
}

TEST_F(Registries, CallsAreCheckedAndMisspellingsGetAHint) {
    EXPECT_TRUE(holds(errors("agent A { tree { Wlak() } }"), "did you mean 'Walk'"));
    EXPECT_TRUE(holds(errors("agent A { tree { Walk() } }"), "'Walk' needs a value for 'goal'"));
    EXPECT_TRUE(holds(errors("agent A { on tick { Walk(vec2(1, 1)) } }"), "Walk"));
}

TEST_F(Registries, AProgramsOwnNamesComeFirstAndUncalledNodesDoNotMatter) {
    add("Sulk", ETHO_ACTION, ETHO_SUCCESS, {parameter("mood", "Mood")});
    EXPECT_EQ(start("tree Walk() { log \"own\" }\nagent A { tree { Walk() } }").run(), Lines{"own"});
    EXPECT_TRUE(holds(errors("agent A { tree { Sulk(1) } }"), "unknown type 'Mood'"));
}

TEST_F(Registries, AWorldsOwnNodesComeFirstAndMustMatch) {
    const char *source = "agent A { tree { invert { Walk(vec2(0, 0)) }; log \"failed\" } }";
    Nodes failing, different;
    failing.add("Walk", ETHO_ACTION, ETHO_FAILURE, walking);
    different.add("Walk", ETHO_ACTION, ETHO_SUCCESS);
    etho_world_def def = etho_world_def_default();
    def.nodes = failing;
    EXPECT_EQ(start(source, 1, def).run(), Lines{"failed"});
    def.nodes = different;
    World world = start(source, 1, def);
    world.step();
    EXPECT_TRUE(holds(world.fault_messages(), "is registered differently, as action Walk()"));
}

TEST_F(Registries, AWorldCannotAddTheAbortsThatItsProgramLeftOut) {
    Nodes plain;
    etho_node_def node = node_def("Walk", ETHO_ACTION, walking);
    node.update = [](etho_call *) { return ETHO_RUNNING; };
    plain.add(node);
    etho_world_def def = etho_world_def_default();
    def.nodes = *this;
    World world = plain.start("agent A { tree { Walk(vec2(0, 0)) } }", 1, def);
    world.step();
    EXPECT_TRUE(holds(world.fault_messages(), "has more hooks or state"));
}

TEST_F(Registries, AnAddonNeedsAGrantForARegisteredNode) {
    Program base = compile("agent A { }", compile_def());
    const char *source = "agent B { tree { Walk(vec2(0, 0)); log \"walked\" } }", *grant = "Walk";
    etho_compile_def def = etho_compile_def_default();
    def.base = base.get();
    EXPECT_TRUE(holds(try_compile(source, def).report(), "without the grant 'Walk'"));
    def.grants = &grant;
    def.grant_count = 1;
    World world(base.get());
    world.require(etho_world_add(world, compile(source, def).get(), nullptr, nullptr));
    world.spawn("B");
    EXPECT_EQ(world.run(), Lines{"walked"});
}

TEST_F(Registries, RefuseBadDefsWithTheCause) {
    static const etho_parameter untyped{"n", nullptr, nullptr, ETHO_IN, nullptr},
        two = parameter("a", "int, b: int"), out = parameter("n", "int", ETHO_OUT, "1"),
        broken = parameter("n", "int", ETHO_IN, "1 +");
    auto with = [](const etho_parameter *only) {
        return [=](auto &def) { def.info.parameters = only, def.info.parameter_count = 1; };
    };
    std::pair<const char *, std::function<void(etho_node_def &)>> spoilers[] = {
        {"size", [](auto &def) { def.size = 0; }},
        {"needs a name", [](auto &def) { def.info.name = nullptr; }},
        {"already registered", [](auto &def) { def.info.name = "Walk"; }},
        {"not well formed", [](auto &def) { def.info.name = "two words"; }},
        {"no update", [](auto &def) { def.update = nullptr; }},
        {"both forms", [](auto &def) { def.update_batch = [](const etho_batch *) {}; }},
        {"only one of", [](auto &def) { def.load = [](etho_call *, const void *, size_t) { return true; }; }},
        {"needs 'save'", [](auto &def) { def.state_size = ETHO_MAX_SAVED_STATE + 1; }},
        {"no parameters", with(nullptr)},
        {"no type", with(&untyped)},
        {"not well formed", with(&two)},
        {"has a default", with(&out)},
        {"not well formed", with(&broken)},
    };
    for (const auto &[cause, spoil] : spoilers) {
        etho_node_def def = node_def("Run", ETHO_ACTION);
        def.update = [](etho_call *) { return ETHO_SUCCESS; };
        spoil(def);
        EXPECT_NE(etho_registry_add(*this, &def), ETHO_OK) << cause;
        EXPECT_TRUE(holds(etho_registry_error(*this), cause));
    }
    EXPECT_EQ(etho_registry_load(*this, "no-such-plugin"), ETHO_ERR_FILE);
}

TEST_F(Registries, LiveOnWhileAWorldUsesThemAndSurviveRefusedMemory) {
    for (size_t refused = 0;; refused++) {
        CountingAllocator memory;
        memory.refuse_from = memory.refuse_to = refused;
        etho_compile_def def = memory.compile_def();
        Registry registry = new_registry(&def.allocator);
        etho_node_def node = node_def("Pass", ETHO_DECORATOR, walking);
        etho_catalog *catalog = nullptr;
        etho_status status = registry ? etho_registry_add(def.nodes = registry.get(), &node) : ETHO_ERR_MEMORY;
        if (!status) status = etho_catalog_create(def.nodes, &catalog);
        etho_catalog_free(catalog);
        Compiled made =
            status ? Compiled{status, {}, {}} : try_compile("world { tree { Pass(vec2(1, 2)) { log \"in\" } } }", def);
        ASSERT_EQ(made.status, memory.refusals ? ETHO_ERR_MEMORY : ETHO_OK) << refused;
        if (made.status) continue;
        World world(made.program.get());
        registry.reset();
        made.program.reset();
        EXPECT_EQ(world.run(), Lines{"in"});
        break;
    }
}

} // namespace
