"""Arrays of enums and of references take what one agent's variable gives."""

import numpy as np
import pytest

import etho


@pytest.fixture
def units(world):
    world.spawn("Unit", 4, mood=["calm", "angry", "angry", "afraid"])
    return world["Unit"]


@pytest.mark.parametrize("way", ["live", "copied", "gathered", "sampled"])
def test_an_enum_compares_with_the_names_of_its_members(world, units, way):
    moods = {
        "live": units["mood"],
        "copied": units["mood"].copy(),
        "gathered": units[[0, 1, 2, 3]]["mood"],
        "sampled": etho.TimeSeries(world, mood="Unit.mood").run(0)["mood"][0],
    }[way]
    assert (moods == "angry").tolist() == (moods == 1).tolist() == [False, True, True, False]
    assert (moods != ["calm", "calm", "angry", "calm"]).tolist() == [False, True, False, True]
    assert np.isin(moods, ["calm", "afraid"]).tolist() == [True, False, False, True]
    assert "afraid" in moods and "afraid" not in moods[:3]
    with pytest.raises(etho.ArgumentError, match="its members are"):
        moods.__eq__("angy")


def test_a_live_enum_takes_names_and_still_goes_stale(world, units):
    moods = units["mood"]
    moods[moods == "angry"] = "calm"
    assert [unit["mood"] for unit in units] == ["calm", "calm", "calm", "afraid"]
    world.spawn("Unit")
    assert moods.stale
    with pytest.raises(ValueError, match="read-only"):
        moods[0] = "angry"


def test_references_compare_with_agents_and_none(units):
    units[0]["friend"], units[1]["friend"] = units[2], units[3]
    friends = units["friend"]
    assert (friends == units[2]).tolist() == [True, False, False, False]
    assert (friends == None).tolist() == [False, False, True, True]  # noqa: E711
    assert np.isin(friends, units[2:]).tolist() == [True, True, False, False]
