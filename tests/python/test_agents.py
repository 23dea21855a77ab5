"""Births, variables, behaviours and events."""

import numpy as np
import pytest

import etho

VALUES = {
    "x": 1.5,
    "hp": -3,
    "wide": 0.1,
    "flag": True,
    "mood": "angry",
    "at": (1, 2),
    "up": (1, 2, 3),
    "key": 2**64 - 1,
    "name": "héllo",
    "friend": None,
    "bag": (1, 2),
}
MISFITS = [
    ("x", "1.5"),
    ("x", None),
    ("x", 1j),
    ("hp", 1.5),
    ("hp", 2**31),
    ("flag", 2),
    ("mood", "sad"),
    ("mood", 3),
    ("at", (1, 2, 3)),
    ("at", 1),
    ("key", -1),
    ("name", 1),
    ("name", "a\0b"),
    ("friend", 99),
    ("friend", "x"),
    ("bag", [1, 2, 3, 4, 5]),
    ("bag", "12"),
]


@pytest.mark.parametrize("name", VALUES)
def test_every_way_of_giving_a_value_agrees(world, name):
    value = VALUES[name]
    one, shared, each = (
        world.spawn("Unit"),
        world.spawn("Unit", 2, **{name: value}),
        world.spawn("Unit", 2, **{name: [value] * 2}),
    )
    filled, assigned, scattered = world.spawn("Unit", 2), world.spawn("Unit", 2), world.spawn("Unit", 2)[[1, 0]]
    one[name], filled[name], assigned[name], scattered[name] = value, value, [value] * 2, [value] * 2
    assert [agent[name] for agent in (one, *shared, *each, *filled, *assigned, *scattered)] == [value] * 11


@pytest.mark.parametrize(("name", "value"), MISFITS)
def test_a_value_that_does_not_fit_changes_nothing(world, name, value):
    units = world.spawn("Unit", 4)
    before = world.hash()
    for attempt in (
        lambda: units[0].__setitem__(name, value),
        lambda: units.__setitem__(name, value),
        lambda: units.__setitem__(name, [value] * 4),
        lambda: world.spawn("Unit", 4, **{name: value}),
        lambda: world.spawn("Unit", 4, **{name: [value] * 4}),
    ):
        with pytest.raises(etho.EthoError):
            attempt()
    assert world.hash() == before


@pytest.mark.parametrize("values", [np.zeros(3), np.zeros(1), np.zeros((4, 1)), np.zeros((4, 2)), []])
def test_an_array_of_the_wrong_shape_is_refused(world, values):
    with pytest.raises(ValueError, match="shape"):
        world.spawn("Unit", 4, x=values)


@pytest.mark.parametrize("threads", [1, 2])
def test_handlers_see_the_values_of_a_spawn(zoo, threads):
    world = etho.World(zoo, threads=threads)
    world.spawn("Unit", 37)
    x, at = np.arange(80_000)[::2], np.random.default_rng(0).random((2, 40_000), np.float32).T
    units = world.spawn("Unit", 40_000, x=x, at=at, hp=3)
    assert np.array_equal(units["born_with"], x) and np.array_equal(units["at"], at)
    assert np.array_equal(units.ids, np.arange(37, 40_037))


def test_spawning_none(world):
    assert len(world.spawn("Unit", 0, x=[], name=[])) == 0
    assert world["Unit"]["at"].shape == (0, 2) and world["Unit"]["name"].shape == (0,)


def test_a_population_follows_births_and_deaths_and_a_group_does_not(world):
    population, units = world["Unit"], world.spawn("Unit", 5, hp=np.arange(5))
    units[1:3].destroy()
    late = world.spawn("Unit")
    assert population.ids.tolist() == [0, 3, 4, 5] and population[-1] == late and population[1] == units[3]
    assert late in population and late not in units and units[1] not in population and "hp" in population
    assert units.alive.tolist() == [True, False, False, True, True]
    assert units.living()["hp"].tolist() == [0, 3, 4]
    assert population[population["hp"] > 3].ids.tolist() == [4, 5]
    for attempt in (lambda: units["hp"], lambda: units.__setitem__("hp", 1), lambda: units[1]["hp"]):
        with pytest.raises(etho.GoneError):
            attempt()
    assert population["hp"].tolist() == [0, 3, 4, 10]
    with pytest.raises(IndexError):
        population[4]


def test_names_are_listed_and_misspellings_answered(world):
    unit = world.spawn("Unit")
    assert world.kinds == ["Unit", "Rock"] and dict(world.variables) == {"score": 0}
    assert world["Unit"].variables["mood"].members == ("calm", "angry", "afraid")
    assert (unit.kind, repr(unit), dict(unit)["name"]) == ("Unit", "Unit#0", "unit")
    for attempt, nearest in (
        (lambda: world["Unti"], "Unit"),
        (lambda: unit["modo"], "mood"),
        (lambda: unit.attach("Tanks"), "Tank"),
        (lambda: unit.send("Pok"), "Poke"),
        (lambda: unit.send("Poke", amont=1), "amount"),
    ):
        with pytest.raises(KeyError, match=nearest):
            attempt()


def test_attach_and_detach(world):
    units = world.spawn("Unit", 2)
    assert units[0].attach("Tank", fuel=9) and not units[0].attach("Tank")
    world.step()
    assert units[0].behaviours == ["Tank"] and units[:1]["Tank.fuel"].tolist() == [8]
    with pytest.raises(etho.MismatchError):
        units["Tank.fuel"]
    units[0].detach("Tank")
    assert units[0].behaviours == []
    world["Unit"].attach("Tank", fuel=2)
    assert units["Tank.fuel"].tolist() == [2, 2]
    units.detach("Tank")
    assert units[1].behaviours == []


def test_the_lists_of_a_group_are_those_of_its_agents():
    lists = {"text": ["a", "b"], "E": ["y"], "agent": [None, 1], "vec2": [(1, 2)], "bool": [True], "double": [0.1]}
    members = "; ".join(f"var of_{name}: list<{name}, 2>" for name in lists)
    world = etho.World(etho.compile(f"enum E {{ x, y }}\nagent A {{ {members} }}"))
    agents = world.spawn("A", 3)
    for name, items in lists.items():
        agents[f"of_{name}"] = [items, [], items[:1]]
        assert agents[f"of_{name}"].tolist() == [agent[f"of_{name}"] for agent in agents]
        assert len(agents[f"of_{name}"][0]) == len(items)


def test_events_go_both_ways_and_all_ticks_of_a_step_are_kept(world):
    units = world.spawn("Unit", 2)
    units[1].send("Poke", 3, mood="angry")
    world["Unit"].send("Poke", amount=1)
    units[:1].send("Poke", 2)
    world.step(5)
    assert [(event.name, event.fields) for event in world.take_events()] == [
        ("Ouch", {"hp": hp, "who": units[index]}) for index, hp in ((0, 9), (0, 7), (1, 7), (1, 6))
    ]
    assert str(world.take_logs()[0]) == "1 Unit#0 poked"
    assert world.take_logs() == world.take_events() == []


def test_output_is_kept_until_it_is_taken():
    world = etho.World(etho.compile('world { on start { log "hello" } on tick { log "{tick}" } }'))
    world.step(3)
    assert [log.text for log in world.take_logs()] == ["hello", "1", "2", "3"]
    world.step(2)
    world.step(1)
    assert world.take_logs() == [etho.Log(tick, etho.WORLD_ID, "world", str(tick)) for tick in (4, 5, 6)]


def test_output_that_is_never_taken_does_not_pile_up_or_go_in_silence(monkeypatch):
    monkeypatch.setattr(etho.output, "KEPT_LINES", 10)
    world = etho.World(etho.compile('world { on tick { log "{tick}" } }'))
    world.step(100)
    assert len(world.take_logs()) == 100
    world.step(100)
    world.step()
    with pytest.warns(RuntimeWarning, match="oldest 90 log lines"):
        assert [log.tick for log in world.take_logs()] == list(range(191, 202))
    assert world.take_logs() == []


def test_the_count_can_be_a_keyword_unless_it_is_a_variable():
    world = etho.World(etho.compile("agent A { }\nagent B { var count = 0 }"), 1)
    assert len(world.spawn("A", count=3)) == 3
    assert world.spawn("B", count=3)["count"] == 3


def test_an_attribute_is_not_mistaken_for_a_variable(world):
    for target in (world.spawn("Unit", 2), world["Unit"], world["Unit"][0]):
        with pytest.raises(AttributeError):
            target.x = 1


def test_single_calls_reach_every_window_of_a_large_kind(world):
    units = world.spawn("Unit", 10_000)
    chosen = units[[0, 4095, 4096, 9999]]
    chosen.attach("Tank", fuel=2)
    assert chosen["Tank.fuel"].tolist() == [2] * 4 and units[4097].behaviours == []
    chosen.destroy()
    assert np.flatnonzero(~units.alive).tolist() == [0, 4095, 4096, 9999]


def test_an_agent_of_another_world_is_refused(zoo, world):
    stranger = etho.World(zoo).spawn("Unit", 1)
    with pytest.raises(ValueError, match="another world"):
        world.spawn("Unit")["friend"] = stranger[0]
    with pytest.raises(ValueError, match="another world"):
        world["Unit"]["friend"] = stranger


def test_pace(world):
    units = world.spawn("Unit", 2)
    units[0].paused, units[1].period = True, 4
    world.step(8)
    assert units["x"].tolist() == [0, 2] and units[0].paused and units[1].period == 4
