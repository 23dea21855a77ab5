"""What each job costs in C and in Python as the world grows. One about a single agent should not grow with it."""

import copy
import ctypes
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from figures import Figure, Figures
from harness import BenchError, Harness

import etho

from . import seconds
from .against_c import load_peer

SIZES = (1, 100, 10_000, 1_000_000)
SOURCE = """
use space
event Poke(amount: int)
behaviour Hat { var size = 1 }
world { size 1000, 1000; field heat cell 100 }
agent Unit {
    has Body
    var x = 0.0
    var wide: double
    var flag = false
    var name = "unit"
    var friend: agent
    var bag: list<int, 2>
    on spawn { pos = random(vec2(0, 0), world.size) }
}
"""
# A Python statement, the calls that C makes for the same end, and the job of workloads/calls_peer.c that makes them.
JOBS = [
    ("world.step()", "world_step", "step"),
    ("world.tick", "world_tick", "tick"),
    ("len(world['Unit'])", "kind_agents", "count"),
    ("units.ids", "kind_agents", "ids"),
    ("units[-1]", "agent_at", "last"),
    ("born.living()", "alive", "living"),
    ("units['x']", "get_column", "column"),
    ("units['wide']", "get_column", "wide_column"),
    ("units['name']", "get_each", "names"),
    ("units['friend']", "get_each", "friends"),
    ("units['bag']", "get_each", "bags"),
    ("units['x'] = floats", "get_column", "write_column"),
    ("units['name'] = names", "set_each", "write_names"),
    ("units['friend'] = born", "set_each", "write_friends"),
    ("one['x']", "get", "get"),
    ("one['x'] = 1.0", "set", "set"),
    ("one.attach('Hat', size=2); one.detach('Hat')", "attach detach", "attach"),
    ("born.attach('Hat', size=2); born.detach('Hat')", "attach_each detach_each", "attach_each"),
    ("one.send('Poke', 1)", "send", "send"),
    ("units.send('Poke', 1)", "send_all", "send_all"),
    ("born.send('Poke', 1)", "send_each", "send_each"),
    ("world.spawn('Unit', x=1.0).destroy()", "spawn destroy", "spawn"),
    ("world.spawn('Unit', count, x=floats).destroy()", "spawn_each destroy_each", "spawn_each"),
    ("world.add('agent Pet { }').drop()", "compile_text world_add world_drop", "addon"),
    ("world.take_events()", "world_take_output", "output"),
    ("world.fields['heat']", "get_field", "field"),
    ("world.touching((5, 5), radius=5)", "touching_area", "touching"),
    ("world.touching_pairs()", "touching_pairs", "pairs"),
    ("world.draw()", "world_draw", "draw"),
    ("world.hash()", "world_hash", "hash"),
    ("world.snapshot()", "world_save", "save"),
    ("world.restore(saved)", "world_restore", "restore"),
    ("world.reload(world.program)", "world_reload", "reload"),
    ("copy.copy(world)", "world_save world_load", "copy"),
    ("pickle.loads(pickle.dumps(world))", "world_save snapshot_encode snapshot_decode world_load", "through_bytes"),
]
SECONDS = 0.002

Repeat = Callable[[int], object]
"""Does a job that many times."""


def python_scene(program: etho.Program, count: int) -> dict[str, Any]:
    world = etho.World(program)
    born = world.spawn("Unit", count)
    values = {"floats": np.ones(count, np.float32), "names": ["a"] * count, "count": count, "saved": world.snapshot()}
    return {
        "world": world,
        "units": world["Unit"],
        "born": born,
        "one": born[0],
        "copy": copy,
        "pickle": pickle,
    } | values


def in_python(names: dict[str, Any], statement: str) -> Repeat:
    exec(f"def repeat(times):\n for _ in range(times): {statement}", names)
    repeat: Repeat = names["repeat"]
    return repeat


def in_c(library: ctypes.CDLL, scene: ctypes.c_void_p, job: str) -> Repeat:
    function = library[f"job_{job}"]

    def repeat(times: int) -> None:
        if not scene or library.scene_repeat(scene, function, times):
            raise BenchError(f"the job '{job}' failed in C")

    return repeat


def microseconds(repeat: Repeat, restore: Repeat) -> float:
    restore(1)
    repeat(1)  # A table or a queue grows once.
    times = 1
    while (taken := seconds(partial(repeat, times))) < SECONDS:
        times *= 4
    return taken / times * 1e6


def at_size(harness: Harness, library: ctypes.CDLL, count: int) -> list[list[float]]:
    """The times of each job, in C and in Python."""
    scene = ctypes.c_void_p(library.scene_open(SOURCE.encode(), count))
    names, found = python_scene(etho.compile(SOURCE), count), []
    for statement, _, job in JOBS:
        sides = [
            (in_c(library, scene, job), in_c(library, scene, "restore")),
            (in_python(names, statement), in_python(names, "world.restore(saved)")),
        ]
        found.append([min(microseconds(*side) for _ in range(1 if harness.quick else 3)) for side in sides])
    library.scene_close(scene)
    return found


def each_call(harness: Harness) -> Figures:
    library = load_peer(harness, "calls_peer.c")
    library.scene_open.restype = ctypes.c_void_p
    by_size = [at_size(harness, library, count) for count in SIZES]
    for (statement, calls, _), *pairs in zip(JOBS, *by_size, strict=True):
        *cells, last = (time for pair in pairs for time in pair)
        yield Figure((", ".join(f"`{call}`" for call in calls.split()), f"`{statement}`", *cells), last, "")
