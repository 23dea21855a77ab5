"""Etho from Python, beside the same tree in NumPy and in py_trees."""

import re
from functools import partial

import numpy as np
from figures import Figure, Figures, nanoseconds_each
from harness import BenchError, Harness
from make_crowd import WORK

import etho

from . import DRIFT, ROOT, SOURCE, in_numpy, in_py_trees, seconds

PY_TREES_AGENTS = 100  # Few enough for their trees to stay in the cache.
TICKS = 5


@etho.instant(batch=True)
def Add(total: etho.Ref[etho.Floats], amount: etho.Floats) -> None:
    total.value += amount


# The same tree with one statement in Python.
LEAF_OF_ONE_PLAN = re.sub(r"(w\d) \+= ([\d.]+)", r"Add(\1, \2)", SOURCE, count=1)
LEAF_OF_ALL = re.sub(r"s0 = fract\(s0 \+ ([\d.]+)\)", r"Add(s0, \1); s0 = fract(s0)", SOURCE)


def populated(source: str, agents: int) -> etho.World:
    world = etho.World(etho.compile(source, nodes=[Add]))
    world.spawn("Unit", agents)
    return world


def against_numpy(harness: Harness, agents: int) -> Figures:
    world = populated(SOURCE, agents)
    units = world["Unit"]
    crowd = in_numpy.Crowd(ROOT, DRIFT, {name: np.array(units[name]) for name in units.variables})
    timers = [partial(seconds, partial(step, TICKS)) for step in (world.step, crowd.step)]
    harness.best_in_turns(timers)  # The first ticks are not typical, as all agents begin their plans together.
    ours, theirs = (nanoseconds_each(each, agents * TICKS) for each in harness.best_in_turns(timers))
    if not all(np.array_equal(units[name], values) for name, values in crowd.variables.items()):
        raise BenchError("NumPy gives other values")
    yield Figure(("NumPy", ours, theirs), theirs / ours, at_least=5)


def against_py_trees(harness: Harness, agents: int) -> Figures:
    sources = {"py_trees": SOURCE, "with a Python leaf": LEAF_OF_ONE_PLAN, "with one that all reach": LEAF_OF_ALL}
    worlds = [populated(source, agents) for source in sources.values()]
    sample = worlds[0]["Unit"][:PY_TREES_AGENTS]
    crowd = in_py_trees.Crowd(ROOT, DRIFT, [dict(agent) for agent in sample])
    timers = [partial(seconds, partial(step, TICKS)) for step in (crowd.step, *(world.step for world in worlds))]
    harness.best_in_turns(timers)
    slow, *fast = harness.best_in_turns(timers)
    # Python's floats are wider, so now and then an agent passes a limit on another tick.
    close = [np.isclose(sample[name], [each[name] for each in crowd.agents], atol=1e-3) for name in WORK]
    if np.mean(close) < 0.9 or not all(
        np.array_equal(world["Unit"][name], worlds[0]["Unit"][name]) for world in worlds for name in WORK
    ):
        raise BenchError("py_trees or a Python leaf gives other values")
    theirs = nanoseconds_each(slow, PY_TREES_AGENTS * TICKS)
    for what, taken, needed in zip(sources, fast, (1000, 300, 300), strict=True):
        ours = nanoseconds_each(taken, agents * TICKS)
        yield Figure((what, ours, theirs), theirs / ours, at_least=needed)
