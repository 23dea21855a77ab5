"""Compiling, diagnostics, addons, plugins and space."""

import pickle
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import etho

ROOT = Path(__file__).resolve().parents[2]
SPACE = """
use space
world {
    size 4, 2
    field heat = here.x
    field marks: int cell 2
}
agent Ball {
    has Body(radius: 0.5)
    var felt = 0.0
    on tick { felt = heat[pos] }
    on draw { draw circle(pos, radius); draw text("ball {id}", pos) }
}
"""


def test_an_error_has_file_line_and_marker(tmp_path):
    path = tmp_path / "bäd.etho"
    path.write_text("agent A {\n    var speed = 1\n    on tick { sped += 1 }\n}\n")
    with pytest.raises(etho.CompileError) as raised:
        etho.load(path)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line, error.column, error.diagnostics[0].suggestion) == (str(path), 3, 15, "speed")
    assert "sped += 1" in str(error) and "^" in str(error)
    with pytest.raises(FileNotFoundError, match="missing.etho"):
        etho.load(tmp_path / "missing.etho")


def test_an_image_of_16_bits_keeps_its_levels(tmp_path):
    Image.fromarray(np.array([[0, 51, 204, 255]], np.uint16) * 257).save(tmp_path / "map.png")
    program = etho.compile('use space\nworld { size 4, 1; field map: int = image("map.png") }', name=tmp_path / "a")
    assert etho.World(program).fields["map"].tolist() == [[0, 51, 204, 255]]


def test_a_program_pickles_with_its_files_and_images(tmp_path):
    Image.fromarray(np.array([[0, 255]], np.uint8)).save(tmp_path / "map.png")
    (tmp_path / "part.etho").write_text('use space\nworld { size 2, 1; field map = image("map.png") }')
    (tmp_path / "main.etho").write_bytes('\ufeffuse "part.etho"\r\nagent A { }'.encode())
    world = etho.World(etho.load(tmp_path / "main.etho"))
    pickles = pickle.dumps(world.program), pickle.dumps(world)
    for path in tmp_path.iterdir():
        path.unlink()
    program, twin = map(pickle.loads, pickles)
    for each in (twin, etho.World(program), etho.World(pickle.loads(pickle.dumps(twin.program)))):
        assert each.fields["map"].tolist() == [[0, 1]] and each.hash() == world.hash()


def test_files_can_be_given_and_edited():
    program = etho.compile('use "n.etho"\nworld { var n = N }', files={"n.etho": "const N = 1"})
    assert [etho.World(each).variables["n"] for each in (program, program.edited({"n.etho": "const N = 2"}))] == [1, 2]


def test_a_fault_warns_once_at_the_callers_line():
    world = etho.World(etho.compile("agent A { var n = 0; on tick { n = 1 // n } }"))
    world.spawn("A", 2)
    with pytest.warns(etho.FaultWarning, match="source:1:") as caught:
        world.step(2)
    world.step()
    assert [each.filename for each in caught] == [__file__] and world.faults[0].times == 6


def test_limits(zoo):
    with pytest.raises(etho.LimitError):
        etho.World(zoo, limits=etho.Limits(agents=5)).spawn("Unit", 6)


def test_addons_keep_their_names_apart_and_need_grants(world):
    source = "agent Pet {{ var n = {} }}\nbehaviour Hat {{ var size = {} }}"
    first, second = world.add(source.format(1, 1)), world.add(source.format(2, 2.5))
    unit = world.spawn("Unit")
    assert (first.spawn("Pet")["n"], world.spawn("Pet")["n"], len(first["Pet"])) == (1, 2, 1)
    assert first.attach(unit, "Hat", size=3) and unit.behaviours == ["Hat"]
    with pytest.raises(etho.MismatchError):
        first.attach(world.spawn("Unit"), "Hat", size=0.5)
    array, pets = second["Pet"]["n"], second["Pet"]
    second.drop()
    assert array.stale and world["Pet"]["n"].tolist() == [1] and len(pickle.loads(pickle.dumps(world)).addons) == 1
    with pytest.raises(etho.GoneError):
        len(pets)
    scorer = "agent Scorer { on tick { world.score += 1 } }"
    with pytest.raises(etho.CompileError):
        world.add(scorer)
    granted = pickle.loads(pickle.dumps((world, etho.compile(scorer, base=world.program, grants=["world.score"]))))
    granted[0].add(granted[1]).spawn("Scorer")
    granted[0].step(2)
    assert granted[0].variables["score"] == 2


def test_fields_hit_tests_and_drawing():
    world = etho.World(etho.compile(SPACE))
    balls = world.spawn("Ball", 3, pos=[(0.5, 0.5), (1.2, 0.5), (3.5, 1.5)])
    assert world.extent == (4, 2, False) and list(world.fields) == ["heat", "marks"]
    assert world.fields["heat"].tolist() == [[0.5, 1.5, 2.5, 3.5]] * 2 and world.fields.cell_size("marks") == 2
    with pytest.raises(ValueError, match="read-only"):
        world.fields["heat"][0, 0] = 1
    with pytest.raises(ValueError, match="shape"):
        world.fields["heat"] = np.zeros((4, 2))
    world.fields["heat"], world.fields["marks"] = np.arange(8).reshape(2, 4), 3
    world.step()
    assert balls["felt"].tolist() == [0, 1, 7] and world.fields["marks"].tolist() == [[3, 3]]
    assert world.touching_pairs().tolist() == [[0, 1]]
    assert world.touching((3, 1), radius=0.5).ids.tolist() == [2] and len(world.touching((2, 1), size=(4, 2))) == 3
    items, texts = world.draw()
    assert items["figure"].tolist() == [etho.Figure.CIRCLE, etho.Figure.TEXT] * 3
    assert (items[5]["agent"], texts[items[5]["text"]], items[4]["text"], *items[4]["at"]) == (
        2,
        "ball 2",
        -1,
        3.5,
        1.5,
    )


def test_a_plugin_runs_and_pickles(tmp_path):
    plugin, examples = tmp_path / "plugin.so", ROOT / "examples" / "plugins"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{ROOT}/include", examples / "random_sequence.c", "-o", plugin])
    world = etho.World(etho.load(examples / "chores.etho", plugins=[plugin]))
    world.spawn("Robot", 2)
    world.step(2)
    twin = pickle.loads(pickle.dumps(world))
    world.step(5)
    twin.step(5)
    assert twin.hash() == world.hash() and twin.take_logs()[-1].text == "rests"
    assert str(plugin) in {node.provider for node in etho.catalog(plugins=[plugin])}
    with pytest.raises(OSError, match="nothing.so"):
        etho.compile("", plugins=[tmp_path / "nothing.so"])
