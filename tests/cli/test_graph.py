import json
import subprocess
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def laid_out(etho, path, *options):
    """The height of each node by its label, and each edge as (from, label, to), as Graphviz reads them."""
    result = etho("graph", path, *options)
    assert result.returncode == 0, result.stderr
    graph = json.loads(subprocess.check_output(["dot", "-Tjson0"], input=result.stdout.encode()))
    nodes = graph["objects"]
    edges = {(nodes[e["tail"]]["label"], e.get("label", ""), nodes[e["head"]]["label"]) for e in graph["edges"]}
    return {node["label"]: float(node["pos"].split(",")[1]) for node in nodes}, edges


def test_a_tree_keeps_its_order_beside_a_circuit(etho):
    source = """agent A {
        var x = 0
        circuit { x = x + 1 }
        tree { log 1; timeout 1s { idle } else { fail }; log 2; wait 1s }
        timeline { at 2s { destroy } }
    }"""
    heights, edges = laid_out(etho, etho.write("a.etho", source))
    assert {("tree", "", "timeout 1s"), ("timeout 1s", "else", "fail"), ("at 2s", "", "destroy")} <= edges
    assert heights["log 1"] > heights["timeout 1s"] > heights["log 2"] > heights["wait 1s"]


def test_machines_and_circuits(etho):
    _, edges = laid_out(etho, ROOT / "tests/cli/every_word.etho", "--only", "Cat", "--only", "rises")
    assert {
        ("machine", "start", "state Rest"),
        ("machine", "lives <= 0", "fail"),
        ("state Play", "done", "state Rest"),
        ("goto Play", "", "state Play"),
        ("rises", "", "awake"),
        ("and", "", "result"),
    } <= edges
    assert not any(start == "world" for start, _, _ in edges)


def test_xml_is_drawn_as_it_is_written(etho):
    _, edges = laid_out(etho, ROOT / "examples/btcpp/courier.xml")
    assert ("ReactiveSequence", "", "Timeout\\nmsec: 1000") in edges
    assert len(edges) == 6


def test_texts_stay_text_in_the_picture(etho):
    statement = r'log "<b>&amp; \"]; \\N é"'
    result = etho("graph", etho.write("a.etho", f"agent A {{ on tick {{ {statement} }} }}"), "--svg")
    assert statement in [each.text for each in ElementTree.fromstring(result.stdout).iterfind(".//{*}text")]


def test_odd_characters_and_long_names_still_give_a_picture(etho):
    source = f'agent A {{ tree {{ log "\ufffe\uffff" }}\n circuit {{ block {"a" * 20_000} = 1 }} }}'
    result = etho("graph", etho.write("a.etho", source), "--svg")
    assert 'log "\ufffd\ufffd"' in [each.text for each in ElementTree.fromstring(result.stdout).iterfind(".//{*}text")]


def test_svg_without_graphviz(etho):
    result = etho("graph", ROOT / "examples/guards.etho", "--svg", environment={"PATH": str(etho.folder)})
    assert (result.returncode, result.stdout) == (1, "")
    assert "needs the package graphviz" in result.stderr


@pytest.mark.parametrize(
    ("source", "options", "status", "message"),
    [
        ("agent A { tree { wiat 1s } }", [], 1, "a.etho:1:18: error"),
        ("agent Guard { tree { idle } }", ["--only", "Gaurd"], 2, "did you mean 'Guard'?"),
    ],
)
def test_mistakes(etho, source, options, status, message):
    result = etho("graph", etho.write("a.etho", source), *options)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
