// Many kinds with one agent each run their circuits together, on a tape. Each must do what it does in a world alone.
#include "support.h"

namespace {

std::string creature(int number) {
    std::string n = std::to_string(number);
    return "behaviour Brain" + n + R"( {
        var input = 0.0
        var output = 0.0
        on tick { if tick % 3 == 0 { input += 1 } }
        circuit {
            block a = fract(b * 0.)" +
           n + R"(7 + input * 0.3 + time)
            block b = if a > 0.5 then sin(c * )" +
           n + R"() else a - 1
            block c = max(a, b) * 2 + c / 3
            output = lerp(output, c, 0.25) + )" +
           (number % 2 ? "a" : "a * b") + R"(
        }
        on tick { if output > 1 { input = 0 } }
    }
    agent Cell)" +
           n + " { has Brain" + n + " }\n";
}

void live(World &world, int first, int end, std::vector<Lines> &outputs) {
    std::vector<etho_agent> cells(end);
    for (int tick = 0; tick < 12; tick++) {
        for (int i = first; i < end; i++) {
            std::string kind = "Cell" + std::to_string(i), brain = "Brain" + std::to_string(i);
            if (tick == i % 3 || (tick == 8 && i % 5 == 0)) cells[i] = world.spawn(kind.c_str());
            if (tick == 4 && i % 5 == 0) world.require(etho_destroy(world, cells[i]));
            if (tick == 5 && i % 5 == 1) world.require(etho_detach(world, cells[i], world.behaviour(brain.c_str())));
            if (tick == 9 && i % 5 == 1) world.attach(cells[i], brain.c_str());
            if (tick == 6 && i % 50 == 2) world.spawn(kind.c_str());
            if (etho_alive(world, cells[i])) outputs[i].push_back(world.show(cells[i], "output"));
        }
        world.step();
    }
}

TEST(OwnCircuits, GiveTheSameTogetherAsAlone) {
    const int count = 400;
    std::string all;
    std::vector<Lines> alone(count);
    for (int i = 0; i < count; i++) {
        World world(creature(i));
        live(world, i, i + 1, alone);
        all += creature(i);
    }
    ASSERT_NE(alone[3].back(), alone[4].back());
    for (uint32_t threads : {1, 3}) {
        etho_world_def def = etho_world_def_default();
        def.threads = threads;
        World world(all, def);
        std::vector<Lines> together(count);
        live(world, 0, count, together);
        EXPECT_EQ(together, alone);
    }
}

} // namespace
