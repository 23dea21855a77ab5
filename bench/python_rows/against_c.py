"""The same work from Python and from C."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
from figures import Figure, Figures
from harness import BenchError, Harness
from make_crowd import WORK
from workload import BENCH, Baseline, Workload

import etho
from etho import _native

from . import SOURCE, seconds


class Peer:
    """A world that is used from C alone."""

    def __init__(self, library: ctypes.CDLL, world: ctypes.c_void_p) -> None:
        self.library, self.world = library, world

    def spawn(self, count: int, names: Sequence[str] = (), values: int = 0) -> None:
        listed = (ctypes.c_char_p * (len(names) + 1))(*(name.encode() for name in names))
        if self.library.peer_spawn(self.world, count, listed, ctypes.c_void_p(values)):
            raise BenchError("the C side could not spawn")

    def step(self, ticks: int) -> None:
        self.library.peer_step(self.world, ticks)


def load_peer(harness: Harness, file: str) -> ctypes.CDLL:
    """Compiles C that calls the library which Python has loaded."""
    ctypes.CDLL(_native.__file__, ctypes.RTLD_GLOBAL)
    baseline = Baseline(file, {}, (f"-I{BENCH.parent / 'include'}",))
    return ctypes.CDLL(str(harness.library(Workload("python", ""), baseline)))


@contextmanager
def both(harness: Harness) -> Iterator[tuple[etho.World, Peer]]:
    """Two empty worlds, which must be equal in the end."""
    engine, library = ctypes.CDLL(_native.__file__), load_peer(harness, "python_peer.c")
    library.peer_open.restype, engine.etho_world_hash.restype = ctypes.c_void_p, ctypes.c_uint64
    peer = Peer(library, ctypes.c_void_p(library.peer_open(SOURCE.encode())))
    with etho.World(etho.compile(SOURCE)) as world:
        yield world, peer
        if world.hash() != engine.etho_world_hash(peer.world):
            raise BenchError("Python and C give different hashes")
    engine.etho_world_destroy(peer.world)


def stepping(harness: Harness, agents: int) -> Figures:
    ticks = harness.ticks(agents)
    with both(harness) as sides:
        sides[0].spawn("Unit", agents)
        sides[1].spawn(agents)
        timers = [partial(seconds, partial(side.step, ticks)) for side in sides]
        python, c = (each / ticks * 1e6 for each in harness.best_in_turns(timers))
    yield Figure((f"a tick, of `step({ticks})`", python, c), python / c, at_most=1.05)


def overhead(harness: Harness) -> Figures:
    calls = 20_000
    with both(harness) as (world, peer):
        world.spawn("Unit")
        peer.spawn(1)
        timers: list[Callable[[], float]] = [
            partial(seconds, world.step, calls),
            lambda: seconds(partial(peer.step, calls)) / calls,
        ]
        for what in ("`step()` of one agent", "the same, while an array is held"):
            python, c = (each * 1e6 for each in harness.best_in_turns(timers))
            yield Figure((what, python, c), python - c, " µs more", at_most=2)
            held = world["Unit"]["w0"]
    del held


def spawning(harness: Harness, agents: int) -> Figures:
    values, rounds = np.random.default_rng(1).random(agents, np.float32), []
    for _ in range(3 if harness.quick else 9):
        with both(harness) as (world, peer):
            from_python = partial(world.spawn, "Unit", agents, **dict.fromkeys(WORK, values))
            rounds.append((seconds(from_python), seconds(partial(peer.spawn, agents, WORK, values.ctypes.data))))
    python, c = (min(times) * 1e6 for times in zip(*rounds, strict=True))
    yield Figure((f"spawning {agents:,} from {len(WORK)} arrays", python, c), python / c, at_most=2)
