"""Every statement and query on its own, at four sizes, beside C. The stops of the tour are in tour/*.toml."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from figures import Figure, Figures, Table, nanoseconds_each
from harness import Harness
from workload import BENCH, Baseline, Workload

FOLDER = BENCH / "tour"
SIZES = (1, 100, 10_000, 1_000_000)
FEWEST_FOR_STATISTICS = 10_000
FRAME_VARIABLES = 3


@dataclass(frozen=True)
class Stop:
    name: str
    in_space: bool
    top: str = ""  # Etho: declarations,
    world: str = ""  # members of the world,
    etho: str = ""  # and members of the kind.
    state: str = ""  # C: fields of a unit,
    shared: str = ""  # declarations,
    begin: str = ""  # and the bodies of the functions of frame.h.
    before: str = ""
    think: str = ""
    after: str = ""
    befriended: bool = False  # The driver fills `friends`.
    inexact: bool = False  # Its draws are not the C's.


def side_for(agents: int) -> int:
    return round(2 * math.sqrt(agents))


def etho_of(stop: Stop, agents: int, rate: int = 32) -> str:
    frame, has = ("bodies", "has Pacing") if stop.in_space else ("frame", "")
    size = f"size {side_for(agents)}, {side_for(agents)}" if stop.in_space else ""
    return f"""
use "{FOLDER / frame}.etho"
{stop.top}
world {{
rate {rate}
{size}
{stop.world}
}}
agent Unit {{
var x = 0.0; var n = 0; var h = 0
{has}
on spawn {{ h = mix(id + 1) }}
on tick {{ h = mix(h) }}
{stop.etho}
}}
"""


def c_of(stop: Stop, agents: int) -> str:
    def in_space(code: str) -> str:
        return code if stop.in_space else ""

    return f"""
#define STATE {in_space("float px, py, vx, vy;")} {stop.state}
enum {{ AGENTS = {agents}, SIDE = {side_for(agents)} }};
#include "tour/frame.h"
{in_space('#include "tour/bodies.h"')}
{stop.shared}
static inline void begin(unit *u, uint32_t id) {{ {in_space("place(u, id);")} {stop.begin} }}
static inline void before(int32_t tick) {{ {stop.before} }}
static inline void decide(unit *u, uint32_t id, int32_t tick, int32_t r) {{ {stop.think} }}
static inline void think(unit *u, uint32_t id, int32_t tick, int32_t r) {{
    decide(u, id, tick, r); {in_space("pace(u, tick);")}
}}
static inline void after(int32_t tick) {{ {stop.after} }}
"""


def write_stop(stop: Stop, agents: int, folder: Path) -> None:
    (folder / "stop.etho").write_text(etho_of(stop, agents), encoding="utf-8")
    (folder / "stop.c").write_text(c_of(stop, agents), encoding="utf-8")


@cache
def workload_of(stop: Stop, agents: int) -> Workload:
    compare: tuple[str | int, ...] = ("compare-closely", FRAME_VARIABLES)
    if stop.inexact:
        compare = ("compare", "statistics") if agents >= FEWEST_FOR_STATISTICS else ()
    return Workload(
        f"tour-{stop.name}-{agents}",
        "{work}/stop.etho",
        (Baseline("{work}/stop.c", {}),),
        warm_up=8,
        compare=compare,
        setup=("befriend", "friends", "random") if stop.befriended else (),
        generate=partial(write_stop, stop, agents),
    )


def rounded(number: float, digits: int) -> str:
    return f"{float(f'{number:.{digits}g}'):,g}"


def speeds(stop: Stop, harness: Harness) -> Figures:
    races = [harness.race(workload_of(stop, agents), agents) for agents in SIZES]
    ratios = [race.baseline_ticks[0] / race.etho_tick for race in races]
    times = [nanoseconds_each(race.etho_tick, agents) for race, agents in zip(races, SIZES, strict=True)]
    cells = [f"{rounded(ratio, 2)}x ({rounded(time, 3)})" for ratio, time in zip(ratios, times, strict=True)]
    yield Figure(cells, min(ratios[-2:]))


STOPS = [
    Stop(name, path.stem == "space", **parts)
    for path in sorted(FOLDER.glob("*.toml"), reverse=True)
    for name, parts in tomllib.loads(path.read_text(encoding="utf-8")).items()
]

TOUR = Table(
    "Each statement and query against C, with Etho's ns in brackets",
    ("1 agent", "100", "10,000", "1,000,000", "The worse of the last two"),
    {f"tour/{stop.name}": partial(speeds, stop) for stop in STOPS},
)
