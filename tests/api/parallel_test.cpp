#include "support.h"

namespace {

// Every mix of success and failure, at once or after a tick, under every threshold.
TEST(Parallel, HasEndedOnceNoChildIsRunning) {
    const char *const endings[] = {"fail", "succeed", "{ wait 1 tick; fail }", "wait 1 tick"};
    for (int children = 1; children <= 3; children++)
        for (int needed = 0; needed <= children + 1; needed++)
            for (int mix = 0; mix < 1 << 2 * children; mix++) {
                std::string statement = "parallel " + std::to_string(needed) + " { ";
                int successes = 0;
                for (int child = 0; child < children; child++) {
                    int ending = mix >> 2 * child & 3;
                    statement += std::string(endings[ending]) + "; ";
                    successes += ending & 1;
                }
                SCOPED_TRACE(statement);
                Compiled made = try_compile("world { tree { fallback { { " + statement +
                                            "}; log \"success\" }; log \"failure\" }; idle } }");
                ASSERT_EQ(made.status, needed >= 1 && needed <= children ? ETHO_OK : ETHO_ERR_PROGRAM);
                if (made.status != ETHO_OK) continue;
                EXPECT_EQ(World(made.program.get()).run(2), Lines{successes >= needed ? "success" : "failure"});
            }
}

} // namespace
