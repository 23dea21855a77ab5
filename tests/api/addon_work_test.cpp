// An addon cannot get work done for nothing, in its own code or in its base's.
#include "support.h"

namespace {

struct AddonWork : testing::Test {
    Program base = compile("behaviour Spin { var n = 0; var turns = 0; on tick { repeat n { turns += 1 } } }\n"
                           "behaviour Top needs Spin { }");
    World world{base.get()};

    Compiled try_addon(const std::string &source, const char *grant = nullptr) const {
        etho_compile_def def = etho_compile_def_default();
        def.base = base.get();
        def.grants = &grant;
        def.grant_count = grant ? 1 : 0;
        return try_compile(source, def);
    }

    void expect_spent(const std::string &source, uint32_t agents, const char *grant = nullptr) {
        Compiled addon = try_addon(source, grant);
        ASSERT_EQ(addon.status, ETHO_OK) << addon.report();
        etho_addon added;
        world.require(etho_world_add(world, addon.program.get(), nullptr, &added));
        world.spawn("A", agents);
        world.step(2);
        EXPECT_TRUE(holds(world.fault_messages(), "budget"));
    }
};

TEST_F(AddonWork, HavingOrStartingABaseBehaviourNeedsItsGrant) {
    EXPECT_TRUE(holds(try_addon("agent A { has Spin }").report(), "grant 'Spin'"));
    EXPECT_TRUE(holds(try_addon("agent A { has Top(n: 5) }", "Top").report(), "grant 'Spin.n'"));
    EXPECT_EQ(try_addon("agent A { has Spin(n: 5) }", "Spin").status, ETHO_OK);
}

TEST_F(AddonWork, TheBasesLoopsSpendTheAddonsShare) { expect_spent("agent A { has Spin(n: 1000) }", 10000, "Spin"); }

TEST_F(AddonWork, LargeMembersPayForTheirSize) {
    expect_spent("agent A { var l: list<int, 1000>; on tick { " + repeated("check l == l; ", 100) + "} }", 1000);
}

TEST_F(AddonWork, HandlersPayForEachEvent) {
    expect_spent("event E\nagent A { var l: list<vec3, 4096>; var m: list<vec3, 4096>\n"
                 "on tick { repeat 1000 { send E to self } }; on E { m = l; l = m } }",
                 1);
}

TEST_F(AddonWork, SearchingWhatWasHeardIsPaidFor) {
    expect_spent("event E(a: int)\nagent A { on tick { repeat 10000 { send E(1) to self } }\n" +
                     repeated("tree { wait for E(a) where a > 1 }\n", 20) + "}",
                 1);
}

} // namespace
