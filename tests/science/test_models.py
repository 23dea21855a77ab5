"""What a small study needs: constants to set, curves to tabulate, and draws that are not uniform."""

import numpy as np
import pytest

import etho

GROWTH = """
const GAIN = 2
const WAIT = 1
const NAME = "a"
world {
    var total = 0
    var name = NAME
    tree { wait WAIT ticks; total += GAIN; idle }
}
"""


def test_constants_are_set_without_a_sweep():
    world = etho.World(etho.compile(GROWTH).with_constants(GAIN=5, WAIT=np.float64(2), NAME="{b}"))
    assert etho.TimeSeries(world, total="world.total").run(3)["total"].tolist() == [0, 0, 0, 5]
    assert world.variables["name"] == "{b}"
    with pytest.raises(etho.UnknownNameError, match="GAIN, WAIT, NAME"):
        etho.compile(GROWTH).with_constants(gain=5)


@pytest.mark.parametrize("form", [lambda it: it, lambda it: it.to_pandas(), lambda it: it.to_pandas()["total"]])
def test_a_sweep_of_curves_is_one_long_table(form):
    def curve(world):
        return form(etho.TimeSeries(world, total="world.total").run(2, every=2))

    table = etho.sweep(etho.compile(GROWTH), curve, parameters={"GAIN": [3, 4]}, seeds=[7], workers=1).to_pandas()
    assert table.to_csv().split() == ["trial,tick,GAIN,seed,total", "0,0,3,7,0", "0,2,3,7,3", "1,0,4,7,0", "1,2,4,7,4"]


def test_dicts_and_counts_in_a_series_get_a_column_for_each_item():
    sources = {"at": lambda world: {"tick": world.tick, "ok": True}, "counts": lambda world: np.array([4, 5, 6])}
    table = etho.TimeSeries(etho.World(etho.compile(GROWTH)), **sources).run(1).to_pandas()
    assert table.to_csv().split() == [
        "tick,at.tick,at.ok,counts.0,counts.1,counts.2",
        "0,0,True,4,5,6",
        "1,1,True,4,5,6",
    ]


def test_the_compilers_warnings_are_shown():
    with pytest.warns(etho.CompileWarning, match=r"write '\+='") as caught:
        etho.compile("world { var n = 0 }\nagent A { on tick { world.n = world.n + 1 } }")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("draw", "quantiles"),
    [
        ("normal(10, 2)", [10 - 2 * 1.2816, 10, 10 + 2 * 1.2816]),
        ("log_normal(1, 0.5)", np.exp([1 - 0.5 * 1.2816, 1, 1 + 0.5 * 1.2816])),
        ("exponential(3)", -3 * np.log([0.9, 0.5, 0.1])),
    ],
)
def test_draws_follow_their_distributions(draw, quantiles):
    program = etho.compile(f"use distributions\nagent A {{ var x: vec2; on spawn {{ x = vec2({draw}, {draw}) }} }}")
    first, second = etho.World(program).spawn("A", 200_000)["x"].T
    assert np.quantile(first, [0.1, 0.5, 0.9]) == pytest.approx(quantiles, rel=0.03)
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.01
