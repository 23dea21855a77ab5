// A watched world does what an unwatched one does. The programs are the examples and scripts, or else those in the
// folder that ETHO_PROGRAMS names.
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

#include "watching.h"

namespace {

namespace fs = std::filesystem;

constexpr int MOST_TICKS = 40;

struct Script {
    std::string path, source;
    std::vector<std::pair<std::string, uint32_t>> spawns;
    int ticks = MOST_TICKS;
};

Script read_script(const fs::path &path) {
    std::stringstream text;
    text << std::ifstream(path).rdbuf();
    Script script{path.string(), text.str(), {}};
    static const std::regex option(R"(--spawn (\w+)=(\d+)|--ticks (\d+))");
    for (std::string line; std::getline(text, line);) {
        if (line.rfind("#>", 0) != 0) continue;
        for (std::sregex_iterator found(line.begin(), line.end(), option), end; found != end; ++found) {
            if ((*found)[1].matched) script.spawns.emplace_back((*found)[1], std::min(std::stoul((*found)[2]), 500ul));
            if ((*found)[3].matched) script.ticks = int(std::min(std::stoul((*found)[3]), 0ul + MOST_TICKS));
        }
    }
    return script;
}

std::vector<Script> all_scripts() {
    const char *chosen = std::getenv("ETHO_PROGRAMS");
    std::vector<fs::path> folders{ETHO_SOURCE_DIR "/examples", ETHO_SOURCE_DIR "/tests/scripts"};
    if (chosen) folders = {chosen};
    std::vector<Script> scripts;
    for (const fs::path &folder : folders) {
        for (const fs::path &path : fs::recursive_directory_iterator(folder))
            if (path.extension() == ".etho") scripts.push_back(read_script(path));
    }
    return scripts;
}

// The budget is small, so that spending any more of it would show as a fault.
World open_world(const Script &script, etho_program *base, etho_program *addon, uint32_t threads) {
    etho_world_def def = etho_world_def_default();
    def.threads = threads;
    def.limits.agents = 3000;
    def.limits.deliveries = 20000;
    def.limits.agent_work = addon ? 60 : 5000;
    World world(base, def);
    etho_addon added{};
    if (addon) world.require(etho_world_add(world, addon, &def.limits, &added));
    for (const auto &[name, count] : script.spawns) {
        etho_kind kind;
        if (!etho_addon_kind(world, added, name.c_str(), &kind)) etho_spawn(world, kind, count, nullptr, 0, nullptr);
    }
    return world;
}

// On nodes all over the program, with conditions that read, fault and compare text.
void break_everywhere(const World &world) {
    static const char *const conditions[] = {nullptr, "7 // (id % 3) > 3 or tick == 2",
                                             "self != none and \"new\" != \"\""};
    std::vector<etho_breakpoint> breakpoints;
    std::vector<etho_point> points = points_of(world);
    for (size_t i = 0; i < points.size(); i += 1 + points.size() / 200) {
        if (points[i].sort == ETHO_POINT_VALUE) continue;
        // The value that follows a node is often its guard, which reads what else is in sight.
        bool is_guard = i + 1 < points.size() && std::string("<>=!").find(*points[i + 1].name) != std::string::npos &&
                        points[i + 1].sort == ETHO_POINT_VALUE;
        const char *condition = is_guard ? points[i + 1].text : conditions[breakpoints.size() % 3];
        breakpoints.push_back({points[i].file, points[i].line, points[i].column, condition, false});
    }
    set_breakpoints(world, breakpoints);
}

std::string state_of(World &world) {
    std::string state = std::to_string(world.hash());
    for (const std::string &line : world.output()) state += "\n" + line;
    for (const etho_fault &fault : world.faults()) state += "\n" + std::to_string(fault.count) + " " + fault.message;
    return state;
}

// Returns how many visits the selected agents were seen to make.
uint64_t compare(const Script &script, etho_program *base, etho_program *addon) {
    World plain = open_world(script, base, addon, 1), watched = open_world(script, base, addon, 2);
    uint64_t visits = 0;
    break_everywhere(watched);
    for (int tick = 0; tick < script.ticks; tick++) {
        if (tick == script.ticks / 3) watched.require(etho_probe_profile(watched, counting_clock));
        watched.require(
            etho_probe_select(watched, tick % 5 == 4 ? etho_the_world() : etho_agent_from_id(tick % 5 / 2)));
        plain.step();
        watched.step();
        for (const etho_point &point : points_of(watched)) visits += point.visits;
        EXPECT_EQ(state_of(watched), state_of(plain))
            << script.path << (addon ? " as an addon" : "") << ", tick " << tick;
        if (testing::Test::HasFailure()) break;
    }
    return visits;
}

TEST(UnchangedByWatching, AreTheHashTheOutputAndTheFaults) {
    Program empty = compile("");
    etho_compile_def as_addon = etho_compile_def_default();
    as_addon.base = empty.get();
    uint64_t visits = 0, addon_visits = 0;
    for (const Script &script : all_scripts()) {
        Compiled own = try_compile_file(script.path), addon = try_compile(script.source, as_addon);
        if (own.program) visits += compare(script, own.program.get(), nullptr);
        if (addon.program) addon_visits += compare(script, empty.get(), addon.program.get());
    }
    EXPECT_GT(visits, 1000u);
    // Random programs declare a world, which no addon may.
    EXPECT_TRUE(addon_visits > 100 || std::getenv("ETHO_PROGRAMS"));
}

} // namespace
