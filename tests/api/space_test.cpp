// Queries and hit tests, against brute force on random worlds.
#include <algorithm>
#include <cmath>
#include <random>

#include "support.h"

namespace {

struct Point {
    float x, y;
};

struct Box {
    Point centre, size;
};

struct Thing {
    Point pos{};
    float sight = 0, radius = 0;
    int worth = 0;
    bool solid = true;
    std::vector<Box> boxes; // The first is centred.
};

// Places are multiples of a quarter, so that many lie on borders and at exactly the range, and sums are exact.
struct Scene {
    const char *name;
    int count;
    float spread, side; // A side of 0 does not wrap.
    float range;
    int clusters;
    bool regular = false; // All are finite and solid, and have one small box or circle.
};

void PrintTo(const Scene &scene, std::ostream *to) { *to << scene.name; }

const Scene scenes[] = {
    {"even", 500, 60, 0, 5, 1},
    {"wrapped", 500, 60, 60, 5, 1},
    {"beyond_edges", 300, 90, 31, 2.5, 1},
    {"range_over_half", 150, 12, 12, 7, 1},
    {"range_over_world", 150, 9, 9, 40, 1},
    {"sparse", 500, 12, 0, 1.25, 25},
    {"sparse_wrapped", 400, 9, 65536, 3, 20},
    {"packed", 1300, 2, 0, 1.5, 1},
    {"no_range", 300, 3, 3, 0, 1},
    {"tall_search", 900, 600, 600, 0.25, 1},
    {"regular", 700, 40, 0, 2, 1, true},
    {"regular_wrapped", 500, 30, 30.25, 2, 1, true},
    {"regular_thin", 700, 150, 0, 0.5, 1, true},
    {"regular_sparse", 600, 8, 0, 1, 12, true},
    {"alone", 1, 5, 5, 1, 1},
};

class Space : public testing::TestWithParam<Scene> {
  protected:
    const Scene &scene = GetParam();
    std::mt19937 draws{7};
    std::vector<Thing> things;
    std::vector<etho_agent> agents;

    float quarters(float most) { return float(draws() % unsigned(most * 4 + 1)) / 4; }

    Thing random_thing(int index) {
        float corner =
            float(index % scene.clusters) * 2048 - (scene.spread == std::floor(scene.side) ? 0 : scene.spread / 2);
        Thing made;
        made.pos = {corner + quarters(scene.spread), corner + quarters(scene.spread)};
        if (!scene.regular && index % 47 == 11) made.pos.x = NAN;
        if (!scene.regular && index % 53 == 17) made.pos.y = -INFINITY;
        made.sight = index % 29 == 3 ? 400 : index % 31 == 5 ? -1 : quarters(2 * scene.range);
        made.worth = int(draws() % 9) - 4;
        made.solid = scene.regular || index % 13 != 6;
        float size = scene.regular ? 1 : index % 61 == 9 ? 70 : index % 7 == 2 ? 5 : 1;
        made.radius = quarters(size);
        for (int i = 0; i < index % (scene.regular ? 2 : 4); i++) {
            Point centre = i ? Point{quarters(4) - 2, quarters(4) - 2} : Point{0, 0};
            made.boxes.push_back({centre, {quarters(size) + 0.25f, quarters(size)}});
        }
        return made;
    }

    // Two kinds share the behaviour, with their ids mixed.
    World populate(const std::string &members) {
        std::string side = std::to_string(scene.side);
        World world("use space\nconst R = " + std::to_string(scene.range) + "\n" +
                    (scene.side > 0 ? "world { size " + side + ", " + side + " wrap }\n" : "") +
                    "behaviour T needs Body { var sight = 0.0; var worth = 0\n" + members +
                    "}\nagent A { has Body(pinned: true), T }\nagent B { has Body(pinned: true), T }");
        for (int i = 0; i < scene.count; i++) {
            Thing thing = random_thing(i);
            std::vector<etho_value> boxes;
            for (size_t k = 1; k < thing.boxes.size(); k++)
                for (Point part : {thing.boxes[k].centre, thing.boxes[k].size})
                    boxes.push_back(etho_vec2(part.x, part.y));
            Point box = thing.boxes.empty() ? Point{0, 0} : thing.boxes[0].size;
            agents.push_back(world.spawn(i % 3 ? "A" : "B", 1,
                                         {{"pos", etho_vec2(thing.pos.x, thing.pos.y)},
                                          {"sight", etho_float(thing.sight)},
                                          {"worth", etho_int(thing.worth)},
                                          {"solid", etho_bool(thing.solid)},
                                          {"radius", etho_float(thing.radius)},
                                          {"box", etho_vec2(box.x, box.y)},
                                          {"boxes", etho_list(boxes.data(), uint32_t(boxes.size()))}}));
            things.push_back(thing);
        }
        return world;
    }

    double way(double from, double to) const {
        if (scene.side == 0) return to - from;
        auto inside = [&](double x) { return x - std::floor(x / scene.side) * scene.side; };
        double plain = inside(to) - inside(from);
        return std::abs(plain) > scene.side / 2 ? plain - std::copysign(scene.side, plain) : plain;
    }

    double squared(Point from, Point to) const {
        return std::pow(way(from.x, to.x), 2) + std::pow(way(from.y, to.y), 2);
    }
    static bool is_finite(Point at) { return std::isfinite(at.x) && std::isfinite(at.y); }

    bool touch(const Thing &a, const Thing &b) const {
        if (!a.solid || !b.solid || !is_finite(a.pos) || !is_finite(b.pos)) return false;
        const std::vector<Box> round{Box{}};
        double radius = (a.boxes.empty() ? a.radius : 0) + (b.boxes.empty() ? b.radius : 0);
        for (const Box &one : a.boxes.empty() ? round : a.boxes) {
            for (const Box &other : b.boxes.empty() ? round : b.boxes) {
                double x =
                    std::abs(way(a.pos.x + one.centre.x, b.pos.x + other.centre.x)) - (one.size.x + other.size.x) / 2;
                double y =
                    std::abs(way(a.pos.y + one.centre.y, b.pos.y + other.centre.y)) - (one.size.y + other.size.y) / 2;
                if (std::pow(std::max(x, 0.0), 2) + std::pow(std::max(y, 0.0), 2) <= radius * radius) return true;
            }
        }
        return false;
    }

    std::vector<size_t> within(size_t asker, Point centre, double range) const {
        std::vector<size_t> found;
        for (size_t i = 0; i < things.size() && is_finite(centre) && range >= 0; i++)
            if (i != asker && is_finite(things[i].pos) && squared(centre, things[i].pos) <= range * range)
                found.push_back(i);
        return found;
    }

    template <class Score> uint64_t best(const std::vector<size_t> &among, Score score) const {
        auto found =
            std::max_element(among.begin(), among.end(), [&](size_t a, size_t b) { return score(a) < score(b); });
        return found == among.end() ? 0 : agents[*found].bits;
    }

    static int32_t digest(const std::vector<size_t> &ids) {
        uint32_t all = 0;
        for (size_t id : ids) all = all * 31 + uint32_t(id) + 1;
        return int32_t(all);
    }

    // `reach` is the text after `o in T`; an `o is A or true` in it takes the query off the vector path.
    template <class Centre, class Range>
    void check_queries(const std::string &reach, Centre centre_of, Range range_of) {
        std::string among = " o in T " + reach;
        World world = populate("var n = 0; var some = false; var total = 0; var middle = 0.0; var low = 0; var high: "
                               "vec2; var ways: vec2\n"
                               "var near: agent; var top: agent; var order = 0\non tick {\n"
                               "n = count(" +
                               among + "); some = any(" + among +
                               ")\n"
                               "total = sum(o.worth * worth for" +
                               among + "); middle = mean(o.worth for" + among +
                               ")\n"
                               "low = min(o.worth for" +
                               among + "); high = max(o.pos for" + among +
                               ")\n"
                               "if abs(pos.x) + abs(pos.y) < 1e9 { ways = sum(offset(o) for" +
                               among +
                               ") }\n"
                               "near = nearest(" +
                               among + "); top = best(" + among +
                               " by o.worth * 0.5)\n"
                               "order = 0; for" +
                               among + " { order = order * 31 + o.id + 1 } }");
        world.step();
        ASSERT_EQ(world.fault_messages(), "");
        for (size_t i = 0; i < things.size(); i++) {
            SCOPED_TRACE("agent " + std::to_string(i));
            Point centre = centre_of(things[i]);
            std::vector<size_t> found = within(i, centre, range_of(things[i]));
            if (reach.find("where") != std::string::npos)
                found.erase(std::remove_if(found.begin(), found.end(), [&](size_t k) { return things[k].worth == 2; }),
                            found.end());
            check_results(world, i, centre, found);
            if (HasFailure()) return;
        }
    }

    void check_results(const World &world, size_t asker, Point centre, const std::vector<size_t> &found) const {
        auto got = [&](const char *name) { return world.get(agents[asker], name).as; };
        int worth = 0, low = found.empty() ? 0 : 99;
        double ways = 0, high = found.empty() ? 0 : -INFINITY;
        for (size_t k : found) {
            worth += things[k].worth;
            low = std::min(low, things[k].worth);
            high = std::max(high, double(things[k].pos.y));
            ways += is_finite(things[asker].pos) ? way(things[asker].pos.x, things[k].pos.x) : 0;
        }
        EXPECT_EQ(got("n").integer, int(found.size()));
        EXPECT_EQ(got("some").truth, !found.empty());
        EXPECT_EQ(got("total").integer, worth * things[asker].worth);
        EXPECT_EQ(got("middle").real, found.empty() ? 0 : float(worth) / float(found.size()));
        EXPECT_EQ(got("low").integer, low);
        EXPECT_EQ(got("high").vector[1], high);
        EXPECT_EQ(got("ways").vector[0], ways);
        EXPECT_EQ(got("near").agent.bits, best(found, [&](size_t k) { return -squared(centre, things[k].pos); }));
        EXPECT_EQ(got("top").agent.bits, best(found, [&](size_t k) { return things[k].worth; }));
        EXPECT_EQ(got("order").integer, digest(found));
    }
};

Point own_place(const Thing &of) { return of.pos; }
float own_sight(const Thing &of) { return of.sight; }

TEST_P(Space, ConstantRange) {
    check_queries("within R", own_place, [&](const Thing &) { return scene.range; });
}

TEST_P(Space, RangeOfEachAgent) { check_queries("within sight where o.worth != 2", own_place, own_sight); }

TEST_P(Space, QueriesThatRunAsLoops) {
    check_queries("within sight where (o is A or true) and o.worth != 2", own_place, own_sight);
}

TEST_P(Space, FromAPoint) {
    check_queries(
        "within R of pos + vec2(worth, 1)",
        [](const Thing &of) {
            return Point{of.pos.x + float(of.worth), of.pos.y + 1};
        },
        [&](const Thing &) { return scene.range; });
}

TEST_P(Space, SearchesAnsweredAhead) {
    World world = populate("var n = 0; var near: agent; on tick { n = count(o in T within R where o.worth > 0); near = "
                           "nearest(o in T within R) }");
    world.step(2);
    for (size_t i = 0; i < things.size(); i++) {
        std::vector<size_t> found = within(i, things[i].pos, scene.range);
        ASSERT_EQ(world.get(agents[i], "n").as.integer,
                  std::count_if(found.begin(), found.end(), [&](size_t k) { return things[k].worth > 0; }));
        ASSERT_EQ(world.get(agents[i], "near").as.agent.bits,
                  best(found, [&](size_t k) { return -squared(things[i].pos, things[k].pos); }));
    }
}

TEST_P(Space, WithoutARange) {
    World world = populate("var near: agent; var n = 0; var rich = 0\n"
                           "on tick { near = nearest(o in T where o.worth == 3); n = count(o in A); rich = count(o in "
                           "T where o.worth > worth) }");
    world.step();
    for (size_t i = 0; i < things.size(); i++) {
        std::vector<size_t> found = within(i, things[i].pos, INFINITY);
        found.erase(std::remove_if(found.begin(), found.end(), [&](size_t k) { return things[k].worth != 3; }),
                    found.end());
        ASSERT_EQ(world.get(agents[i], "near").as.agent.bits,
                  best(found, [&](size_t k) { return -float(squared(things[i].pos, things[k].pos)); }));
        ASSERT_EQ(world.get(agents[i], "n").as.integer, scene.count - (scene.count + 2) / 3 - (i % 3 != 0));
        ASSERT_EQ(
            world.get(agents[i], "rich").as.integer,
            std::count_if(things.begin(), things.end(), [&](const Thing &t) { return t.worth > things[i].worth; }));
    }
}

TEST_P(Space, Touching) {
    World world = populate("var order = 0; on tick { for o in T touching { order = order * 31 + o.id + 1 } }");
    const etho_pair *pairs;
    size_t count;
    world.require(etho_touching_pairs(world, &pairs, &count));
    std::vector<std::pair<uint64_t, uint64_t>> given, expected;
    for (size_t i = 0; i < count; i++) given.emplace_back(pairs[i].first.bits, pairs[i].second.bits);
    std::sort(given.begin(), given.end());
    world.step();
    for (size_t i = 0; i < things.size(); i++) {
        std::vector<size_t> found;
        for (size_t k = 0; k < things.size(); k++) {
            if (k == i || !touch(things[i], things[k])) continue;
            found.push_back(k);
            if (k > i) expected.emplace_back(agents[i].bits, agents[k].bits);
        }
        ASSERT_EQ(world.get(agents[i], "order").as.integer, digest(found)) << "agent " << i;
    }
    EXPECT_TRUE(given == expected) << given.size() << " pairs, not " << expected.size();
}

TEST_P(Space, TouchingAnArea) {
    World world = populate("");
    for (int round = 0; round < 24; round++) {
        Thing area = random_thing(round * 4 + round % 2);
        area.solid = true;
        Point size = area.boxes.empty() ? Point{0, 0} : area.boxes[0].size;
        const etho_agent *found;
        size_t count;
        world.require(etho_touching_area(world, {area.pos.x, area.pos.y, size.x, size.y, area.radius}, &found, &count));
        std::vector<uint64_t> given, expected;
        for (size_t i = 0; i < count; i++) given.push_back(found[i].bits);
        for (size_t i = 0; i < things.size(); i++)
            if (touch(area, things[i])) expected.push_back(agents[i].bits);
        ASSERT_EQ(given, expected);
    }
}

INSTANTIATE_TEST_SUITE_P(Scenes, Space, testing::ValuesIn(scenes),
                         [](const auto &each) { return std::string(each.param.name); });

TEST(SpaceLimits, ACrowdOnOneSpotMeetsTheBudget) {
    World world("use space\nagent A { has Body; var n = 0; on tick { n = count(o in A within 1) }\n on tick { for o in "
                "A touching { n += 1 } } }");
    world.spawn("A", 120000);
    world.step();
    ASSERT_EQ(world.faults().size(), 2u);
    EXPECT_EQ(world.faults()[0].count, 120000u);
    EXPECT_TRUE(holds(world.fault_messages(), "agent_work"));
}

TEST(SpaceLimits, NearestLooksCloseByFirstInAWideRange) {
    World world("use space\nworld { size 400, 400 }\nagent A { has Body; var gap = 0.0; var close = true\n"
                "on spawn { pos = if id == 0 then vec2(-100, 0) else vec2(id % 400, id // 400) }\n"
                "on tick { if let o = nearest(o in A within 5000) { gap = length(offset(o)) }\n"
                "close = nearest(o in A within 99) != none } }");
    etho_agent stray = world.spawn("A"), other = world.spawn("A", 120000);
    world.step();
    EXPECT_EQ(world.fault_messages(), "");
    EXPECT_EQ(world.show(other, "gap") + " " + world.show(other, "close"), "1 true");
    EXPECT_NEAR(world.get(stray, "gap").as.real, 100.005, 0.001);
    EXPECT_EQ(world.show(stray, "close"), "false");
}

TEST(SpaceLimits, TooManyPairsAreRefused) {
    etho_world_def def = etho_world_def_default();
    def.limits.queue_bytes = 1 << 16;
    World world("use space\nagent A { has Body }", def);
    world.spawn("A", 200);
    const etho_pair *pairs;
    size_t count;
    EXPECT_EQ(etho_touching_pairs(world, &pairs, &count), ETHO_ERR_LIMIT);
    EXPECT_EQ(count, 0u);
}

TEST(SpaceLimits, AWorldWithoutBodiesHasNoPairs) {
    World world("agent A { }");
    const etho_pair *pairs;
    size_t count = 1;
    EXPECT_EQ(etho_touching_pairs(world, &pairs, &count), ETHO_OK);
    EXPECT_EQ(count, 0u);
    EXPECT_EQ(etho_touching_pairs(world, nullptr, &count), ETHO_ERR_ARGUMENT);
}

} // namespace
