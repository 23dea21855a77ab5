// Names, births, deaths, behaviours and events, as the host handles them between steps.
#include "support.h"

namespace {

const char *const garage = R"(
event Fill(litres: int, brand: text)
behaviour Turbo needs Tank {
    var boost = 1
    on attach { log "turbo {boost}" }
    on detach { log "no turbo" }
    tree { do { idle } finally { log "turbo stops" } }
}
behaviour Tank {
    var fuel = 1
    var level = 2
    on attach { log "tank {fuel}" }
    on detach { log "no tank" }
}
world { var sold = 0; on Fill(litres) { sold += litres } }
agent Bike { }
agent Car {
    has Turbo(boost: 2)
    var level = 3
    var seats: list<vec2, 4>
    on spawn { log "car {level} {parent}" }
    on destroy { log "scrapped" }
    on Fill(litres, brand) { log "{id}: {litres} of {brand} from {sender}" }
    on tick { if heard(Fill) { log "{id} heard" } }
})";

struct Agents : testing::Test {
    World world{garage};

    Lines behaviours_of(etho_agent agent) {
        etho_behaviour attached[4];
        Lines names;
        size_t count = etho_agent_behaviours(world, agent, attached, 4);
        for (size_t i = 0; i < count; i++) names.emplace_back(etho_behaviour_name(world, attached[i]));
        return names;
    }
};

TEST_F(Agents, UnknownNamesGetTheNearestKnown) {
    etho_kind kind{};
    etho_behaviour behaviour{};
    etho_event event{};
    etho_variable variable{};
    EXPECT_EQ(etho_find_kind(world, "Bika", &kind), ETHO_ERR_NAME);
    EXPECT_TRUE(holds(etho_world_error(world), "Bike"));
    EXPECT_EQ(etho_find_behaviour(world, "Trubo", &behaviour), ETHO_ERR_NAME);
    EXPECT_TRUE(holds(etho_world_error(world), "Turbo"));
    EXPECT_EQ(etho_find_event(world, "fill", &event), ETHO_ERR_NAME);
    EXPECT_TRUE(holds(etho_world_error(world), "Fill"));
    EXPECT_EQ(etho_find_variable(world, world.kind("Car"), "fual", &variable), ETHO_ERR_NAME);
    EXPECT_TRUE(holds(etho_world_error(world), "fuel"));
    EXPECT_EQ(etho_find_kind(world, "Tank", &kind), ETHO_ERR_NAME);
    EXPECT_EQ(etho_find_behaviour(world, "Car", &behaviour), ETHO_ERR_NAME);
    for (const char *name : {"", ".", "Tank.", ".fuel", "fuel", "Tank.boost"})
        EXPECT_EQ(etho_find_variable(world, world.kind("Bike"), name, &variable), ETHO_ERR_NAME) << name;
}

TEST_F(Agents, ListsFillWhatFitsAndCountAll) {
    etho_kind kinds[2] = {};
    EXPECT_EQ(etho_kinds(world, kinds, 1), 2u);
    EXPECT_STREQ(etho_kind_name(world, kinds[0]), "Bike");
    EXPECT_EQ(kinds[1].bits, 0u);
    EXPECT_STREQ(etho_kind_name(world, etho_world_kind(world)), "world");

    world.spawn("Car", 2);
    world.spawn("Bike");
    world.spawn("Car", 2);
    world.require(etho_destroy(world, etho_agent_from_id(1)));
    etho_agent agents[3] = {};
    EXPECT_EQ(etho_kind_agents(world, world.kind("Car"), agents, 2), 3u);
    EXPECT_EQ(etho_agent_id(agents[0]), 0u);
    EXPECT_EQ(etho_agent_id(agents[1]), 3u);
    EXPECT_EQ(agents[2].bits, 0u);
    EXPECT_EQ(etho_kind_agents(world, etho_world_kind(world), agents, 3), 1u);
    EXPECT_EQ(agents[0].bits, etho_the_world().bits);
    EXPECT_EQ(etho_agent_behaviours(world, etho_agent_from_id(0), nullptr, 0), 2u);
}

TEST_F(Agents, VariablesAreListedOwnFirstThenInProgramOrder) {
    etho_variable variables[8];
    ASSERT_EQ(etho_kind_variables(world, world.kind("Car"), variables, 8), 5u);
    Lines names;
    etho_variable_info info{};
    for (int i = 0; i < 5; i++) {
        world.require(etho_describe(world, variables[i], &info));
        names.push_back(std::string(info.owner) + "." + info.name);
    }
    EXPECT_EQ(names, (Lines{"Car.level", "Car.seats", "Tank.fuel", "Tank.level", "Turbo.boost"}));
    EXPECT_EQ(info.capacity, 0u);
    world.require(etho_describe(world, variables[1], &info));
    EXPECT_EQ(info.sort, ETHO_VEC2);
    EXPECT_EQ(info.capacity, 4u);
}

TEST_F(Agents, SpawnTakesEffectNowWithItsArguments) {
    world.spawn("Bike");
    etho_agent first =
        world.spawn("Car", 2, {{"level", etho_int(7)}, {"Tank.level", etho_int(8)}, {"fuel", etho_int(9)}});
    EXPECT_EQ(etho_agent_id(first), 1u);
    EXPECT_EQ(world.output(), (Lines{"tank 9", "turbo 2", "car 7 none", "tank 9", "turbo 2", "car 7 none"}));
    EXPECT_EQ(world.show(etho_agent_from_id(2), "Tank.level"), "8");
    EXPECT_EQ(etho_world_population(world), 3u);
}

TEST_F(Agents, ABadSpawnChangesNothing) {
    uint64_t before = world.hash();
    etho_kind car = world.kind("Car");
    etho_argument unknown{"wings", etho_int(1)}, mistyped{"fuel", etho_text("full")}, nameless{nullptr, etho_int(1)};
    EXPECT_EQ(etho_spawn(world, car, 3, &unknown, 1, nullptr), ETHO_ERR_NAME);
    EXPECT_EQ(etho_spawn(world, car, 3, &mistyped, 1, nullptr), ETHO_ERR_TYPE);
    EXPECT_NE(etho_spawn(world, car, 3, &nameless, 1, nullptr), ETHO_OK);
    EXPECT_EQ(etho_spawn(world, car, 3, nullptr, 1, nullptr), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_spawn(world, car, UINT32_MAX, nullptr, 0, nullptr), ETHO_ERR_LIMIT);
    EXPECT_EQ(etho_spawn(world, etho_world_kind(world), 1, nullptr, 0, nullptr), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(etho_spawn(world, car, 0, nullptr, 0, nullptr), ETHO_OK);
    EXPECT_EQ(world.hash(), before);
    EXPECT_EQ(etho_agent_id(world.spawn("Car")), 0u);
}

TEST_F(Agents, DestroyRunsItsHandlersNow) {
    etho_agent car = world.spawn("Car");
    world.run();
    ASSERT_EQ(etho_destroy(world, car), ETHO_OK);
    EXPECT_EQ(world.output(), (Lines{"scrapped", "turbo stops", "no turbo", "no tank"}));
    EXPECT_EQ(etho_world_population(world), 0u);
    EXPECT_EQ(etho_destroy(world, etho_the_world()), ETHO_ERR_ARGUMENT);
}

TEST_F(Agents, AStaleIdIsFoundOutAfterItsRowIsReused) {
    etho_agent stale = world.spawn("Car");
    world.require(etho_destroy(world, stale));
    for (int round = 0; round < 2; round++) {
        etho_kind kind{};
        etho_value value{};
        EXPECT_FALSE(etho_alive(world, stale));
        EXPECT_EQ(etho_destroy(world, stale), ETHO_ERR_GONE);
        EXPECT_EQ(etho_kind_of(world, stale, &kind), ETHO_ERR_GONE);
        EXPECT_EQ(etho_get(world, stale, world.variable("Car", "fuel"), &value), ETHO_ERR_GONE);
        EXPECT_EQ(etho_set(world, stale, world.variable("Car", "fuel"), etho_int(1)), ETHO_ERR_GONE);
        EXPECT_EQ(etho_attach(world, stale, world.behaviour("Tank"), nullptr, 0, nullptr), ETHO_ERR_GONE);
        EXPECT_EQ(etho_detach(world, stale, world.behaviour("Tank")), ETHO_ERR_GONE);
        EXPECT_EQ(behaviours_of(stale), Lines{});
        world.step(2);
        EXPECT_TRUE(etho_alive(world, world.spawn("Car", 100)));
    }
    EXPECT_FALSE(etho_alive(world, etho_agent_from_id(1000)));
    EXPECT_FALSE(etho_alive(world, {}));
}

TEST_F(Agents, AttachSaysWhetherItWasNew) {
    etho_agent bike = world.spawn("Bike");
    bool is_new = false;
    etho_argument boost{"boost", etho_int(5)};
    ASSERT_EQ(etho_attach(world, bike, world.behaviour("Turbo"), &boost, 1, &is_new), ETHO_OK);
    EXPECT_TRUE(is_new);
    boost.value = etho_int(6);
    ASSERT_EQ(etho_attach(world, bike, world.behaviour("Turbo"), &boost, 1, &is_new), ETHO_OK);
    EXPECT_FALSE(is_new);
    EXPECT_EQ(world.output(), (Lines{"tank 1", "turbo 5"}));
    EXPECT_EQ(world.show(bike, "Turbo.boost"), "5");
    EXPECT_EQ(behaviours_of(bike), (Lines{"Tank", "Turbo"}));

    world.step();
    EXPECT_EQ(etho_detach(world, bike, world.behaviour("Tank")), ETHO_OK);
    EXPECT_EQ(etho_detach(world, bike, world.behaviour("Tank")), ETHO_OK);
    EXPECT_EQ(world.output(), (Lines{"turbo stops", "no turbo", "no tank"}));
    EXPECT_EQ(behaviours_of(bike), Lines{});
}

TEST_F(Agents, AVariableOfAnotherOwnerDoesNotFit) {
    etho_agent bike = world.spawn("Bike");
    etho_value value{};
    EXPECT_EQ(etho_get(world, bike, world.variable("Car", "level"), &value), ETHO_ERR_TYPE);
    EXPECT_EQ(etho_get(world, bike, world.variable("Bike", "Tank.fuel"), &value), ETHO_ERR_TYPE);
    EXPECT_EQ(etho_set(world, etho_the_world(), world.variable("Car", "level"), etho_int(1)), ETHO_ERR_TYPE);
}

TEST_F(Agents, EventsAreCopiedAndSettledAtTheStartOfTheNextTick) {
    etho_agent first = world.spawn("Car", 2);
    world.output();
    std::string brand = "Zoom";
    world.send(first, "Fill", {{"brand", etho_text(brand.c_str())}, {"litres", etho_int(5)}});
    brand = "Slow";
    Arguments in_order{{nullptr, etho_int(6)}, {nullptr, etho_text("Fizz")}};
    ASSERT_EQ(etho_send_all(world, world.kind("Car"), world.event("Fill"), in_order.data(), 2), ETHO_OK);
    world.send(etho_the_world(), "Fill", in_order);
    EXPECT_EQ(world.output(), Lines{});
    EXPECT_EQ(world.run(2), (Lines{"0: 5 of Zoom from none", "0: 6 of Fizz from none", "0 heard",
                                   "1: 6 of Fizz from none", "1 heard"}));
    EXPECT_EQ(world.show(etho_the_world(), "sold"), "6");
}

TEST_F(Agents, AnEventOnItsWayIsDroppedWithItsReceiver) {
    etho_agent car = world.spawn("Car");
    world.send(car, "Fill", {{nullptr, etho_int(6)}, {nullptr, etho_text("Fizz")}});
    world.require(etho_destroy(world, car));
    world.spawn("Car");
    world.output();
    EXPECT_EQ(world.run(), Lines{});
}

TEST_F(Agents, EveryFieldNeedsOneFittingArgument) {
    etho_agent car = world.spawn("Car");
    world.output();
    auto send = [&](const Arguments &arguments) {
        return etho_send(world, car, world.event("Fill"), arguments.data(), uint32_t(arguments.size()));
    };
    etho_value one = etho_int(1), brand = etho_text("Fizz");
    EXPECT_EQ(send({{"litres", one}}), ETHO_ERR_ARGUMENT);
    EXPECT_TRUE(holds(etho_world_error(world), "brand"));
    EXPECT_EQ(send({{"litres", one}, {"litres", one}}), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(send({{nullptr, one}, {nullptr, brand}, {nullptr, one}}), ETHO_ERR_ARGUMENT);
    EXPECT_EQ(send({{"liters", one}, {"brand", brand}}), ETHO_ERR_NAME);
    EXPECT_EQ(send({{"litres", brand}, {"brand", brand}}), ETHO_ERR_TYPE);
    EXPECT_EQ(world.run(), Lines{});
}

TEST_F(Agents, ZeroedAndInventedHandlesNameNothing) {
    etho_agent car = world.spawn("Car");
    uint64_t before = world.hash();
    for (uint64_t bits : {uint64_t(0), uint64_t(12345), uint64_t(1) << 40, UINT64_MAX - 1}) {
        SCOPED_TRACE(bits);
        etho_variable variable{bits, 0}, found{};
        etho_value value{};
        etho_variable_info info{};
        etho_column column{};
        EXPECT_EQ(etho_kind_name(world, {bits}), nullptr);
        EXPECT_EQ(etho_behaviour_name(world, {bits}), nullptr);
        EXPECT_EQ(etho_kind_agents(world, {bits}, nullptr, 0), 0u);
        EXPECT_EQ(etho_kind_variables(world, {bits}, nullptr, 0), 0u);
        EXPECT_NE(etho_find_variable(world, {bits}, "fuel", &found), ETHO_OK);
        EXPECT_NE(etho_spawn(world, {bits}, 1, nullptr, 0, nullptr), ETHO_OK);
        EXPECT_NE(etho_destroy(world, {bits}), ETHO_OK);
        EXPECT_NE(etho_attach(world, car, {bits}, nullptr, 0, nullptr), ETHO_OK);
        EXPECT_NE(etho_detach(world, car, {bits}), ETHO_OK);
        EXPECT_NE(etho_send(world, car, {bits}, nullptr, 0), ETHO_OK);
        EXPECT_NE(etho_send_all(world, {bits}, world.event("Fill"), nullptr, 0), ETHO_OK);
        EXPECT_NE(etho_describe(world, variable, &info), ETHO_OK);
        EXPECT_NE(etho_get(world, car, variable, &value), ETHO_OK);
        EXPECT_NE(etho_set(world, car, variable, etho_int(1)), ETHO_OK);
        EXPECT_NE(etho_get_column(world, world.kind("Car"), variable, &column), ETHO_OK);
        EXPECT_NE(etho_world_drop(world, {bits}), ETHO_OK);
    }
    etho_variable beyond = world.variable("Car", "level");
    beyond.index = 1000;
    EXPECT_NE(etho_set(world, car, beyond, etho_int(1)), ETHO_OK);
    EXPECT_NE(etho_spawn(world, {world.behaviour("Tank").bits}, 1, nullptr, 0, nullptr), ETHO_OK);
    EXPECT_EQ(world.hash(), before);
}

TEST_F(Agents, FaultsCanBePutBackAndCleared) {
    const etho_fault given[] = {{3, 7, etho_the_world(), "world", "a.etho", "first", 1, 2},
                                {4, 1, etho_agent_from_id(9), "Car", "a.etho", "second", 5, 6}};
    const etho_fault *faults;
    size_t count;
    world.require(etho_world_set_faults(world, given, 2));
    world.require(etho_world_faults(world, &faults, &count));
    ASSERT_EQ(count, 2U);
    EXPECT_EQ(faults[0].agent.bits, etho_the_world().bits);
    EXPECT_EQ(faults[0].count, 7U);
    world.require(etho_world_set_faults(world, faults + 1, 1));
    world.require(etho_world_faults(world, &faults, &count));
    ASSERT_EQ(count, 1U);
    EXPECT_STREQ(faults->message, "second");
    EXPECT_EQ(etho_agent_id(faults->agent), 9U);
    world.require(etho_world_set_faults(world, nullptr, 0));
    world.require(etho_world_faults(world, &faults, &count));
    EXPECT_EQ(count, 0U);
}

TEST_F(Agents, NullPointersAreRefused) {
    etho_agent car = world.spawn("Car");
    etho_kind kind = world.kind("Car");
    etho_behaviour tank = world.behaviour("Tank");
    etho_event fill = world.event("Fill");
    etho_variable fuel = world.variable("Car", "fuel");
    etho_value value = etho_int(1);
    size_t count = 0;
    const etho_status statuses[] = {
        etho_world_step(nullptr),
        etho_world_settle(nullptr),
        etho_world_take_output(world, nullptr, &count),
        etho_world_faults(world, nullptr, &count),
        etho_world_set_faults(world, nullptr, 1),
        etho_world_add(world, nullptr, nullptr, nullptr),
        etho_world_drop(nullptr, {1}),
        etho_find_kind(nullptr, "Car", &kind),
        etho_find_kind(world, nullptr, &kind),
        etho_find_kind(world, "Car", nullptr),
        etho_find_behaviour(world, "Tank", nullptr),
        etho_find_event(world, nullptr, &fill),
        etho_addon_kind(world, {}, nullptr, &kind),
        etho_addon_behaviour(world, {}, "Tank", nullptr),
        etho_find_variable(world, kind, nullptr, &fuel),
        etho_describe(world, fuel, nullptr),
        etho_kind_of(world, car, nullptr),
        etho_spawn(nullptr, kind, 1, nullptr, 0, nullptr),
        etho_destroy(nullptr, car),
        etho_attach(nullptr, car, tank, nullptr, 0, nullptr),
        etho_detach(nullptr, car, tank),
        etho_send(nullptr, car, fill, nullptr, 0),
        etho_send_all(nullptr, kind, fill, nullptr, 0),
        etho_get(world, car, fuel, nullptr),
        etho_set(nullptr, car, fuel, value),
        etho_post(nullptr, car, fuel, value),
        etho_get_column(world, kind, fuel, nullptr),
    };
    for (const etho_status &status : statuses) EXPECT_EQ(status, ETHO_ERR_ARGUMENT) << "call " << &status - statuses;
    etho_world_destroy(nullptr);
    EXPECT_FALSE(etho_alive(nullptr, car));
    EXPECT_EQ(etho_kind_name(nullptr, kind), nullptr);
    EXPECT_EQ(etho_kinds(nullptr, nullptr, 0) + etho_world_tick(nullptr) + etho_world_population(nullptr), 0u);
}

} // namespace
