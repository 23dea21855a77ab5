// Fields and drawing from the host's side, and a world that uses all of space at once.
#include <cmath>
#include <cstdlib>

#include "counting_allocator.h"
#include "support.h"

namespace {

etho_field field_named(const World &world, const char *name) {
    uint32_t index;
    etho_field field;
    world.require(etho_find_field(world, name, &index));
    world.require(etho_get_field(world, index, &field));
    return field;
}

float cell(const etho_field &of, uint32_t x, uint32_t y) {
    return static_cast<const float *>(of.cells)[y * of.columns + x];
}

std::vector<etho_drawing> draw(const World &world) {
    const etho_drawing *drawings;
    size_t count;
    world.require(etho_world_draw(world, &drawings, &count));
    return {drawings, drawings + count};
}

TEST(Fields, TheHostReadsAndWritesCells) {
    World world("world { size 3, 2; field a = here.x; field b cell 2; field far = distance_to(a)\n on tick { log "
                "a[vec2(2, 1)] } }");
    etho_field a = field_named(world, "a");
    EXPECT_EQ(cell(a, 2, 1), 2.5f);
    EXPECT_EQ(field_named(world, "b").columns, 2u);
    const float cells[] = {0, 0, 0, 0, 0, 7};
    EXPECT_EQ(etho_set_field(world, 0, cells, 5), ETHO_ERR_TYPE);
    EXPECT_EQ(etho_set_field(world, 2, cells, 6), ETHO_ERR_TYPE);
    EXPECT_EQ(etho_set_field(world, 3, cells, 6), ETHO_ERR_ARGUMENT);
    world.require(etho_set_field(world, 0, cells, 6));
    EXPECT_EQ(world.run(), Lines{"7"});
    EXPECT_EQ(cell(field_named(world, "far"), 0, 1), 2.0f);
    uint32_t index;
    EXPECT_EQ(etho_find_field(world, "farr", &index), ETHO_ERR_NAME);
    EXPECT_TRUE(holds(etho_world_error(world), "'far'"));
}

TEST(Fields, AnImageIsStretchedOverTheWorld) {
    etho_compile_def def = etho_compile_def_default();
    def.images.read = [](void *, const char *path, etho_image *image) {
        static const uint8_t pixels[] = {255, 255, 255, 255, 0, 0, 0, 255, 255, 255, 255, 0, 51, 51, 51, 255};
        *image = {2, 2, pixels};
        return std::string(path) == "maps/a.png";
    };
    World world(compile("world { size 4, 4; field a = image(\"./maps/a.png\") }", def).get());
    etho_field a = field_named(world, "a");
    EXPECT_EQ((std::vector<float>{cell(a, 1, 1), cell(a, 2, 1), cell(a, 1, 2), cell(a, 3, 3)}),
              (std::vector<float>{1, 0, 0, 0.2f}));
    EXPECT_TRUE(holds(try_compile("world { size 4, 4; field a = image(\"b.png\") }", def).report(), "cannot be read"));
}

TEST(Fields, DiffusionKeepsTheTotalAndRandomCellsDiffer) {
    for (std::string edges : {"", "wrap"}) {
        World world("world { size 1500, 3 " + edges + "\n field a = random()\n on tick { fill a = around(a, here) } }");
        auto total = [&] {
            etho_field a = field_named(world, "a");
            double sum = 0;
            for (uint32_t i = 0; i < 4500; i++) sum += cell(a, i, 0);
            return sum;
        };
        double before = total();
        EXPECT_NEAR(before, 2250, 80);
        EXPECT_NE(cell(field_named(world, "a"), 0, 0), cell(field_named(world, "a"), 1024, 0));
        world.step(5);
        EXPECT_NEAR(total(), before, 0.01);
    }
}

TEST(Fields, WalkingDistancesAreRoundAndGoRoundWalls) {
    World world("world { size 100, 100\n field goal = float(here == vec2(0.5, 0.5))\n"
                "field wall = float(here.x == 80.5 and here.y < 60)\n field way = distance_to(goal, avoiding: wall) }");
    etho_field way = field_named(world, "way");
    EXPECT_NEAR(cell(way, 60, 80), 100, 2);
    EXPECT_NEAR(cell(way, 99, 0), 100 + std::hypot(19, 60), 5);
    EXPECT_EQ(cell(way, 80, 10), INFINITY);
}

TEST(Fields, SightLinesAgreeWithSmallSteps) {
    for (bool wraps : {false, true}) {
        World world(std::string("world { size 20, 20 ") + (wraps ? "wrap" : "") +
                    "\n field wall = float(random() < 0.06) }\n"
                    "agent A { var a: vec2; var b: vec2; var way: vec2; var sees = false\n"
                    "on spawn { a = random(vec2(0), vec2(20)); b = random(vec2(0), vec2(20)); way = offset(a, b); sees "
                    "= clear(wall, a, b) } }");
        world.spawn("A", 200);
        etho_field wall = field_named(world, "wall");
        for (etho_agent each : world.agents("A")) {
            etho_value from = world.get(each, "a"), way = world.get(each, "way");
            auto along = [&](int axis, int step) {
                return uint32_t(from.as.vector[axis] + way.as.vector[axis] * (step / 20000.0) + 20) % 20;
            };
            bool blocked = false;
            for (int step = 0; step <= 20000 && !blocked; step++)
                blocked = cell(wall, along(0, step), along(1, step)) > 0;
            ASSERT_EQ(world.get(each, "sees").as.truth, !blocked) << etho_agent_id(each);
        }
    }
}

TEST(Fields, ASightLineCostsByItsLength) {
    etho_world_def def = etho_world_def_default();
    def.limits.agent_work = 1000;
    for (const char *edges : {"", "wrap"}) {
        World world(std::string("use space\nworld { size 4000, 4 ") + edges + "; field walls }\n" +
                        "agent A { var to = 0.0; var seen = 0\n"
                        "on tick { for i in 0..10 { if clear(walls, vec2(1), vec2(to, 1)) { seen += 1 } } } }",
                    def);
        etho_agent near = world.spawn("A"), far = world.spawn("A"), across = world.spawn("A");
        world.set(far, "to", etho_float(1801));
        world.set(across, "to", etho_float(3999));
        world.step();
        EXPECT_EQ(world.show(near, "seen"), "10");
        EXPECT_EQ(world.show(far, "seen"), "3");
        EXPECT_EQ(world.show(across, "seen"), *edges ? "10" : "1");
        EXPECT_TRUE(holds(world.fault_messages(), "agent_work"));
    }
}

TEST(Fields, AnAddonReadsFreelyAndChangesByGrant) {
    Program base = compile("use space\nworld { size 4, 4; field food = 3 }\nagent A { has Body }");
    etho_compile_def def = etho_compile_def_default();
    def.base = base.get();
    const char *source =
        "agent B { has Body; on tick { log \"{food[pos]} {count(o in A within 1)}\"; food[pos] -= 1 } }";
    const char *grants[] = {"Body", "food"};
    def.grants = grants;
    def.grant_count = 1;
    EXPECT_TRUE(holds(try_compile(source, def).report(), "without the grant 'food'"));
    def.grant_count = 2;
    World world(base.get());
    world.spawn("A", 2);
    for (const char *expected : {"3 2", "2 2"}) {
        etho_addon addon;
        world.require(etho_world_add(world, compile(source, def).get(), nullptr, &addon));
        world.spawn("B");
        EXPECT_EQ(world.run(), Lines{expected});
        world.require(etho_world_drop(world, addon));
    }
}

TEST(Drawing, ComesByLayerThenId) {
    World world("use space\nworld { size 9, 9; var score = 0; field f\n on draw layer 2 { draw text(\"score {score}\", "
                "vec2(1, 2), size: 3) }\n"
                "on draw layer -1 { draw field(f, high: 4) } }\nagent Plain { has Body(radius: 2) }\n"
                "agent Fancy { has Body; on tick { world.score += 1 }\n"
                "on draw { draw box(pos, vec2(world.score, 4), colour: vec3(2, 0.5, 0), alpha: 0.25); draw "
                "sprite(\"ship\", pos, frame: 3) } }");
    world.spawn("Plain");
    etho_agent fancy = world.spawn("Fancy");
    world.spawn("Plain");
    world.step();
    std::vector<etho_drawing> list = draw(world);
    std::vector<etho_figure> figures;
    for (const etho_drawing &each : list) figures.push_back(each.figure);
    ASSERT_EQ(figures, (std::vector<etho_figure>{ETHO_DRAW_FIELD, ETHO_DRAW_DOT, ETHO_DRAW_BOX, ETHO_DRAW_SPRITE,
                                                 ETHO_DRAW_DOT, ETHO_DRAW_TEXT}));
    EXPECT_EQ(list[0].high, 4);
    EXPECT_EQ(list[1].radius, 2);
    EXPECT_EQ(list[2].agent.bits, fancy.bits);
    EXPECT_EQ(list[2].size[0], 1);
    EXPECT_EQ(std::vector<float>(list[2].colour, list[2].colour + 4), (std::vector<float>{1, 0.5, 0, 0.25}));
    EXPECT_STREQ(list[3].text, "ship");
    EXPECT_EQ(list[3].frame, 3);
    EXPECT_STREQ(list[5].text, "score 1");
    EXPECT_EQ(list[5].size[1], 3);
}

const char *const pond = R"(
use space
world { size 90, 70 wrap; field food = random(); field rocks = float(random() < 0.1); field way = distance_to(rocks)
    on tick { fill food = lerp(food[here], around(food, here), 0.3) + 0.01 } }
agent Fish {
    has Body(radius: 0.3)
    var bumps = 0
    on spawn { pos = random(vec2(0), world.size); if id % 9 == 0 { boxes = [vec2(1, 0), vec2(1, 2)] } }
    on tick {
        let school = mean(o.vel for o in Fish within 3) + sum(offset(o) / 7 for o in Fish within 3 where o.bumps > 0)
        vel = normalize(school + gradient(food, pos) + gradient(way, pos)) * 9
        nudge = sum(offset(o) * o.vel.x for o in Fish within 1 + bumps % 3 * 9)
        for o in Fish touching { bumps += 1; food[o.pos] -= 0.01 }
    }
    tree { take 0.4 from food[pos] { chance 0.1 { clone() } } else { chance 0.1 { destroy } } }
    on draw { for i in 0..3 { draw text("{count(o in Fish within i)}", pos) } }
})";

uint64_t pond_hash(uint32_t threads, bool draws) {
    etho_world_def def = with_seed(3);
    def.threads = threads;
    World world(pond, def);
    world.spawn("Fish", 2600);
    for (int tick = 0; tick < 4; tick++) {
        world.step();
        if (draws) draw(world);
    }
    EXPECT_EQ(world.fault_messages(), "");
    return world.hash();
}

TEST(Pond, IsTheSameOnAnyThreadsAndWhetherDrawnOrNot) {
    uint64_t alone = pond_hash(1, false);
    for (uint32_t threads : {2u, 3u, 8u}) EXPECT_EQ(pond_hash(threads, threads == 3), alone) << threads;
}

TEST(Pond, IsTheSameOnEveryCodePath) {
    uint64_t usual = pond_hash(1, false);
    const char *set = std::getenv("ETHO_SIMD");
    std::string before = set ? set : "";
    Program empty = compile("");
    for (const char *path : {"scalar", "sse", "avx2", "avx512", "neon"}) {
        setenv("ETHO_SIMD", path, 1);
        etho_world *tried;
        if (etho_world_create(empty.get(), nullptr, &tried)) continue;
        etho_world_destroy(tried);
        EXPECT_EQ(pond_hash(1, false), usual) << path;
    }
    setenv("ETHO_SIMD", before.c_str(), 1);
}

etho_status live_in_pond(CountingAllocator &memory) {
    Compiled compiled = try_compile(pond, memory.compile_def());
    etho_world_def def = memory.world_def();
    etho_world *world = nullptr;
    etho_kind fish;
    const etho_drawing *drawings;
    const etho_pair *pairs;
    size_t count;
    etho_status status = compiled.status ? compiled.status : etho_world_create(compiled.program.get(), &def, &world);
    if (!status) status = etho_find_kind(world, "Fish", &fish);
    if (!status) status = etho_spawn(world, fish, 150, nullptr, 0, nullptr);
    if (!status) status = etho_world_step(world);
    if (!status) status = etho_world_draw(world, &drawings, &count);
    if (!status) status = etho_touching_pairs(world, &pairs, &count);
    etho_world_destroy(world);
    return status;
}

TEST(Pond, SurvivesEachRefusedAllocation) {
    for (size_t request = 0;; request++) {
        CountingAllocator memory;
        memory.refuse_from = memory.refuse_to = request;
        etho_status status = live_in_pond(memory);
        ASSERT_TRUE(status == ETHO_OK || (memory.refusals && status == ETHO_ERR_MEMORY)) << request;
        if (!memory.refusals) break;
    }
}

} // namespace
