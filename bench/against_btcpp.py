"""The same XML, with equivalent leaves, in Etho and in BehaviorTree.CPP."""

import os
import shlex
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from figures import Figure, Figures, Table, nanoseconds_each, short
from harness import COMPILER, FLAGS, BenchError, Harness, Skipped, output_of
from workload import BENCH

SOURCES = BENCH / "btcpp"
CROWD = 10_000


class Result(NamedTuple):
    seconds: float
    bytes_held: float
    calls: float


@cache
def programs(build: Path, folder: Path) -> tuple[Path, Path]:
    ours, theirs = folder / "etho_side", folder / "library_side"
    compiler = os.environ.get("CXX", "c++")
    flags = shlex.split(os.environ.get("BTCPP_FLAGS", "-lbehaviortree_cpp"))
    try:
        output_of(compiler, "-std=c++17", "-M", SOURCES / "library_side.cc", *flags)
        output_of("cmake", "--build", build, "--target", "etho_btcpp")
    except (BenchError, OSError):
        raise Skipped("needs libpugixml-dev and BehaviorTree.CPP 4; BTCPP_FLAGS can say where that is") from None
    output_of(compiler, "-std=c++17", *FLAGS, SOURCES / "library_side.cc", *flags, "-o", theirs)
    includes = (f"-I{BENCH.parent / name}" for name in ("include", "btcpp/include"))
    libraries = (build / "btcpp" / "libetho_btcpp.a", build / "libetho.a")
    system = ("-lpugixml", "-lstdc++", "-lm", "-ldl", "-pthread")
    output_of(COMPILER, *FLAGS, *includes, SOURCES / "etho_side.c", *libraries, *system, "-o", ours)
    return ours, theirs


def race(tree: str, agents: int, harness: Harness) -> Figures:
    arguments = (str(SOURCES / f"{tree}.xml"), str(agents), str(max(10, 20_000 // agents)))
    both = programs(harness.build, harness.folder("btcpp"))
    ours, theirs = (Result(*map(float, output_of(program, *arguments).split())) for program in both)
    if ours.calls != theirs.calls:
        raise BenchError(f"mismatch: Etho called {ours.calls:.0f} leaves, and BehaviorTree.CPP {theirs.calls:.0f}")
    times = (nanoseconds_each(side.seconds, agents) for side in (ours, theirs))
    yield Figure(("ns", *times), theirs.seconds / ours.seconds, at_least=100 if agents == CROWD else 5)
    if agents == CROWD:
        sizes = (side.bytes_held / agents for side in (ours, theirs))
        yield Figure(("bytes", *sizes), theirs.bytes_held / ours.bytes_held, at_least=100)


AGAINST_BTCPP = Table(
    "Against BehaviorTree.CPP, on the same XML",
    ("Unit", "Etho", "BehaviorTree.CPP", "Ratio"),
    {
        f"btcpp/{tree}/{short(agents)}": partial(race, tree, agents)
        for tree in ("navigate", "guard")
        for agents in (1, CROWD)
    },
)
