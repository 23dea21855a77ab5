from itertools import pairwise

import pytest


def census(example, seed, **constants):
    return example("wolf_sheep", **constants).table("--ticks", 150, "--seed", seed, "--record", "Sheep,Wolf")


def peak(rows, kind):
    return max(rows, key=lambda row: row[kind])


@pytest.mark.parametrize("seed", range(2))
def test_wolves_rise_after_sheep_and_both_survive(example, seed):
    rows = census(example, seed)
    assert (rows[0]["Sheep"], rows[0]["Wolf"]) == (1000, 500)
    assert min(min(row["Sheep"], row["Wolf"]) for row in rows) > 100
    sheep, wolves = peak(rows[:45], "Sheep"), peak(rows[:45], "Wolf")
    assert sheep["Sheep"] > 3500 and wolves["Wolf"] > 3500
    assert sheep["tick"] < wolves["tick"]
    assert rows[int(wolves["tick"])]["Sheep"] < sheep["Sheep"] / 2


def test_no_sheep_is_eaten_twice(example):
    """On a tiny field, many wolves want each sheep. Births keep the wolves' energy, so its rise counts the meals."""
    crowded = example("wolf_sheep", SIDE=3, SHEEP=30, WOLVES=300)
    first = crowded.table("--ticks", 1, "--dump", "Wolf")
    second = crowded.table("--ticks", 2, "--dump", "Wolf")
    eaten = sum(sheep["mutton"] == 0 for sheep in crowded.table("--ticks", 1, "--dump", "Sheep"))
    steps = sum(wolf["id"] <= first[-1]["id"] for wolf in second)
    gain = sum(wolf["energy"] for wolf in second) + steps - sum(wolf["energy"] for wolf in first)
    assert 0 < eaten <= 30
    assert gain == 13 * eaten


def test_animals_step_to_a_neighbouring_patch_and_stay_on_the_field(example):
    rows = example("wolf_sheep", SIDE=4, SHEEP=40, WOLVES=0).table("--ticks", 8, "--record", "Sheep.pos")
    places = sorted((row["id"], row["tick"], row["Sheep.pos.x"], row["Sheep.pos.y"]) for row in rows)
    steps = {(b[2] - a[2], b[3] - a[3]) for a, b in pairwise(places) if a[0] == b[0]}
    assert steps == {(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)} - {(0, 0)}
    assert {place[2] for place in places} == {place[3] for place in places} == {0.5, 1.5, 2.5, 3.5}
