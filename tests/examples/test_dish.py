import math
from statistics import fmean

import pytest

# A cell with no speed, so far to the right of where the follower starts.
DECOY = "\nworld {{ on start {{ spawn Cell(pos: vec2(90 + {}, 12), energy: 1.5) }} }}\n"
LAMPS = [(35, 50), (125, 50)]


def appetite(cells):
    return fmean(cell["light_gene"] + cell["food_gene"] for cell in cells)


@pytest.mark.parametrize("seed", range(2))
def test_cells_evolve_to_seek_light_or_food(example, seed):
    dish = example("dish")
    first, last = (dish.table("--ticks", ticks, "--seed", seed, "--dump", "Cell") for ticks in (0, 1500))
    assert abs(appetite(first)) < 0.15
    assert appetite(last) > 0.35
    assert 100 < len(last) < 3000
    assert max(cell["generation"] for cell in last) >= 5
    assert len({cell["light_gene"] for cell in last} - {cell["light_gene"] for cell in first}) > len(last) / 2


def test_without_mutation_no_new_gene_appears(example):
    dish = example("dish", MUTATION=0.0)
    first, last = (dish.table("--ticks", ticks, "--dump", "Cell") for ticks in (0, 600))
    assert max(cell["id"] for cell in last) > 400
    assert {cell["light_gene"] for cell in last} < {cell["light_gene"] for cell in first}


def test_in_the_dark_all_starve(example):
    assert example("dish", BRIGHTNESS=0.0).table("--ticks", 1200, "--dump", "Cell") == []


def follower_after(example, ticks, extra=""):
    (follower,) = example("dish", extra, CELLS=0, ORBIT=0.0).table("--ticks", ticks, "--dump", "Follower")
    return follower["pos.x"], follower["pos.y"]


def test_the_follower_climbs_to_a_lamp_when_no_cell_is_within_10(example):
    assert follower_after(example, 10, DECOY.format(10.5)) == follower_after(example, 10)
    assert min(math.dist(follower_after(example, 600), lamp) for lamp in LAMPS) < 2


def test_the_follower_goes_to_a_cell_within_10(example):
    assert math.dist(follower_after(example, 90, DECOY.format(10)), (100, 12)) < 0.5
