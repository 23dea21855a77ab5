"""Tables, time series and pictures."""

import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import etho

HERD = """
enum Mood { calm, wild }
event Born
world { var total = 0; on tick { total += 1 } }
agent Cow {
    var age = 0
    var pos = vec2(1, 2)
    var mood: Mood
    var name = "=é"
    var calf: Cow
    var marks: list<int, 2> = [7]
    on tick {
        age += 1
        if age == 3 { spawn Cow(mood: Mood.wild) as calf; log "moo"; send Born to host }
    }
}
"""
PAINTING = r"""
world {
    size 40, 20
    field heat = if here.x > 35 and here.y < 10 then 1 else 0
    on draw {
        draw field(heat, colour: vec3(1, 1, 0))
        draw circle(vec2(5, 5), 4, colour: vec3(1, 0, 0))
        draw box(vec2(5, 5), vec2(8, 2), angle: 90, colour: vec3(0, 1, 0))
        draw circle(vec2(5, 5), 0.5, colour: vec3(0, 0, 1))
        draw circle(vec2(20, 5), 4, width: 1, colour: vec3(1, 0, 1))
        draw line(vec2(2, 12), vec2(8, 18), width: 1, colour: vec3(0, 1, 1))
        draw circle(vec2(0 / 0, 1), 1e30)
        draw text("$\\nothing$ <b>", vec2(25, 16), size: 2)
    }
}
"""


@pytest.fixture
def world():
    world = etho.World(etho.compile(HERD))
    world.spawn("Cow")
    return world


def test_a_table_of_agents_is_a_typed_copy(world):
    world.step(3)
    table = world["Cow"].to_pandas()
    world.step()
    assert table.to_dict("index") == {
        0: {"age": 3, "pos.x": 1, "pos.y": 2, "mood": "calm", "name": "=é", "calf": 1, "marks": (7,)},
        1: {"age": 0, "pos.x": 1, "pos.y": 2, "mood": "wild", "name": "=é", "calf": None, "marks": (7,)},
    }
    assert list(etho.World(world.program)["Cow"].to_pandas()) == list(table)


def test_a_series_samples_the_start_each_interval_and_the_end(world):
    series = etho.TimeSeries(world, cows="Cow", total="world.total", age="Cow.age", top=lambda w: w["Cow"]["age"][:1])
    assert series.run(2)["age"].tolist() == [[0], [1], [2]]
    series.run(3, every=2)
    assert series.ticks.tolist() == series["total"].tolist() == series["top"][:, 0].tolist() == [0, 1, 2, 4, 5]
    assert series["cows"].tolist() == [1, 1, 1, 2, 2]
    assert ([log.text for log in series.logs], [event.name for event in series.events]) == (["moo"], ["Born"])
    with pytest.raises(etho.ArgumentError, match="to_pandas"):
        series["age"]
    assert series.to_pandas("cows", "age").loc[5].to_dict("index") == {
        0: {"age": 5, "cows": 2},
        1: {"age": 2, "cows": 2},
    }
    lines = series.plot("cows", "age", axes=Figure().subplots()).lines
    assert [line.get_ydata()[-1] for line in lines] == [2, 3.5]


def test_a_series_refuses_an_unknown_name_at_once(world):
    with pytest.raises(etho.UnknownNameError, match="agge"):
        etho.TimeSeries(world, age="Cow.agge")


def test_figures_are_painted_in_their_places_and_order():
    canvas = FigureCanvasAgg(Figure())
    axes = etho.plot(etho.World(etho.compile(PAINTING)), canvas.figure.subplots())
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]

    def colour_at(*point):
        x, y = axes.transData.transform(point).astype(int)
        return "".join(str(int(part > 128)) for part in pixels[y, x, :3])

    expected = {(8, 5): "100", (5, 8): "010", (5, 5): "001", (20, 5): "000", (24, 5): "101", (7, 17): "011"}
    expected |= {(7, 13): "000", (38, 5): "110", (38, 15): "000"}
    assert {point: colour_at(*point) for point in expected} == expected
    assert [text.get_text() for text in axes.texts] == ["$\\nothing$ <b>"]


@pytest.mark.parametrize("source", ["world { }", "use space\nagent A { has Body }\nworld { on start { spawn A() } }"])
def test_a_world_with_no_size_has_a_picture(source):
    assert etho.World(etho.compile(source))._repr_png_().startswith(b"\x89PNG")


def test_text_in_a_diagram_stays_text():
    text = 'log "</text><script>&\x01"'
    circuit = etho.Circuit(etho.Output("out", etho.Block("<", text, 1)))
    for individual in (etho.Tree(etho.Node("try", [text])), circuit):
        picture = ElementTree.fromstring(individual._repr_svg_())
        assert text.replace("\x01", " ") in [each.text for each in picture.findall(".//{*}text")]
        assert not picture.findall(".//{*}script")


def test_a_missing_extra_is_named(world, monkeypatch):
    for library in ("pandas", "matplotlib", "ray"):
        monkeypatch.setitem(sys.modules, library, None)
    for call, library in [
        (world["Cow"].to_pandas, "pandas"),
        (lambda: etho.plot(world), "matplotlib"),
        (etho.sweep(world.program, cluster="auto").results, "ray"),
    ]:
        with pytest.raises(ModuleNotFoundError, match=f"pip install {library}"):
            call()
    assert world._repr_png_() is None


def test_a_sample_keeps_the_arrays_inside_it_as_they_were():
    world = etho.World(etho.compile("agent A { var x = 0; on tick { x += 1 } }"))
    agents = world.spawn("A", 1)
    samples = etho.TimeSeries(world, both=lambda world: {"x": agents["x"], "who": agents[0]}).run(2)["both"]
    assert [(each["x"][0], each["who"]) for each in samples] == [(tick, agents[0]) for tick in range(3)]


def test_a_table_of_a_whole_world():
    world = etho.World(etho.compile("agent A { var x = 1 }\nagent B { var x = 2; var kind = 7 }\nagent C { }"))
    assert world.to_pandas().empty
    for kind in "ABA":
        world.spawn(kind)
    table = world.to_pandas()
    assert table[["kind", "x"]].to_dict("list") == {"kind": ["A", "B", "A"], "x": [1, 2, 1]}
    assert table["B.kind"].dropna().to_dict() == {1: 7}
    assert world.to_pandas("A").equals(world["A"].to_pandas())
