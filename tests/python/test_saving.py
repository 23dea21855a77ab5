"""Pickles, snapshots, reloading and recordings."""

import copy
import pickle

import numpy as np
import pytest

import etho


def populate(world):
    units = world.spawn("Unit", 5, x=np.arange(5), name=list("abcde"), at=np.ones((5, 2)), bag=[[1]] * 5, hp=4)
    world.step(3)
    return units


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
def test_a_twin_goes_the_same_way_on_its_own(world, duplicate):
    populate(world)
    twin = duplicate(world)
    assert (twin.hash(), twin.seed) == (world.hash(), 1) and world.diff(twin) is None
    twin.step(2)
    assert twin.hash() != world.hash()
    world.step(2)
    assert twin.hash() == world.hash()
    twin.agent(2)["hp"] = 1
    assert world.diff(twin) == etho.Difference(5, 2, "Unit", "Unit.hp", ("4", "1"))


def test_agents_that_are_pickled_with_their_world_belong_to_its_twin(world):
    units = populate(world)
    twin, group, one = pickle.loads(pickle.dumps((world, units, units[1])))
    one["hp"] = 77
    assert group["hp"][1] == twin["Unit"]["hp"][1] == 77 and units[1]["hp"] == 4


def test_files_and_bytes(world, tmp_path):
    populate(world)
    snapshot, expected = world.snapshot(), world.hash()
    snapshot.write(tmp_path / "saved")
    world.step(4)
    for read in (snapshot, etho.Snapshot.read(tmp_path / "saved"), etho.Snapshot.from_bytes(bytes(snapshot))):
        world.restore(read)
        assert world.hash() == etho.World.load(read).hash() == expected and (read.tick, read.population) == (3, 5)
    with pytest.raises(etho.DataError):
        etho.Snapshot.from_bytes(bytes(snapshot)[:-9])
    with pytest.raises(OSError, match="absent"):
        etho.Snapshot.read(tmp_path / "absent")


def test_agents_move_between_worlds(zoo, world):
    other = etho.World(zoo)
    other.spawn("Rock")
    moved = other.insert(world.snapshot(populate(world)[3:]))
    assert moved.ids.tolist() == [1, 2] and moved["name"].tolist() == ["d", "e"]


def test_reloading_keeps_values_and_refuses_to_lose_them():
    world = etho.World(etho.compile("agent A { var a = 1; var b = 2 }"))
    agent = world.spawn("A", b=5)
    assert agent["b"] == 5
    smaller = etho.compile("agent B { }\nagent A { var b = 0.5 }")
    with pytest.raises(etho.LossError, match="A.a"):
        world.reload(smaller)
    assert "A.a" in world.reload(smaller, allow_loss=True).losses
    assert dict(agent) == {"b": 5.0} and world.program is smaller


def test_a_recording_replays_spawns_from_arrays(zoo, world, tmp_path):
    with world.record() as recording:
        populate(world)
        world.spawn("Unit", 1, x=[2], wide=[3])
        world.spawn("Unit", 2, wide=[0.1, 0.2], flag=[True, False], mood=["afraid", "calm"])
        world.step()
    recording.write(tmp_path / "run")
    read = etho.Recording.read(tmp_path / "run")
    twin = etho.World.load(read)
    for _ in read.ticks[1:]:
        twin.replay(read)
    assert twin.hash() == world.hash() and recording.diff(read) is None
    world.seek(read, 1)
    assert world["Unit"]["x"].tolist() == [1, 2, 3, 4, 5]
    other = etho.World(zoo, seed=1)
    with other.record() as empty:
        other.step(4)
    assert recording.diff(empty).tick == 1


def test_raised_limits_must_be_trusted_except_in_a_pickle(tmp_path):
    world = etho.World(etho.compile("agent A { }"), limits=etho.Limits(total_work=1 << 40))
    world.snapshot().write(tmp_path / "saved")
    with world.record() as recording:
        recording.write(tmp_path / "run")
    for read, saved in [
        (etho.Snapshot.read, tmp_path / "saved"),
        (etho.Snapshot.from_bytes, bytes(world.snapshot())),
        (etho.Recording.read, tmp_path / "run"),
    ]:
        with pytest.raises(etho.LimitError, match=r"total_work.*trusted=True"):
            read(saved)
        assert etho.World.load(read(saved, trusted=True)).hash() == world.hash()
    assert pickle.loads(pickle.dumps(world)).hash() == world.hash()
