import importlib.util
import inspect
import os
import random
import signal
import subprocess
import sys
import textwrap
import time
import uuid
from pathlib import Path

import numpy as np
import pytest

import etho

SOURCE = """
enum Mood { calm, wild }
const SPEED = 1.0
const NAME = "é"
const MOOD = Mood.calm
world {
    var name = NAME
    var wild = MOOD == Mood.wild
    var half = SPEED
    on start { spawn 3 Walker(); half /= 2 }
}
agent Walker {
    var x = 0.0
    circuit { x = x + random() * SPEED }
}
"""
PROGRAM = etho.compile(SOURCE)


def positions(world):
    return world["Walker"]["x"].tolist()


def by_hand(source, seed, ticks):
    world = etho.World(etho.compile(source), seed=seed)
    world.step(ticks)
    return positions(world)


def run_mark(world, **_):
    """Differs each time that it really runs."""
    return uuid.uuid4().hex


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_results_are_those_of_worlds_made_by_hand(where):
    results = etho.sweep(
        PROGRAM, positions, ticks=5, seeds=range(40), parameters={"SPEED": [2, 0.5]}, **where
    ).results()
    trials = [(speed, seed) for speed in (2.0, 0.5) for seed in range(40)]
    assert [(each.parameters["SPEED"], each.seed) for each in results] == trials
    assert [each.value for each in results] == [by_hand(SOURCE.replace("1.0", str(v)), seed, 5) for v, seed in trials]


def test_a_population_takes_the_place_of_the_circuit(where):
    population = [etho.Circuit(etho.Output("x", etho.Block("delay", value))) for value in (1.0, "SPEED")]
    sweep = etho.sweep(PROGRAM, positions, ticks=2, population=population, parameters=[{"SPEED": 7}], **where)
    assert [(each.individual, each.value[0]) for each in sweep.results()] == [(population[0], 1), (population[1], 7)]


def test_no_trial_sees_what_another_left(where):
    calls, draw, numpy_draw = [], random.random, np.random.random

    @etho.instant
    def Note() -> None:
        calls.append(draw() + numpy_draw())

    program = etho.compile("world { on tick { Note() } }", nodes=[Note])
    values = etho.sweep(program, lambda world: calls, ticks=1, seeds=range(60), **where).values()
    assert values == [[random.Random(seed).random() + np.random.RandomState(seed).random()] for seed in range(60)]


def test_results_arrive_before_slower_trials_end(where, tmp_path):
    def measure(world):
        if world.seed == 1:
            wait_for(tmp_path / "go")

    seeds = []
    for result in etho.sweep(PROGRAM, measure, seeds=[0, 1], **where):
        seeds.append(result.seed)
        (tmp_path / "go").touch()
    assert seeds == [0, 1]


def test_a_killed_worker_costs_no_result(where, tmp_path):
    def measure(world):
        if world.seed == 7 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return positions(world)

    values = etho.sweep(PROGRAM, measure, ticks=1, seeds=range(30), **where).values()
    assert (tmp_path / "killed").exists()
    assert values == [by_hand(SOURCE, seed, 1) for seed in range(30)]


def test_both_nodes_take_part(ray_address, tmp_path):
    def node(world):
        import ray

        (tmp_path / str(world.seed)).touch()
        wait_for(tmp_path / str(1 - world.seed))
        return ray.get_runtime_context().get_node_id()

    assert len(set(etho.sweep(PROGRAM, node, seeds=[0, 1], cluster=ray_address).values())) == 2


def test_a_trial_that_always_kills_is_named_after_the_others_end():
    seeds = []
    with pytest.raises(etho.TrialError, match=r"died each time that it ran trial 2 \(seed 2\);"):
        for result in etho.sweep(PROGRAM, lambda world: world.seed == 2 and os._exit(1), seeds=range(6), workers=1):
            seeds.append(result.seed)
    assert sorted(seeds) == [0, 1, 3, 4, 5]


def test_workers_that_only_die_end_the_sweep():
    with pytest.raises(etho.TrialError, match="no trial has finished"):
        etho.sweep(PROGRAM, lambda world: os._exit(1), seeds=range(1000), workers=1).results()


def test_leaving_the_loop_stops_the_work_and_another_resumes_it(where, tmp_path):
    def measure(world):
        if world.seed == 1:
            wait_for(tmp_path / "go")
        return run_mark(world)

    sweep = etho.sweep(PROGRAM, measure, seeds=[0, 1], **where)
    first = next(iter(sweep))
    (tmp_path / "go").touch()
    assert [each.seed for each in sweep.results()] == [0, 1]
    assert sweep.values()[0] == first.value


@pytest.mark.parametrize("ending", ["pass", "os.kill(os.getpid(), 9)"])
def test_workers_end_with_a_script_whose_trials_resume(ending, tmp_path):
    def measure(world):
        while world.seed and not Path("go").exists():
            time.sleep(0.01)
        return uuid.uuid4().hex

    script = f"""
import os, time, uuid, etho
from pathlib import Path
{textwrap.dedent(inspect.getsource(measure))}
results = iter(etho.sweep(etho.compile("world {{ }}"), measure, seeds=range(3), workers=1, folder="runs"))
print(next(results).value, flush=True)
{ending}
"""

    def run():
        """The workers share the pipe, so this waits for them too."""
        return subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=60).stdout

    try:
        first = run()
    finally:
        (tmp_path / "go").touch()
    assert first and run() == first


def test_a_source_may_have_a_name_like_a_library():
    program = etho.compile(SOURCE, name="<stdin>")
    assert etho.sweep(program, parameters={"SPEED": [4]}, workers=2).values()[0]["half"] == 2


def test_an_exception_comes_with_its_trial_and_traceback(where):
    sweep = etho.sweep(PROGRAM, lambda world, share: 1 / share, parameters={"share": [0]}, **where)
    with pytest.raises(etho.TrialError, match=r"(?s)trial 0 \(seed 0, share=0\).*in <lambda>.*ZeroDivisionError"):
        sweep.results()


def test_texts_enums_faults_and_the_table():
    text = 'a "{1}" \\\n'
    settings = {"NAME": [text], "MOOD": ["Mood.wild"], "SPEED": [np.int64(3)]}
    table = etho.sweep(PROGRAM, seeds=[4], parameters=settings, workers=2).to_pandas()
    row = {
        "NAME": text,
        "MOOD": "Mood.wild",
        "SPEED": 3,
        "seed": 4,
        "name": text,
        "wild": True,
        "half": 1.5,
        "Walker": 3,
    }
    assert table.to_dict("records") == [row]
    (result,) = etho.sweep(etho.compile("world { var n = 0; on tick { n = 1 // n } }"), ticks=2, workers=2)
    assert [fault.times for fault in result.faults] == [2]


def marks(folder, program=PROGRAM, measure=run_mark, **options):
    return etho.sweep(program, measure, **{"seeds": range(4), "workers": 2, "folder": folder} | options).values()


def test_resuming_runs_only_what_is_missing(tmp_path, where):
    first = marks(tmp_path, seeds=[3, 1])
    assert marks(tmp_path, **where)[1::2] == first[::-1]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[: len(b) // 2], lambda b: b[:-9] + b"x" + b[-8:]])
def test_a_damaged_file_is_run_again(tmp_path, damage):
    first = marks(tmp_path)
    path = next(tmp_path.glob("*/*"))
    path.write_bytes(damage(path.read_bytes()))
    second = marks(tmp_path)
    assert len(set(first) & set(second)) == 3
    assert marks(tmp_path) == second


def test_another_sweep_takes_nothing_from_the_folder(tmp_path):
    def closing_over(value):
        return lambda world: run_mark(world, value=value)

    others = [
        {},
        {"program": etho.compile(SOURCE.replace("3 Walker", "4 Walker"))},
        {"ticks": 1},
        {"seeds": range(4, 8)},
        {"parameters": {"SPEED": [2]}},
        {"parameters": {"other": [1]}},
        {"parameters": {"other": [1.0]}},
        {"population": [etho.Circuit()]},
        {"measure": closing_over(np.zeros(2000))},
        {"measure": closing_over(np.eye(1, 2000, 999)[0])},
    ]
    values = [marks(tmp_path, **options) for options in others]
    assert len({mark for each in values for mark in each}) == 4 * len(others)
    assert [marks(tmp_path, **options) for options in others] == values


def test_an_edited_module_reaches_kept_workers_and_is_not_resumed(tmp_path, monkeypatch, where):
    values = []
    for factor in (2, 30):
        path = tmp_path / "scoring.py"
        path.write_text(f"def helper(): return {factor}\ndef score(world): return helper()")
        module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("scoring", path))
        module.__spec__.loader.exec_module(module)
        monkeypatch.setitem(sys.modules, "scoring", module)
        values += marks(tmp_path / "runs", measure=module.score, seeds=[0], **where)
    assert values == [2, 30]


def test_a_library_in_a_folder_of_any_name_is_imported_by_the_workers(tmp_path, monkeypatch):
    (tmp_path / "locked.py").write_text("import threading\nLOCK = threading.Lock()\nSCORE = 3")
    (tmp_path / "locked-1.dist-info").mkdir()
    (tmp_path / "locked-1.dist-info" / "RECORD").write_text("locked.py,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    library = importlib.import_module("locked")
    assert etho.sweep(PROGRAM, lambda world: library.SCORE, workers=1).values() == [3]


def test_a_script_with_no_main_guard_resumes_in_another_process(tmp_path):
    script = """
import dataclasses, enum, uuid, etho
from random import random
class Size(enum.Enum):
    small = 1
@dataclasses.dataclass
class Mark:
    text: str
    size: Size = Size.small
def measure(world):
    return Mark(uuid.uuid4().hex if str(world.seed) in {"0", "1", "2"} else random())
print(etho.sweep(etho.compile("world { }"), measure, seeds=range(3), folder="runs", workers=1).values())
"""
    printed = []
    for run in "12":
        Path(tmp_path / "script.py").write_text("\n" * int(run) + script)
        environment = os.environ | {"PYTHONHASHSEED": run}
        printed.append(subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, env=environment))
    assert printed[0] == printed[1]
    assert printed[0].count(b"Mark(") == 3


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"parameters": {"SPEEED": [1]}}, etho.UnknownNameError, "try 'SPEED'"),
        ({"parameters": {"SPEED": 1}}, etho.ArgumentError, "list of values"),
        ({"seeds": 3}, TypeError, r"range\(3\)"),
        ({"seeds": [-1]}, etho.ArgumentError, "seed"),
        ({"workers": 0}, etho.ArgumentError, "workers"),
        ({"population": ["x = 1"]}, TypeError, "circuits or of trees"),
        ({"cluster": "local"}, etho.ArgumentError, "running Ray cluster"),
    ],
)
def test_misuse_is_refused_before_anything_runs(options, error, words):
    with pytest.raises(error, match=words):
        etho.sweep(PROGRAM, **options)
