"""What each call costs as the world grows. One about a single agent should not grow with it."""

import copy
import pickle
from collections.abc import Callable
from typing import Any

import numpy as np
from figures import Figure, Figures
from harness import Harness

import etho

from . import seconds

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
CALLS = [
    "world.step()",
    "world.tick",
    "len(world['Unit'])",
    "units['x']",
    "units['pos']",
    "units['flag']",
    "units['wide']",
    "units['name']",
    "units['friend']",
    "units['bag']",
    "units.ids",
    "units[-1]",
    "units[:1]",
    "born['x']",
    "born[::2]['x']",
    "born.living()",
    "units['x'] = floats",
    "units['name'] = names",
    "units['friend'] = born",
    "one['x']",
    "one['x'] = 1.0",
    "one.attach('Hat', size=2); one.detach('Hat')",
    "born.attach('Hat', size=2); born.detach('Hat')",
    "one.send('Poke', 1)",
    "units.send('Poke', 1)",
    "born.send('Poke', 1)",
    "world.spawn('Unit', x=1.0).destroy()",
    "world.spawn('Unit', count, x=floats).destroy()",
    "world.add('agent Pet { }').drop()",
    "world.take_events()",
    "world.fields['heat']",
    "world.touching((5, 5), radius=5)",
    "world.touching_pairs()",
    "world.draw()",
    "world.hash()",
    "world.snapshot()",
    "world.restore(saved)",
    "world.reload(world.program)",
    "copy.copy(world)",
    "pickle.loads(pickle.dumps(world))",
]


def scene(program: etho.Program, count: int) -> dict[str, Any]:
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


def as_function(statement: str, names: dict[str, Any]) -> Callable[[], object]:
    exec(f"def call(): {statement}", names)
    call: Callable[[], object] = names["call"]
    return call


def microseconds(statement: str, names: dict[str, Any], tries: int) -> float:
    call, times = as_function(statement, names), []
    for _ in range(tries):
        names["world"].restore(names["saved"])
        call()  # A table or a queue grows once.
        first = seconds(call)
        times.append(first if first > 0.02 else seconds(call, min(200, int(0.005 / (first + 1e-6)) + 1)))
    return min(times) * 1e6


def each_call(harness: Harness) -> Figures:
    program = etho.compile(SOURCE)
    scenes = [scene(program, count) for count in SIZES]
    for statement in CALLS:
        *cells, last = (microseconds(statement, names, 1 if harness.quick else 3) for names in scenes)
        yield Figure((f"`{statement}`", *cells), last, "")
