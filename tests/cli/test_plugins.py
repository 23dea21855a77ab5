"""`--plugin`, the example plugins, and `etho nodes`."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples" / "plugins"
TEMPLATE = """
#include <etho/plugin.h>
#include <stdio.h>
static etho_outcome run(etho_call *call) { return ETHO_RUNNING; }
static void stop(etho_call *call, etho_outcome how) { fputs("stopped\\n", stderr); }
static const etho_node_def node = {
    sizeof node, {"Hum", ETHO_ACTION, 0, "Says \\"m\\"\\n."}, .update = run, .terminate = stop};
ETHO_PLUGIN_EXPORT uint32_t etho_plugin_abi(void) { return ETHO_PLUGIN_ABI; }
ETHO_PLUGIN_EXPORT bool etho_plugin_load(etho_plugin_host *host) { return !host->add(host, &node); }
ETHO_PLUGIN_EXPORT void etho_plugin_unload(void *context) { fputs("unloaded\\n", stderr); }
"""
HUMMING = "world { tree { Hum() } }"


def build(source, folder):
    plugin = folder / f"{source.stem}.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-pthread", "-I", ROOT / "include", source, "-o", plugin], check=True)
    return str(plugin)


@pytest.fixture(scope="module")
def sequence(tmp_path_factory):
    return build(EXAMPLES / "random_sequence.c", tmp_path_factory.mktemp("plugin"))


@pytest.fixture(scope="module")
def finder(tmp_path_factory):
    return build(EXAMPLES / "path_finder.c", tmp_path_factory.mktemp("plugin"))


def hum(etho, old="", new=""):
    build(etho.folder / etho.write("hum.c", TEMPLATE.replace(old, new)), etho.folder)
    return "hum.so"


def test_a_plugin_is_unloaded_after_its_last_hook(etho):
    result = etho.run(HUMMING, "--plugin", hum(etho), "--ticks", "1")
    assert (result.returncode, result.stderr) == (0, "stopped\nunloaded\n")
    assert etho("check", "main.etho", "--plugin=hum.so").returncode == 0
    assert "unknown tree, rule or host node 'Hum'" in etho("check", "main.etho").stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("return ETHO_PLUGIN_ABI", "return 99", "built for version 99 of the plugin interface, and this is version 1"),
        ("etho_plugin_abi", "other", "it has no function 'etho_plugin_abi'"),
        ("etho_plugin_load", "other", "it has no function 'etho_plugin_load'"),
        ("etho_plugin_unload", "other", "it has no function 'etho_plugin_unload'"),
        ("return !host", "return host", "its etho_plugin_load failed"),
        (".update = run,", "", "the node 'Hum' has no update hook"),
        ('"Hum"', '"MyRandomSequence"', "the node 'MyRandomSequence' is already registered, by "),
    ],
)
def test_a_bad_plugin_is_refused_with_the_cause(etho, sequence, old, new, cause):
    result = etho.run(HUMMING, "--plugin", sequence, "--plugin", hum(etho, old, new))
    assert result.returncode == 1
    assert "cannot load the plugin 'hum.so': " in result.stderr
    assert cause in result.stderr


def test_a_file_that_is_no_plugin_is_an_error(etho):
    for name in ("missing.so", "main.etho"):
        result = etho.run(HUMMING, "--plugin", name)
        assert result.returncode == 1
        assert f"cannot load the plugin '{name}'" in result.stderr
    assert etho.run(HUMMING, "--plugin").returncode == 2


def test_only_the_command_line_loads_a_plugin(etho):
    plugin = hum(etho)
    result = etho("test", etho.write("loads.etho", f"#> --ticks 1 --plugin {plugin}\n{HUMMING}"))
    assert result.returncode == 1
    assert "unloaded" not in result.stdout + result.stderr
    assert etho("test", "--plugin", plugin, etho.write("uses.etho", f"#> --ticks 1\n{HUMMING}")).returncode == 0


def orders(etho, sequence, arguments, agents, ticks):
    children = "; ".join(f"order = order * 10 + {n}" for n in (1, 2, 3))
    source = f'agent A {{ tree {{ let order = 0; MyRandomSequence({arguments}) {{ {children} }}; log "{{order}}" }} }}'
    lines = etho.lines(source, "--plugin", sequence, "--spawn", f"A={agents}", "--ticks", str(ticks))
    return Counter(line.split()[-1] for line in lines)


def test_the_random_sequence_depends_only_on_what_is_asked_for(etho, sequence):
    assert len(orders(etho, sequence, "use_agent_id: false", 20, 20)) == 1
    assert len(orders(etho, sequence, "", 1, 50)) == 1
    assert len({next(iter(orders(etho, sequence, f"seed: {seed}", 1, 1))) for seed in range(8)}) > 2
    for arguments, agents, ticks in (("", 6000, 1), ("use_animated_seed: true", 1, 6000)):
        counts = orders(etho, sequence, arguments, agents, ticks)
        assert sorted(counts) == ["123", "132", "213", "231", "312", "321"]
        assert all(880 < count < 1120 for count in counts.values())


def test_the_random_sequence_fails_when_empty_or_with_a_child(etho, sequence):
    source = 'world { tree { fallback { MyRandomSequence() { }; MyRandomSequence() { succeed; fail }; log "both" } } }'
    assert etho.lines(source, "--plugin", sequence, "--ticks", "1") == ["1 world both"]


def test_the_chores_go_on_from_a_snapshot_and_replay_without_the_plugin(etho, sequence):
    source, start = (EXAMPLES / "chores.etho").read_text(), ("--plugin", sequence, "--spawn", "Robot=2")
    whole = etho.lines(source, *start, "--ticks", "7", "--journal", "all.journal")
    assert Counter(line.split()[-1] for line in whole) == {"sweeps": 2, "cooks": 2, "mends": 2, "rests": 2}
    before = etho.lines(source, *start, "--ticks", "2", "--save", "half.snapshot")
    after = etho("run", "--load", "half.snapshot", "--plugin", sequence, "--ticks", "5").stdout.splitlines()
    assert before + after == whole
    assert etho("replay", "all.journal").stdout.splitlines() == whole


def test_the_worker_finds_the_shortest_way_or_none(etho, finder):
    source, options = (EXAMPLES / "maze.etho").read_text(), ("--plugin", finder, "--spawn", "Mouse=20", "--speed", "50")
    assert [line.split(" ", 2)[2] for line in etho.lines(source, *options)] == ["reaches (4, 2) in 10 steps"] * 20
    walled = source.replace("...#.", ".#.#.")
    assert [line.split(" ", 2)[2] for line in etho.lines(walled, *options)] == ["finds no way"] * 20


def test_searches_that_are_aborted_are_cancelled(etho, finder):
    field = "\\n".join(["." * 60] * 60)
    source = f"""agent A {{
        var route: list<vec2, 64>
        tree {{ race {{ FindPath("{field}", vec2(0, 0), vec2(9, 9), route); succeed }} }}
    }}"""
    assert etho.lines(source, "--plugin", finder, "--spawn", "A=50", "--ticks", "20") == []


def test_nodes_describes_every_node_and_parameter(etho, sequence):
    nodes = json.loads(etho("nodes", "--json", "--plugin", sequence).stdout)
    origins = {node["name"]: node["origin"] for node in nodes}
    assert [origins[name] for name in ("select", "Seek", "MyRandomSequence")] == ["built-in", "library", "host"]
    for node in nodes:
        assert node["category"] and node["description"] and node["usage"], node
        assert all(each["tooltip"] and each["type"] for each in node["parameters"]), node
    assert nodes[-1]["parameters"][0] == {
        "name": "seed",
        "type": "int",
        "default": "0",
        "passing": "in",
        "tooltip": "Picks the order.",
    }


def test_nodes_escapes_json_and_explains_by_name(etho):
    assert json.loads(etho("nodes", "Hum", "--json", "--plugin", hum(etho)).stdout)[0]["description"] == 'Says "m"\n.'
    assert "span: How long the body may run." in etho("nodes", "timeout").stdout
    misspelt = etho("nodes", "timeot")
    assert misspelt.returncode == 2
    assert "timeout" in misspelt.stderr


def test_the_reference_page_is_fresh(etho):
    page = (ROOT / "docs" / "nodes.md").read_text(encoding="utf-8")
    assert page == etho("nodes", "--markdown").stdout, "run: etho nodes --markdown > docs/nodes.md"
