#include "etho/etho.h"
#include "late_start.h"

#include <gtest/gtest.h>
#include <string>
#include <vector>

namespace {

const std::string timers = R"(
use blocks
event Knock merged
agent A {
    var now = 0.0
    var wave = 0.0
    var was_high = false
    on tick { now = time; send Knock to self; send Knock to self }
    on Knock { cooldown 9 ticks { log "knock" } }
    tree { wait 7 ticks; log "waited" }
    tree { timeout 0.5s { idle } else { log "timed out" } }
    tree { cooldown shared: 11 ticks { log "cooled" } }
    tree { wait 40 ticks; cooldown 1000 seconds { log "only once" } }
    tree { loop { wait 13 ticks; log "looped" } }
    tree { wait for Knock; wait 17 ticks; log "heard" }
    timeline { at 5 ticks every 19 ticks { log "fired" } }
    machine {
        state Up { when done -> Down; wait 6 ticks; log "up" }
        state Down { wait 4 ticks; goto Up }
    }
    circuit { wave = oscillator(frequency: 1.1, phase: 3) }
    on late tick { if (wave > 0) != was_high { was_high = wave > 0; log "crossed" } }
})";

constexpr uint64_t TICKS = 120;

class LateTicks : public testing::TestWithParam<uint64_t> {
  protected:
    void SetUp() override {
        ASSERT_EQ(etho_compile_text(nullptr, "timers", timers.data(), timers.size(), &program, nullptr), ETHO_OK);
    }
    void TearDown() override { etho_program_release(program); }

    // The lines of a run, by ticks since its start. On the way it is saved, loaded and reloaded.
    std::vector<std::string> run_from(uint64_t start) {
        etho_world *world = nullptr;
        etho_kind kind;
        etho_variable now;
        etho_agent agent;
        EXPECT_EQ(etho_world_create(program, nullptr, &world), ETHO_OK);
        start_late(world, start);
        etho_find_kind(world, "A", &kind);
        EXPECT_EQ(etho_spawn(world, kind, 1, nullptr, 0, &agent), ETHO_OK);
        std::vector<std::string> lines;
        for (uint64_t tick = 1; tick <= TICKS; tick++) {
            if (tick % 25 == 0) replace(world);
            EXPECT_EQ(etho_world_step(world), ETHO_OK);
            const etho_output *output = nullptr;
            size_t count = 0;
            etho_world_take_output(world, &output, &count);
            for (size_t i = 0; i < count; i++)
                lines.push_back(std::to_string(output[i].tick - start) + " " + output[i].text);
        }
        etho_value time;
        etho_find_kind(world, "A", &kind);
        etho_find_variable(world, kind, "now", &now);
        EXPECT_EQ(etho_get(world, agent, now, &time), ETHO_OK);
        EXPECT_EQ(time.as.real, float(double(start + TICKS) / 30));
        etho_world_destroy(world);
        return lines;
    }

    void replace(etho_world *&world) {
        etho_snapshot *saved = nullptr, *decoded = nullptr;
        const void *bytes = nullptr;
        size_t size = 0;
        ASSERT_EQ(etho_world_save(world, &saved), ETHO_OK);
        ASSERT_EQ(etho_snapshot_encode(saved, &bytes, &size), ETHO_OK);
        ASSERT_EQ(etho_snapshot_decode(nullptr, bytes, size, &decoded, nullptr), ETHO_OK);
        etho_world_destroy(world);
        ASSERT_EQ(etho_world_load(decoded, nullptr, &world), ETHO_OK);
        EXPECT_EQ(etho_world_reload(world, program, nullptr), ETHO_OK);
        etho_snapshot_free(saved);
        etho_snapshot_free(decoded);
    }

    etho_program *program = nullptr;
};

TEST_P(LateTicks, ChangeNoTimerAndDoNotMakeTimeDrift) {
    std::vector<std::string> early = run_from(0);
    EXPECT_GT(early.size(), 70u);
    EXPECT_EQ(run_from(GetParam() - TICKS / 2), early);
}

INSTANTIATE_TEST_SUITE_P(Across, LateTicks,
                         testing::Values(1ull << 24, 1ull << 31, 1ull << 32, 3ull << 31, 1ull << 40));

} // namespace
