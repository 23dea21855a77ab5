"""Arrays follow the world while their agents stay the same, and no write to one is lost in silence."""

import copy
import gc
import pickle
import subprocess
import sys

import numpy as np
import pytest

import etho

COLUMNS = {
    "x": (np.float32, 2.5, 3.5),
    "hp": (np.int32, -7, -7),
    "wide": (np.float64, 0.1, 0.6),
    "flag": (np.bool_, True, True),
    "mood": (np.int32, 2, 2),
    "at": (np.float32, (1, 2), (1, 2)),
    "up": (np.float32, (1, 2, 3), (1, 2, 3)),
    "key": (np.uint64, 2**63 + 5, 2**63 + 5),
}
CHANGES = {
    "spawn": lambda world: world.spawn("Unit"),
    "grow": lambda world: world.spawn("Unit", 5000),
    "destroy": lambda world: world["Unit"][3].destroy(),
    "deaths": lambda world: (world["Unit"][:80].__setitem__("dies_at", 1), world.step(3)),
    "birth and death": lambda world: (
        world["Unit"][0].__setitem__("dies_at", 1),
        world["Unit"][1].__setitem__("breeds_at", 1),
        world.step(2),
    ),
    "restore": lambda world: world.restore(world.snapshot()),
    "reload": lambda world: world.reload(world.program),
    "close": lambda world: world.close(),
}


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize("recorded", [False, True])
def test_an_array_stays_live_in_both_directions(world, name, recorded):
    dtype, written, after = COLUMNS[name]
    units = world.spawn("Unit", 100)
    array = world["Unit"][name]
    recording = world.record() if recorded else None
    world.step(2)
    world.spawn("Rock", 1000)
    units[0].attach("Tank")
    array[10:20][5] = written
    world.step()
    assert array.dtype == dtype and not array.stale
    assert np.array_equal(array[15], after)
    assert units[15][name] == ("afraid" if name == "mood" else after)
    units[16][name] = written
    assert np.array_equal(array[16], written)
    if recording:
        twin = etho.World.load(recording)
        twin.seek(recording, 3)
        assert twin.agent(15)[name] == units[15][name]


def test_arrays_of_one_variable_are_the_same_memory(world):
    units = world.spawn("Unit", 10)
    assert np.shares_memory(world["Unit"]["x"], units["x"])
    assert np.shares_memory(world["Unit"]["wide"], units[2:5]["wide"])


@pytest.mark.parametrize("name", ["x", "wide", "flag", "at"])
@pytest.mark.parametrize("change", CHANGES)
def test_all_views_turn_read_only_when_the_rows_change(world, name, change):
    world.spawn("Unit", 100)
    array = world["Unit"][name]
    views = [array, array[::2], array[5:][:3], array.T, array[None], array.view(), np.flip(array)]
    kept = array.copy()
    CHANGES[change](world)
    for view in views:
        assert view.stale
        with pytest.raises(ValueError, match="read-only"):
            view[...] = 1
    kept[...] = 1


@pytest.mark.parametrize("change", CHANGES)
def test_a_stale_array_still_has_each_agents_own_value(world, change):
    world.spawn("Unit", 100, hp=np.arange(100))
    array = world["Unit"]["hp"]
    CHANGES[change](world)
    if change != "close":
        world["Unit"]["hp"] = -1
        world.step(3)
    assert array.tolist() == list(range(100))


@pytest.mark.parametrize("escape", [np.asarray, lambda array: np.frombuffer(memoryview(array), array.dtype)])
@pytest.mark.parametrize("name", ["x", "wide"])
@pytest.mark.parametrize("is_freed", [False, True])
def test_a_write_through_an_unknown_view_is_reported(world, escape, name, is_freed):
    world.spawn("Unit", 10)
    view = escape(world["Unit"][name])
    world.spawn("Unit")
    world.step(2)
    view[0] = 99
    if is_freed:
        del view
    with pytest.raises(etho.StaleArrayError, match=f"Unit.{name}"):
        world.step()
    world.step()
    assert world["Unit"][name][0] < 99


def test_such_a_write_to_a_large_array_is_reported_before_the_state_is_saved(world):
    world.spawn("Unit", 200_000)
    view = np.asarray(world["Unit"]["x"])
    world.spawn("Unit")
    world.step()
    view[-1] = 99
    with pytest.raises(etho.StaleArrayError):
        world.snapshot()


def test_such_a_write_after_closing_is_a_warning(world):
    world.spawn("Unit", 10)
    view = np.asarray(world["Unit"]["x"])
    world.close()
    view[0] = 1
    with pytest.warns(RuntimeWarning, match="did not reach"):
        del view


@pytest.mark.parametrize("ending", ["", "del view"])
def test_such_a_write_at_the_end_of_a_script_is_a_warning(ending):
    script = f"""import etho, numpy
world = etho.World(etho.compile("agent A {{ var x = 0 }}"))
view = numpy.asarray(world.spawn("A", 2)["x"])
world.spawn("A")
view[0] = 1
{ending}"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ended.stderr.count("RuntimeWarning: a write to a stale array of 'A.x'") == 1


def test_an_array_outlives_its_world(zoo):
    world = etho.World(zoo)
    world.spawn("Unit", 100_000, x=3)
    array = world["Unit"]["x"][1:]
    del world
    gc.collect()
    assert array.sum() == 3 * 99_999 and array.stale


def test_an_array_taken_after_deaths_stays_live_when_the_dead_are_cleared(world):
    world.spawn("Unit", 100, hp=np.arange(100), dies_at=np.arange(100) % 2)
    world.step()
    array = world["Unit"]["hp"]
    world.step(3)
    other = world["Unit"]["x"]
    array[0] = 7
    assert not array.stale and not other.stale
    assert world["Unit"]["hp"].tolist() == [7, *range(2, 100, 2)]


def test_results_and_copies_are_plain(world):
    world.spawn("Unit", 4)
    array = world["Unit"]["x"]
    assert type(array + 1) is np.ndarray and type(array.sum()) is np.float32 and type(array.mean()) is np.float32
    assert type(pickle.loads(pickle.dumps(array))) is np.ndarray
    copies = [array[[0, 1]], array[array == 0], copy.deepcopy(array), array.astype(float)]
    array += 1
    assert isinstance(array, etho.Column)
    world.spawn("Unit")
    assert all(each.flags.writeable for each in copies)


def test_what_has_no_column_is_a_read_only_copy_that_can_be_assigned(world):
    units = world.spawn("Unit", 3)
    units["name"], units["friend"], units["bag"] = ["a", "é", "a"], [units[2], None, 0], [[1], [], [2, 3]]
    assert units["name"].tolist() == ["a", "é", "a"]
    assert units["friend"].tolist() == [2, -1, 0]
    assert units["bag"].tolist() == [(1,), (), (2, 3)]
    for array in (units["name"], units["friend"], units["bag"], units[::2]["x"], units.ids):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
    units[::2]["x"] = [4, 5]
    units["name"] = "all"
    assert units["x"].tolist() == [4, 0, 5] and set(units["name"]) == {"all"}


def test_a_number_that_is_no_member_is_a_fault(world):
    world.spawn("Unit", 3)
    world["Unit"]["mood"][1] = 9
    with pytest.warns(etho.FaultWarning, match="9 to 'mood'"):
        world.step()


def test_a_node_cannot_write_to_an_array_whose_rows_may_move():
    @etho.instant
    def Meddle():
        array[0] = 1

    world = etho.World(etho.compile("agent A { var x = 0; on tick { Meddle() } }", nodes=[Meddle]))
    array = world.spawn("A", 2)["x"]
    with pytest.raises(ValueError, match="read-only"):
        world.step()
    array[0] = 5
    assert world["A"][0]["x"] == 5
